package auth_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnIdentityKeepsItsAccountWhenItsAddressChanges(t *testing.T) {
	w := apptest.New(t)
	w.Person("owner", wire.RoleAdmin)
	signIn := func(key, email string) apptest.Answer[string] {
		identity := auth.Identity{Key: key, Name: "ana", Email: email, EmailVerified: true, Role: wire.RoleMember}
		return apptest.Try(w.Auth.SignInAs(w.Ctx, identity, auth.Visit{}))
	}
	account := func(session string) string { return apptest.Try(w.Auth.Session(w.Ctx, session)).OK(t).ID }

	first := signIn("subject 1", "ana@example.com").OK(t)
	expect.Equal(t, "under a new address", account(signIn("subject 1", "new@example.com").OK(t)), account(first))
	signIn("subject 2", "ana@example.com").Refused(t, "account_unproven")

	apptest.Try(w.People.Update(w.Ctx, w.Admin, account(first), wire.AccountPatch{Active: wire.Set(false)})).OK(t)
	apptest.Try(w.Auth.Session(w.Ctx, first)).Refused(t, "unauthenticated")
	signIn("subject 1", "ana@example.com").Refused(t, "deactivated")
}

func TestOneSessionTooManyEndsTheOldest(t *testing.T) {
	w := apptest.New(t)
	oldest, second := w.Person("ana", wire.RoleAdmin), w.Person("ana", wire.RoleAdmin)
	for range auth.MaxSessions - 1 {
		w.Person("ana", wire.RoleAdmin)
	}
	w.Auth.Changed(w.Ctx) // so that neither is answered from memory
	w.Again(oldest).Refused(t, "unauthenticated")
	w.Again(second).OK(t)
}
