package auth_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

var admin = auth.NewPerson{Name: "Admin", Email: "Admin@example.com", Password: "caf\u00e9 au lait"}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T) (*auth.Service, *db.DB) {
	t.Parallel()
	database := must(db.Open(t.Context(), dbtest.URL(t)))
	t.Cleanup(func() { database.Close() })
	return auth.New(database, ""), database
}

func setUp(t *testing.T, s *auth.Service) (session string) {
	return must(s.SetUp(t.Context(), must(s.NewSetupCode(t.Context())), admin, auth.Visit{}))
}

func checkCode(t *testing.T, err error, code string) {
	t.Helper()
	if err == nil || fault.From(err).Code != code {
		t.Fatalf("got %v, want %s", err, code)
	}
}

func TestSetUpLinksUsedAtOnceMakeOneAdmin(t *testing.T) {
	s, _ := open(t)
	_, err := s.SetUp(t.Context(), "guess", admin, auth.Visit{})
	checkCode(t, err, "setup_link_invalid")

	codes := []string{must(s.NewSetupCode(t.Context())), must(s.NewSetupCode(t.Context()))}
	var made atomic.Int32
	var racing sync.WaitGroup
	for i := range 4 {
		racing.Go(func() {
			person := admin
			person.Email = fmt.Sprint(i, person.Email)
			if _, err := s.SetUp(t.Context(), codes[i%2], person, auth.Visit{}); err == nil {
				made.Add(1)
			}
		})
	}
	racing.Wait()
	if next := must(s.NewSetupCode(t.Context())); made.Load() != 1 || next != "" {
		t.Fatalf("made %d admins, and then offered the code %q", made.Load(), next)
	}
}

func TestAPasswordIsStoredWithArgon2idAndTypedInAnyForm(t *testing.T) {
	s, database := open(t)
	setUp(t, s)
	var stored string
	must(database.Find(t.Context(), &stored, `SELECT password_hash FROM people`))
	if !strings.HasPrefix(stored, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Fatalf("stored %q", stored)
	}
	actor := must(s.Session(t.Context(), must(s.SignIn(t.Context(), " admin@EXAMPLE.com", "cafe\u0301 au lait", auth.Visit{Address: "here"}))))
	if actor.Name != admin.Name || actor.Kind != wire.Person || actor.Role != wire.RoleAdmin {
		t.Fatalf("signed in as %+v", actor)
	}
	_, err := s.SignIn(t.Context(), "nobody@example.com", admin.Password, auth.Visit{Address: "here"})
	checkCode(t, err, "wrong_password")
}

func TestGuessingIsThrottledWithoutLockingTheOwnerOut(t *testing.T) {
	s, database := open(t)
	setUp(t, s)
	for range 10 {
		_, err := s.SignIn(t.Context(), admin.Email, "guess", auth.Visit{Address: "stranger"})
		checkCode(t, err, "wrong_password")
	}
	_, err := s.SignIn(t.Context(), admin.Email, admin.Password, auth.Visit{Address: "stranger"})
	checkCode(t, err, "too_many_attempts")
	must(s.SignIn(t.Context(), admin.Email, admin.Password, auth.Visit{Address: "owner"}))

	must("", database.Exec(t.Context(), `UPDATE sign_in_attempts SET expires_at = now()`))
	must(s.SignIn(t.Context(), admin.Email, admin.Password, auth.Visit{Address: "stranger"}))
}

func TestASessionEndsWithSignOutOrAge(t *testing.T) {
	s, database := open(t)
	first, second := setUp(t, s), must(s.SignIn(t.Context(), admin.Email, admin.Password, auth.Visit{Address: "here"}))
	actor := must(s.Session(t.Context(), first))
	go s.Run(t.Context())
	watched, stop := s.Watch(t.Context(), actor)
	defer stop()
	must("", s.SignOut(t.Context(), actor))
	<-watched.Done()
	_, err := s.Session(t.Context(), first)
	checkCode(t, err, "unauthenticated")

	must(s.Session(t.Context(), second))
	must("", database.Exec(t.Context(), `UPDATE sessions SET expires_at = now()`))
	_, err = s.Session(t.Context(), second)
	checkCode(t, err, "unauthenticated")
	must("", s.Sweep(t.Context()))
	if must(database.Find(t.Context(), new(string), `SELECT id FROM sessions`)) {
		t.Fatal("the expired session was not swept")
	}
}
