package api_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAMemberWritesTasksButManagesNothing(t *testing.T) {
	c, plan := start(t)
	member, token := c.NewToken(wire.NewToken{Name: "ops"})
	member.Task(plan.ID, "a", "")
	event := c.Events(plan.ID)[1]
	expect.Equal(t, "actor", [3]string{event.Actor, event.ActorID, string(event.ActorKind)}, [3]string{"ops", token.ID, "agent"})
	member.Do("POST /tokens", `{"name": "more"}`).Refused(403, "forbidden")
	member.Do("DELETE /plans/"+plan.ID, nil).Refused(403, "forbidden")
}

func TestAConfinedTokenSeesAndMakesNothingElse(t *testing.T) {
	c, plan := start(t)
	other := c.Plan("other")
	confined, _ := c.NewToken(wire.NewToken{Name: "lead", Role: wire.RoleAdmin, PlanID: plan.ID})
	expect.Equal(t, "plans", webtest.All[wire.Plan](confined, "/plans"), []wire.Plan{plan})
	expect.Equal(t, "boards", len(webtest.All[wire.Board](confined, "/boards")), 1)
	confined.Do("POST /plans", `{"name": "x"}`).Refused(403, "forbidden")
	confined.Do("POST /tokens", wire.NewToken{Name: "x", PlanID: other.ID}).Refused(422, "unknown_plan")
	_, child := confined.NewToken(wire.NewToken{Name: "child"})
	expect.Equal(t, "the child's plan", *child.PlanID, plan.ID)
	expect.Equal(t, "tokens", len(webtest.All[wire.Token](confined, "/tokens?limit=1")), 2)
}

func TestTheRateLimitIsForEachToken(t *testing.T) {
	t.Parallel()
	c := webtest.Start(t, func(s *web.Settings) { s.RateLimit = 2 }).Admin
	other, _ := c.NewToken(wire.NewToken{Name: "other"})
	res := c.Do("GET /me", nil)
	for i := 0; i < 1000 && res.Status == 200; i++ {
		res = c.Do("GET /me", nil)
	}
	res.Refused(429, "rate_limited")
	expect.Equal(t, "Retry-After", res.Header.Get("Retry-After"), "1")
	expect.Equal(t, "another token", other.Do("GET /me", nil).Status, 200)
}

func TestTheLocalAdminTokenIsPrivateAndIsReplacedOnceRevoked(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	inDir := func(s *web.Settings) { s.DataDir = dir }
	local := func(s *webtest.Server) *webtest.Client {
		path := filepath.Join(dir, web.AdminTokenFile)
		secret, err := os.ReadFile(path)
		info, _ := os.Stat(path)
		if err != nil || info.Mode().Perm() != 0o600 {
			t.Fatalf("the token file: %v, %v", info, err)
		}
		return s.Admin.As(strings.TrimSpace(string(secret)))
	}
	first := webtest.Start(t, inDir)
	old := local(first)
	me := webtest.OK[wire.Me](old.Do("GET /me", nil))
	expect.Equal(t, "role", me.Role, wire.RoleAdmin)
	expect.Equal(t, "after a restart", local(webtest.Start(t, inDir, webtest.Beside(first))).Token, old.Token)

	expect.Equal(t, "revoke", first.Admin.Do("DELETE /tokens/"+me.ID, nil).Status, 204)
	expect.Equal(t, "the new one", local(webtest.Start(t, inDir, webtest.Beside(first))).Do("GET /me", nil).Status, 200)
	old.Do("GET /me", nil).Refused(401, "unauthenticated")
}
