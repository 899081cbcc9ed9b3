package ui_test

import (
	"net/http"
	"regexp"
	"slices"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnAgentIsConnectedWithoutScripts(t *testing.T) {
	s, v := start(t)
	v.get("/connect").is(http.StatusOK, "needs a plan")
	plan := s.Admin.Plan("Launch")
	path := "/plans/" + plan.ID + "/connect"
	form := v.get("/connect")
	expect.Same(t, form.location, path)
	other := s.Admin.Plan("Other")
	v.get("/connect").is(http.StatusOK, "Which plan", "Launch", "Other")

	form.submit(path, "name", " ").is(http.StatusUnprocessableEntity, "required")
	made := form.submit(path, "name", "coder").is(http.StatusOK, "claude mcp add --transport http planboard "+s.URL+"/mcp", "[mcp_servers.planboard]")
	secret := regexp.MustCompile(`pb_\w+`).FindString(made.source)
	form.submit(path, "name", "coder").is(http.StatusOK, secret) // a reload makes no second token

	stored := func() wire.Token {
		tokens := webtest.All[wire.Token](s.Admin, "/tokens")
		tokens = slices.DeleteFunc(tokens, func(token wire.Token) bool { return token.Name != "coder" })
		expect.Same(t, len(tokens), 1)
		return tokens[0]
	}
	firstCall := "/tokens/" + stored().ID + "/first-call"
	v.get(firstCall).is(http.StatusOK, "Waiting for coder")
	expect.Same(t, stored().LastUsedAt, nil)

	me := webtest.OK[wire.Me](s.Admin.As(secret).Do("GET /me", nil))
	expect.Same(t, me.Role, wire.RoleMember)
	expect.Same(t, *me.PlanID, plan.ID)
	v.get(firstCall).is(http.StatusOK, "coder is connected")

	// Another server has to look the token up, but does not write again so soon.
	used := *stored().LastUsedAt
	webtest.OK[wire.Me](webtest.Start(t, webtest.Beside(s)).Admin.As(secret).Do("GET /me", nil))
	expect.Same(t, *stored().LastUsedAt, used)

	member := newVisitor(t, s, secret)
	member.get(path).is(http.StatusOK, "a member or an admin of this plan")
	member.get(firstCall).is(http.StatusForbidden)
	_, confined := s.Admin.NewToken(wire.NewToken{Name: "other", Role: wire.RoleAdmin, PlanID: other.ID})
	newVisitor(t, s, confined.Token).get(firstCall).is(http.StatusNotFound)
}
