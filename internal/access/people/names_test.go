package people_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func rename(w *apptest.World, person auth.Actor, name string) apptest.Answer[wire.Account] {
	return apptest.Try(w.People.UpdateProfile(w.Ctx, person, wire.ProfilePatch{Name: wire.Set(name)}))
}

func TestANameInUseIsRefusedInAnyCase(t *testing.T) {
	w := apptest.New(t)
	boss, bo := w.Person("boss", wire.RoleAdmin), w.Person("bo", wire.RoleMember)
	rename(w, boss, "Éva Strauß").OK(t)
	w.Agent("coder")
	for _, name := range []string{"Éva Strauß", "éva  STRAUSS", "E\u0301va Strau\u200bß", "Coder", "Admin", "Planboard"} {
		expect.Equal(t, name, rename(w, bo, name).Refused(t, "name_taken").Field, "name")
	}
	rename(w, bo, "\u200b").Refused(t, "required")
	rename(w, boss, "BO").Refused(t, "name_taken")
	rename(w, bo, "Bo").OK(t)
	for _, name := range []string{"éva strauss", "CODER", "admin"} {
		apptest.Try(w.Tokens.Create(w.Ctx, bo, wire.NewToken{Name: name})).Refused(t, "name_taken")
	}

	made := apptest.Try(w.People.Invite(w.Ctx, w.Admin, "", wire.NewInvitation{Email: "new@example.com", Role: wire.RoleAdmin})).OK(t)
	_, code, _ := strings.Cut(made.URL, "code=")
	accept := func(name string) apptest.Answer[string] {
		return apptest.Try(w.Auth.AcceptInvitation(w.Ctx, code, auth.NewPerson{Name: name, Password: "long enough"}, auth.Visit{}))
	}
	accept("bo").Refused(t, "name_taken")
	accept("Bo Li").OK(t)
}

func TestOfThoseWhoRenameThemselvesAtOnceOneGetsTheName(t *testing.T) {
	w := apptest.New(t)
	spellings := []string{"sam", "Sam", "SAM", "sAm"}
	var people []auth.Actor
	for i := range spellings {
		people = append(people, w.Person(fmt.Sprint("p", i), wire.RoleAdmin))
	}
	results := apptest.AtOnce(len(people), func(i int) error { return rename(w, people[i], spellings[i]).Err })
	expect.Equal(t, "results", results, map[string]int{"ok": 1, "name_taken": 3})
}

func TestPeopleWhoShareANameAreToldApartWhenTheServerStarts(t *testing.T) {
	old := apptest.New(t)
	old.Person("owner", wire.RoleAdmin)
	people := []auth.Actor{old.Person("member", wire.RoleMember), old.Person("boss", wire.RoleAdmin), old.Person("lower", wire.RoleMember)}
	old.Agent("ana (3)")
	old.SQL(`UPDATE people SET name = CASE name WHEN 'lower' THEN 'ana' ELSE 'Ana' END WHERE name <> 'owner'`)
	card := old.Card("shared", `"assignee": "Ana"`)
	old.Card("own", `"assignee": "ana"`)
	for _, person := range people {
		old.Comment(old.Again(person).OK(t), card.ID, "hello")
	}

	w := old.Beside().Beside() // the second start has nothing to do
	var seen []string
	for i := range people {
		people[i] = w.Again(people[i]).OK(t)
		cards := apptest.Try(w.Search.Assigned(w.Ctx, people[i], wire.Paging{})).OK(t).Items
		shared := apptest.Try(w.People.SharedName(w.Ctx, people[i])).OK(t)
		seen = append(seen, people[i].Name+"/"+shared+"/"+apptest.Join(cards, func(hit wire.Hit) string { return hit.Title }))
	}
	expect.Equal(t, "name, shared name and cards", seen, []string{"Ana (2)/Ana/", "Ana//shared", "ana (4)/ana/own"})

	comments := apptest.Try(w.Queries.Comments(w.Ctx, w.Admin, card.ID, wire.Paging{})).OK(t).Items
	expect.Equal(t, "authors", apptest.Join(comments, func(c wire.Comment) string { return c.Author }), "Ana (2) Ana ana (4)")
	history := apptest.Try(w.Queries.Detail(w.Ctx, w.Admin, card.ID, 10)).OK(t).History
	expect.Equal(t, "history", apptest.Join(history, func(e wire.Event) string { return e.Actor }), "ana (4) Ana Ana (2) admin")

	w.Comment(w.Admin, card.ID, "@Ana (2), look")
	expect.Equal(t, "mentions of the member", w.Count(`SELECT count(*) FROM mentions WHERE person_id = $1`, people[0].ID), 1)
	expect.Equal(t, "mentions", w.Count(`SELECT count(*) FROM mentions`), 1)

	audit := apptest.Join(w.Audit(), func(e wire.AuditEntry) string { return e.ActorEmail + ">" + e.Action + ">" + e.Subject })
	expect.Contains(t, audit, "member@example.com>sign_in.succeeded", "boss@example.com>sign_in.succeeded", " >person.renamed>member@example.com")
	expect.Equal(t, "renamings", strings.Count(audit, "person.renamed"), 2)

	rename(w, people[0], "Ana Lopez").OK(t)
	expect.Equal(t, "the shared name, afterwards", apptest.Try(w.People.SharedName(w.Ctx, people[0])).OK(t), "")
	detail := apptest.Try(w.Queries.Detail(w.Ctx, w.Admin, card.ID, 10)).OK(t)
	expect.Equal(t, "the first author, afterwards", detail.Comments[0].Author, "Ana Lopez")
}

func TestWhomATypedNameStandsFor(t *testing.T) {
	w := apptest.New(t)
	for _, name := range []string{"Ana Lopez", "Cy Young", "Cy Old"} {
		rename(w, w.Person(strings.ReplaceAll(name, " ", ""), wire.RoleMember), name).OK(t)
	}
	rename(w, w.Person("vic", wire.RoleViewer), "Ana Viewer").OK(t)
	w.Agent("coder")
	w.Token(wire.NewToken{Name: "admin", Role: wire.RoleAdmin})
	directory := apptest.Try(w.Auth.Directory(w.Ctx, w.Admin, w.Plan.ID)).OK(t)
	for typed, want := range map[string]auth.Resolved{
		" ana LOPEZ ": {Name: "Ana Lopez"},
		"ana":         {Name: "Ana Lopez"},
		"Coder":       {Name: "coder"},
		"":            {},
		"cy":          {Name: "cy", Warning: `"cy" could be Cy Old or Cy Young. Type the whole name.`},
		"ana viewer":  {Name: "Ana Viewer", Warning: "Ana Viewer cannot work on this plan."},
		"Zed":         {Name: "Zed", Warning: `No person or agent here is called "Zed".`},
		"admin":       {Name: "admin", Warning: `No person or agent here is called "admin".`},
	} {
		expect.Equal(t, typed, directory.Resolve(typed), want)
	}
	expect.Contains(t, directory.Doubt("ana"), "Did you mean Ana Lopez?")
	expect.Equal(t, "the doubt of a right name", directory.Doubt("Ana Lopez"), "")
}
