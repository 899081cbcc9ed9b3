package tokens_test

import (
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func create(w *apptest.World, by auth.Actor, in wire.NewToken) apptest.Answer[wire.Token] {
	return apptest.Try(w.Tokens.Create(w.Ctx, by, in))
}

func names(w *apptest.World, by auth.Actor) string {
	tokens := apptest.All(w.T, 1, func(p wire.Paging) (wire.List[wire.Token], error) { return w.Tokens.List(w.Ctx, by, p) })
	return apptest.Join(tokens, func(token wire.Token) string { return token.Name + token.Token })
}

func TestATokenIsBoundedByItsMaker(t *testing.T) {
	w := apptest.New(t)
	member, viewer := w.Person("member", wire.RoleMember), w.Person("reader", wire.RoleViewer)
	// role makes a token with a name of its own, and answers with its role.
	role := func(by auth.Actor, in wire.NewToken) func(*apptest.World) (any, error) {
		return func(w *apptest.World) (any, error) {
			in.Name = w.Plan.ID
			token, err := w.Tokens.Create(w.Ctx, by, in)
			return token.Role, err
		}
	}
	lead := func(w *apptest.World) auth.Actor {
		return w.Token(wire.NewToken{Name: "lead", Role: wire.RoleAdmin, PlanID: w.Plan.ID})
	}
	other := w.Plan.ID
	w.Run([]apptest.Scenario{
		{Name: "it is a member by default", Do: role(w.Admin, wire.NewToken{}), Answer: "member"},
		{Name: "a viewer's is a viewer", Do: role(viewer, wire.NewToken{}), Answer: "viewer"},
		{Name: "a member's is no admin", Do: role(member, wire.NewToken{Role: wire.RoleAdmin}), Refused: "forbidden", Field: "role"},
		{Name: "a member agent makes none", Do: role(w.Agent("ops"), wire.NewToken{}), Refused: "forbidden"},
		{Name: "an unknown role", Do: role(w.Admin, wire.NewToken{Role: "owner"}), Refused: "invalid_value", Field: "role"},
		{Name: "an expiry in the past", Do: role(w.Admin, wire.NewToken{ExpiresAt: new(time.Unix(1, 0))}), Refused: "invalid_value", Field: "expires_at"},
		{Name: "a plan's admin makes an admin of that plan", Answer: "admin", Do: func(w *apptest.World) (any, error) {
			return role(w.Grant(member, wire.RoleAdmin), wire.NewToken{Role: wire.RoleAdmin, PlanID: w.Plan.ID})(w)
		}},
		{Name: "a confined token's is confined too", Answer: "true", Do: func(w *apptest.World) (any, error) {
			return *create(w, lead(w), wire.NewToken{Name: w.Plan.ID}).OK(w.T).PlanID == w.Plan.ID, nil
		}},
		{Name: "and not to another plan", Refused: "unknown_plan", Field: "plan_id", Do: func(w *apptest.World) (any, error) {
			return role(lead(w), wire.NewToken{PlanID: other})(w)
		}},
		{Name: "it expires no later than the token that made it", Answer: "true", Do: func(w *apptest.World) (any, error) {
			soon := time.Now().Add(time.Hour).Truncate(time.Second)
			maker := w.Token(wire.NewToken{Name: "maker", Role: wire.RoleAdmin, ExpiresAt: &soon})
			return create(w, maker, wire.NewToken{Name: "child", ExpiresAt: new(soon.Add(time.Hour))}).OK(w.T).ExpiresAt.Equal(soon), nil
		}},
	})
}

func TestAPersonTokenActsAsItsMakerOnlyIfThatIsAPerson(t *testing.T) {
	w := apptest.New(t)
	owner := w.Person("owner", wire.RoleAdmin)
	made := func(by auth.Actor, in wire.NewToken) auth.Actor { return w.Bearer(create(w, by, in).OK(t).Token) }
	expect.Equal(t, "the person's own", made(owner, wire.NewToken{Name: "laptop", Kind: wire.Person}).Name, "owner")
	agent := made(owner, wire.NewToken{Name: "agent", Role: wire.RoleAdmin})
	expect.Equal(t, "one that their agent made", made(agent, wire.NewToken{Name: "second", Kind: wire.Person}).Name, "second")
}

func TestEachManagesOnlyTheirOwnTokens(t *testing.T) {
	w := apptest.New(t)
	ana, bo := w.Person("ana", wire.RoleMember), w.Person("bo", wire.RoleMember)
	lead := w.Token(wire.NewToken{Name: "lead", Role: wire.RoleAdmin, PlanID: w.Plan.ID})
	anas := create(w, ana, wire.NewToken{Name: "anas"}).OK(t)
	create(w, bo, wire.NewToken{Name: "bos", PlanID: w.Plan.ID}).OK(t)
	expect.Equal(t, "a person's list, which has no secrets", names(w, ana), "anas")
	expect.Equal(t, "a plan's admin's", names(w, lead), "lead bos")
	expect.Equal(t, "the server's admin's", names(w, w.Admin), "lead anas bos")
	for _, stranger := range []auth.Actor{bo, lead} {
		apptest.Try(w.Tokens.Get(w.Ctx, stranger, anas.ID)).Refused(t, "not_found")
		apptest.Done(w.Tokens.Revoke(w.Ctx, stranger, anas.ID)).Refused(t, "not_found")
	}

	holder, before := w.Bearer(anas.Token), len(w.Audit())
	for range 2 {
		apptest.Done(w.Tokens.Revoke(w.Ctx, ana, anas.ID)).OK(t)
	}
	w.Again(holder).Refused(t, "unauthenticated")
	expect.Equal(t, "her list afterwards", names(w, ana), "")
	expect.Equal(t, "the audit log", apptest.Join(w.Audit()[before:], func(e wire.AuditEntry) string { return e.Action + ":" + e.Subject }), "token.revoked:anas")
}

func TestAnAgentsNameStaysWithWhoeverMadeItsToken(t *testing.T) {
	w := apptest.New(t)
	ana, bo := w.Person("ana", wire.RoleMember), w.Person("bo", wire.RoleMember)
	coder := wire.NewToken{Name: "coder"}
	taken := func() {
		t.Helper()
		expect.Equal(t, "the field", create(w, bo, coder).Refused(t, "name_taken").Field, "name")
		apptest.Try(w.People.UpdateProfile(w.Ctx, bo, wire.ProfilePatch{Name: wire.Set("coder")})).Refused(t, "name_taken")
	}
	create(w, bo, wire.NewToken{Name: "coder", Role: wire.RoleViewer}).OK(t)
	first := create(w, ana, coder).OK(t)
	taken()
	create(w, w.Admin, coder).Refused(t, "name_taken")
	create(w, bo, wire.NewToken{Name: "ana"}).Refused(t, "name_taken")
	create(w, bo, wire.NewToken{Name: "coder", Kind: wire.Person}).OK(t)

	// The registry keeps the name while she has no token.
	second := create(w, ana, coder).OK(t)
	apptest.Try(w.Agents.Register(w.Ctx, w.Bearer(second.Token), "", wire.Registration{})).OK(t)
	apptest.Done(w.Tokens.Revoke(w.Ctx, ana, first.ID)).OK(t)
	apptest.Done(w.Tokens.Revoke(w.Ctx, ana, second.ID)).OK(t)
	taken()

	third := create(w, ana, coder).OK(t)
	apptest.Done(w.Tokens.Revoke(w.Ctx, w.Admin, third.ID)).OK(t)
	apptest.Try(w.Team.Leave(w.Ctx, w.Admin, "coder")).OK(t)
	create(w, bo, coder).OK(t)
	create(w, ana, coder).Refused(t, "name_taken")
}

func TestOfThoseWhoTakeANameAtOnceOneGetsIt(t *testing.T) {
	w := apptest.New(t)
	var people []auth.Actor
	for _, name := range []string{"ana", "bo", "cy", "di"} {
		people = append(people, w.Person(name, wire.RoleMember))
	}
	results := apptest.AtOnce(len(people), func(i int) error { return create(w, people[i], wire.NewToken{Name: "coder"}).Err })
	expect.Equal(t, "results", results, map[string]int{"ok": 1, "name_taken": 3})
}
