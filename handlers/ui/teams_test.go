package ui_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// secret returns the route of the link that a page shows once.
func (p page) secret() string {
	p.t.Helper()
	nodes, ids := p.with("id")
	for i, id := range ids {
		if id == "secret" {
			return strings.TrimPrefix(textOf(nodes[i]), p.url)
		}
	}
	p.t.Fatalf("%s shows no secret", p.location)
	return ""
}

func signedIn(t *testing.T, s *webtest.Server, email, password string) visitor {
	t.Helper()
	v := newVisitor(t, s, "")
	expect.Same(t, v.post("/signin", "email", email, "password", password).location, "/")
	return v
}

func TestAnInvitationMakesOneAccountUntilItExpires(t *testing.T) {
	s, admin := start(t)
	invite := func(fields ...string) string { return admin.get("/people").submit("/invitations", fields...).secret() }
	link, guest := invite("email", "New@Example.com", "role", "viewer"), newVisitor(t, s, "")
	form := guest.get(link).is(http.StatusOK, "role will be viewer")
	form.submit("/invitation", "name", "New", "password", "short").is(http.StatusUnprocessableEntity, "8 characters")
	form.submit("/invitation", "name", "New", "email", "boss@example.com", "password", webtest.Password).is(http.StatusOK, "No plans yet")
	guest.get("/profile").is(http.StatusOK, "new@example.com", "Viewer of this server")
	newVisitor(t, s, "").get(link).is(http.StatusForbidden, "was used")
	admin.post("/invitations", "email", "new@example.com").is(http.StatusConflict, "has an account already")

	link = invite()
	guest.get(link).submit("/invitation", "name", "Twin", "email", "new@example.com", "password", webtest.Password).is(http.StatusConflict)
	guest.get(link).is(http.StatusOK)
	s.SQL(`UPDATE invitations SET expires_at = now()`)
	guest.get(link).is(http.StatusForbidden, "has expired")
}

func TestALinkIsWorthNoMoreThanTheAdminWhoMadeIt(t *testing.T) {
	s, _ := start(t)
	boss, leaver := s.Invite("boss", wire.RoleAdmin), s.Invite("leaver", wire.RoleAdmin)
	links := []string{
		webtest.OK[wire.Invitation](leaver.Do("POST /invitations", `{"role": "admin"}`)).URL,
		webtest.OK[wire.PasswordLink](leaver.Do("POST /people/"+boss.Email+"/password-link", nil)).URL,
	}
	boss.Do("PATCH /people/"+leaver.ID, `{"role": "member"}`)
	for _, link := range links {
		newVisitor(t, s, "").get(strings.TrimPrefix(link, s.URL)).is(http.StatusForbidden)
	}
}

func TestANewPasswordEndsTheOtherSessions(t *testing.T) {
	s, admin := start(t)
	person := s.Invite("person", wire.RoleMember)
	v := signedIn(t, s, person.Email, webtest.Password)
	profile := v.get("/profile").is(http.StatusOK, "This browser", "Unknown browser")
	profile.submit("/profile/password", "current", "wrong", "password", "second password").is(http.StatusUnprocessableEntity, "not your password")
	profile.submit("/profile/password", "current", webtest.Password, "password", "second password").is(http.StatusOK, "Saved")
	person.Do("GET /me", nil).Refused(401, "unauthenticated")

	link := admin.get("/people").submit("/people/" + person.ID + "/password-link").secret()
	newVisitor(t, s, "").get(link).submit("/password", "password", "third password").is(http.StatusOK, "Plans")
	expect.Same(t, v.get("/").location, "/signin")
	v.get(link).is(http.StatusForbidden)
	signedIn(t, s, person.Email, "third password")

	admin.post("/people/"+person.ID, "active", "false").is(http.StatusOK, "deactivated")
	v.post("/signin", "email", person.Email, "password", "third password").is(http.StatusForbidden, "deactivated")
	admin.get("/audit").is(http.StatusOK, "Sign-in failed person@example.com deactivated", "Password changed")
}

func TestAPlansAdminChoosesWhoIsIn(t *testing.T) {
	s, _ := start(t)
	owner, guest := s.Invite("owner", wire.RoleMember), s.Invite("guest", wire.RoleViewer)
	v := signedIn(t, s, owner.Email, webtest.Password)
	plan := v.get("/plans/new").submit("/plans", "name", "Secret", "private", "true").location
	guest.Do("GET "+plan, nil).Refused(404, "not_found")

	access := v.get(plan + "/access")
	access.submit(plan+"/members", "email", "nobody@example.com").is(http.StatusUnprocessableEntity, "can invite them")
	access.submit(plan+"/members", "email", "Guest@example.com").is(http.StatusOK, "guest@example.com")
	signedIn(t, s, guest.Email, webtest.Password).get(plan).submit(plan+"/tasks", "title", "Mine").is(http.StatusOK, "Mine")
	v.post(plan+"/members/"+owner.ID+"/remove").is(http.StatusConflict, "last admin")
	v.post(plan + "/members/" + guest.ID + "/remove").is(http.StatusOK)
	guest.Do("GET "+plan, nil).Refused(404, "not_found")
	access.submit(plan+"/access", "private", "false").is(http.StatusOK, "Saved")
	expect.Same(t, guest.Do("GET "+plan, nil).Status, http.StatusOK)
}

func TestAWebhookIsManagedWithoutScripts(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.LoopbackHooks)
	v, plan := newVisitor(t, s, webtest.AdminToken), s.Admin.Plan("Launch")
	hook, delivery := s.Admin.Delivered(t, plan.ID)
	list, one := "/plans/"+plan.ID+"/webhooks", "/webhooks/"+hook.ID
	v.get(list).submit(list, "url", hook.URL, "events", "moved").is(http.StatusUnprocessableEntity, "such as task.moved")
	expect.Same(t, strings.HasPrefix(v.get(list).submit(list, "url", hook.URL, "events", "run.*, doc.*").secret(), "whsec_"), true)
	v.post(one, "paused", "true").is(http.StatusOK, "Paused: admin paused it", "Delivered (200)")
	v.post(one+"/deliveries/"+delivery.ID+"/redeliver").is(http.StatusConflict, "Waiting", "since this webhook is paused")
	v.post(one+"/delete").is(http.StatusOK, "run.*, doc.*")
	v.get(one).is(http.StatusNotFound)
}

func TestAStaleFormDoesNotWidenAShareAgain(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	v, plan := newVisitor(t, s, webtest.AdminToken), s.Admin.Plan("Launch")
	share := webtest.OK[wire.Share](s.Admin.Do("POST /plans/"+plan.ID+"/shares", nil))
	edit := "/plans/" + plan.ID + "/shares/" + share.ID
	stale := v.get(edit)
	webtest.OK[wire.Share](s.Admin.Do("PATCH /shares/"+share.ID, `{"filter": {"labels": ["public"]}}`))
	v.post(edit, "was", stale.form(edit).Get("was"), "name", "Renamed", "fields", "title").is(http.StatusOK, "Renamed", "only public")
}
