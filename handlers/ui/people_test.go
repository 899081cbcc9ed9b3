package ui_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestANewPasswordEndsALockout(t *testing.T) {
	s, _ := start(t)
	ana := s.Invite("ana", wire.RoleAdmin)
	signIn := func(password string) page {
		return newVisitor(t, s, "").get("/signin").submit("/signin", "email", ana.Email, "password", password)
	}
	for range 10 {
		signIn("a guess").is(http.StatusUnauthorized, "Forgot your password?", "planboard admin reset-password")
	}
	signIn(webtest.Password).is(http.StatusTooManyRequests, "ends a lockout")

	link := webtest.OK[wire.PasswordLink](s.Admin.Do("POST /people/"+ana.ID+"/password-link", nil))
	signIn(webtest.Password).is(http.StatusTooManyRequests)
	newVisitor(t, s, "").get(strings.TrimPrefix(link.URL, s.URL)).submit("/password", "password", "a new password").is(http.StatusOK)
	signIn("a new password").is(http.StatusOK, "Plans")
}

func TestOnlyItsAdminCopiesCardsOutOfAPrivatePlan(t *testing.T) {
	s, _ := start(t)
	s.Invite("owner", wire.RoleAdmin)
	ana, secret, open := s.Invite("ana", wire.RoleMember), s.Admin.PrivatePlan("secret"), s.Admin.Plan("open", "todo")
	card := s.Admin.Task(secret.ID, "Buy the rival", "todo")
	v := newVisitor(t, s, "")
	v.post("/signin", "email", ana.Email, "password", webtest.Password)
	copyPage, away := "/plans/"+secret.ID+"/copy", wire.Transfer{PlanID: open.ID}

	for _, role := range []wire.Role{wire.RoleViewer, wire.RoleMember} {
		s.Admin.Grant(secret.ID, ana, role)
		v.post(copyPage, "name", "mine", "tasks", "true").is(http.StatusForbidden, "Only an admin of a private plan")
		ana.Do("POST "+copyPage, wire.PlanCopy{Name: "mine", Tasks: true}).Refused(http.StatusForbidden, "forbidden")
		ana.Do("POST /tasks/"+card.ID+"/copy", away).Refused(http.StatusForbidden, "forbidden")
		ana.Do("POST /tasks/"+card.ID+"/transfer", away).Refused(http.StatusForbidden, "forbidden")
		made := v.get(copyPage).is(http.StatusOK, "will have no cards").submit(copyPage).is(http.StatusOK, "secret copy")
		expect.Equal(t, "the copy has the card", strings.Contains(made.source, card.Title), false)
	}
	expect.Equal(t, "the panel offers the open plan", strings.Contains(v.get("/tasks/"+card.ID).source, open.ID), false)
	webtest.OK[wire.Task](ana.Do("POST /tasks/"+card.ID+"/copy", wire.Transfer{PlanID: secret.ID}))

	s.Admin.Grant(secret.ID, ana, wire.RoleAdmin)
	v.get(copyPage).submit(copyPage).is(http.StatusOK, card.Title)
	webtest.OK[wire.Task](ana.Do("POST /tasks/"+card.ID+"/transfer", away))
}

func TestTokensAndSharesSayWhenTheirMakerHasLostAccess(t *testing.T) {
	s, admin := start(t)
	s.Invite("owner", wire.RoleAdmin)
	ana, plan := s.Invite("ana", wire.RoleMember), s.Admin.PrivatePlan("secret")
	s.Admin.Grant(plan.ID, ana, wire.RoleAdmin)
	ana.NewToken(wire.NewToken{Name: "anywhere"})
	ana.NewToken(wire.NewToken{Name: "confined", PlanID: plan.ID})
	shares := "/plans/" + plan.ID + "/shares"
	webtest.OK[wire.Share](ana.Do("POST "+shares, `{}`))
	marks := func() (all []string) {
		for _, token := range webtest.All[wire.Token](s.Admin, "/tokens") {
			if token.Name != "admin" {
				all = append(all, token.Stopped+string(token.LimitedTo))
			}
		}
		return append(all, webtest.All[wire.Share](s.Admin, shares)[0].Stopped)
	}
	const deactivated, lost = "ana, who made it, is deactivated", "ana, who made it, has lost access to its plan"

	s.Admin.Do("PATCH /people/"+ana.ID, `{"active": false}`)
	expect.Equal(t, "deactivated", marks(), []string{deactivated, deactivated, deactivated})
	admin.get("/tokens").is(http.StatusOK, "Stopped: "+deactivated)
	admin.get(shares).is(http.StatusOK, "Stopped: "+deactivated)

	s.Admin.Do("PATCH /people/"+ana.ID, `{"active": true}`)
	expect.Equal(t, "back", marks(), []string{"", "", ""})

	s.Admin.Do("PATCH /people/"+ana.ID, `{"role": "viewer"}`)
	s.Admin.Do("DELETE /plans/"+plan.ID+"/members/"+ana.ID, nil)
	expect.Equal(t, "lowered and removed", marks(), []string{"viewer", lost, lost})
	admin.get("/tokens").is(http.StatusOK, "Limited: whoever made it is now a viewer")
}

func TestASocketThatAsksForARoleClosesWhenItIsLowered(t *testing.T) {
	s, _ := start(t)
	s.Invite("owner", wire.RoleAdmin)
	ana, plan := s.Invite("ana", wire.RoleMember), s.Admin.Plan("open", "todo")
	log := "/plans/" + plan.ID + "/live"
	asking, plain := ana.Dial(log+"?role=member"), ana.Dial(log)

	s.Admin.Do("PATCH /people/"+ana.ID, `{"role": "viewer"}`)
	asking.ClosedWith(live.CloseRoleLowered)
	ana.Dial(log + "?role=member").ClosedWith(live.CloseRoleLowered)
	card := s.Admin.Task(plan.ID, "still told", "todo")
	expect.Equal(t, "the other socket's event", plain.Next().TaskID, card.ID)
}

func TestNoPageCallsTheAdminTokenAnAgent(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("open", "todo")
	card := s.Admin.Task(plan.ID, "card", "todo")
	comment := webtest.OK[wire.Comment](s.Admin.Do("POST /tasks/"+card.ID+"/comments", wire.NewComment{Body: "hello"}))
	expect.Equal(t, "the API's author_kind", comment.AuthorKind, wire.Agent)
	webtest.OK[wire.Doc](s.Admin.Do("PUT /plans/"+plan.ID+"/docs/notes", `{"content": "text"}`))
	const mark = `aria-label="Agent"`
	for _, path := range []string{"/tasks/" + card.ID, "/plans/" + plan.ID + "/replay", "/plans/" + plan.ID + "/docs/notes/history", "/tokens"} {
		expect.Equal(t, "an agent on "+path, strings.Contains(v.get(path).is(http.StatusOK, "admin").source, mark), false)
	}
	coder, _ := s.Admin.NewToken(wire.NewToken{Name: "coder"})
	coder.Do("POST /tasks/"+card.ID+"/comments", wire.NewComment{Body: "hello"})
	expect.Contains(t, v.get("/tasks/"+card.ID).source, mark)
}

func TestANameTypedInAFormResolvesAndOneSentToTheAPIDoesNot(t *testing.T) {
	s, v := start(t)
	webtest.OK[wire.Account](s.Invite("ana", wire.RoleAdmin).Do("PATCH /profile", `{"name": "Ana Lopez"}`))
	plan := s.Admin.Plan("open", "todo")
	board := "/plans/" + plan.ID
	fromScript := func(path string, fields ...string) (warning string) {
		answer := v.request(http.MethodPost, path, filled(url.Values{}, fields).Encode(), "HX-Request", "true").is(http.StatusOK)
		warning, _ = url.PathUnescape(answer.header.Get("Planboard-Warning"))
		return warning
	}
	const unknown = `No person or agent here is called "Zed".`

	for typed, want := range map[string]string{"ana lopez": "Ana Lopez", "ANA": "Ana Lopez", "Zed": "Zed"} {
		card := s.Admin.Task(plan.ID, "in the panel", "todo")
		panel := v.get("/tasks/"+card.ID).submit("/tasks/"+card.ID, "assignee", typed).is(http.StatusOK)
		expect.Equal(t, "the panel's "+typed, s.Admin.Get(card.ID).Assignee, want)
		expect.Equal(t, "its warning", strings.Contains(textOf(panel.root), unknown), want == "Zed")

		card = s.Admin.Task(plan.ID, "in bulk", "todo")
		warning := fromScript(board+"/tasks/edit", "id", card.ID, "assignee", typed)
		expect.Equal(t, "the bar's "+typed, s.Admin.Get(card.ID).Assignee, want)
		expect.Equal(t, "its warning", warning == unknown, want == "Zed")
	}

	expect.Equal(t, "quick add's warning", fromScript(board+"/tasks", "title", "Known @ANA"), "")
	expect.Equal(t, "quick add's warning", fromScript(board+"/tasks", "title", "Unknown @Zed"), unknown+" The card has no assignee.")
	cards := webtest.All[wire.Task](s.Admin, board+"/tasks")
	added := apptest.Join(cards[len(cards)-2:], func(card wire.Task) string { return card.Title + "=" + card.Assignee })
	expect.Equal(t, "added", added, "Known=Ana Lopez Unknown @Zed=")

	team := board + "/planner/team"
	known := v.get(team).submit(team, "name", "ana").is(http.StatusOK)
	expect.Equal(t, "a warning of a known teammate", strings.Contains(known.source, `id="stranger"`), false)
	v.get(team).submit(team, "name", "Zed").is(http.StatusOK, "Zed is saved, but no person or agent")
	expect.Equal(t, "the team", apptest.Join(webtest.All[wire.AgentInfo](s.Admin, "/agents"), func(a wire.AgentInfo) string { return a.Name }), "Ana Lopez Zed")

	sent := s.Admin.Patch(cards[0].ID, `{"assignee": "ana"}`)
	expect.Equal(t, "sent to the API", sent.Assignee, "ana")
	v.get("/tasks/"+sent.ID).is(http.StatusOK, "Did you mean Ana Lopez?").submit("/tasks/"+sent.ID, "title", "renamed")
	expect.Equal(t, "after an edit of another field", s.Admin.Get(sent.ID).Assignee, "ana")
}
