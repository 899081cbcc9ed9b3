package people_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func start(t *testing.T) *webtest.Server {
	t.Parallel()
	return webtest.Start(t)
}

func planNames(c *webtest.Client) string {
	var names []string
	for _, plan := range webtest.All[wire.Plan](c, "/plans?limit=1") {
		names = append(names, plan.Name)
	}
	return strings.Join(names, " ")
}

func TestARoleOnAPlanTakesThePlaceOfThatOnTheServer(t *testing.T) {
	s := start(t)
	up, down, hidden := s.Admin.PrivatePlan("up"), s.Admin.Plan("down"), s.Admin.PrivatePlan("hidden")
	open := s.Admin.Plan("open")
	member := s.Invite("member", wire.RoleMember)
	s.Admin.Grant(up.ID, member, wire.RoleAdmin)
	s.Admin.Grant(down.ID, member, wire.RoleViewer)

	expect.Same(t, planNames(member.Client), "up down open")
	expect.Same(t, len(webtest.All[wire.Board](member.Client, "/boards")), 3)
	member.Task(open.ID, "a", "")
	webtest.OK[wire.Plan](member.Do("PATCH /plans/"+up.ID, `{"paused": true}`))
	member.Do("PATCH /plans/"+open.ID, `{"paused": true}`).Refused(403, "forbidden")
	member.Do("POST /plans/"+down.ID+"/tasks", `{"title": "a"}`).Refused(403, "forbidden")
	member.Do("GET /plans/"+hidden.ID, nil).Refused(404, "not_found")

	own := member.PrivatePlan("own")
	webtest.OK[wire.Plan](member.Do("PATCH /plans/"+own.ID, `{"name": "mine"}`))
	member.Do("DELETE /plans/"+own.ID+"/members/"+member.ID, nil).Refused(409, "last_admin")
}

func TestAnAgentGetsIntoAPrivatePlanOnlyWithATokenForIt(t *testing.T) {
	s := start(t)
	plan := s.Admin.PrivatePlan("secret")
	s.Admin.Task(plan.ID, "secret", "todo")
	everywhere, _ := s.Admin.NewToken(wire.NewToken{Name: "everywhere"})
	inside, _ := s.Admin.NewToken(wire.NewToken{Name: "inside", PlanID: plan.ID})
	webtest.OK[wire.Claimed](inside.Do("POST /plans/"+plan.ID+"/claim", nil))

	expect.Same(t, planNames(inside), "secret")
	expect.Same(t, planNames(everywhere), "")
	expect.Same(t, strings.Contains(string(inside.Do("GET /agents", nil).Body), "secret"), true)
	expect.Same(t, strings.Contains(string(everywhere.Do("GET /agents", nil).Body), "secret"), false)
	everywhere.Do("POST /plans", `{"name": "x", "private": true}`).Refused(403, "forbidden")
}

func TestATokenNeverOutranksItsMaker(t *testing.T) {
	s := start(t)
	s.Invite("other", wire.RoleAdmin)
	plan, maker := s.Admin.Plan("open"), s.Invite("maker", wire.RoleAdmin)
	soon := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	agent, _ := maker.NewToken(wire.NewToken{Name: "agent", Role: wire.RoleAdmin, ExpiresAt: &soon})
	grandchild, made := agent.NewToken(wire.NewToken{Name: "grandchild", Role: wire.RoleAdmin, Kind: wire.Person})
	expect.Same(t, *made.ExpiresAt, soon)

	webtest.OK[wire.Account](s.Admin.Do("PATCH /people/"+maker.Email, `{"role": "viewer"}`))
	for _, c := range []*webtest.Client{maker.Client, agent, grandchild} {
		c.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "a"}`).Refused(403, "forbidden")
	}
	maker.Do("POST /tokens", `{"name": "x", "role": "member"}`).Refused(403, "forbidden")
	maker.Do("POST /tokens", `{"name": "x", "expires_at": "2020-01-01T00:00:00Z"}`).Refused(422, "invalid_value")
	maker.Do("POST /tokens", `{"name": "x", "expires_at": "tomorrow"}`).Refused(422, "invalid_value")
	expect.Same(t, len(webtest.All[wire.Token](maker.Client, "/tokens")), 2) // their own, and not the local admin's
}

func TestLosingAccessEndsSocketsAndPollsOnEveryServer(t *testing.T) {
	s := start(t)
	other := webtest.Start(t, webtest.Beside(s))
	ways := []struct {
		name, route, body string
		private           bool
		status            int
		code              string
	}{
		{"removed", "DELETE /plans/PLAN/members/PERSON", "", true, 404, "not_found"},
		{"closed", "PATCH /plans/PLAN", `{"private": true}`, false, 404, "not_found"},
		{"deactivated", "PATCH /people/PERSON", `{"active": false}`, false, 401, "unauthenticated"},
	}
	calm := s.Admin.Plan("calm")
	bystander := s.Invite("bystander", wire.RoleViewer).At(other).Dial("/plans/" + calm.ID + "/live")
	defer bystander.Close()
	for _, way := range ways {
		person := s.Invite(way.name, wire.RoleMember)
		plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", wire.NewPlan{Name: way.name, Private: way.private}))
		if way.private {
			s.Admin.Grant(plan.ID, person, wire.RoleMember)
		}
		s.Admin.Task(plan.ID, "a", "todo")
		agent, _ := person.NewToken(wire.NewToken{Name: way.name, PlanID: plan.ID})
		run := agent.As(webtest.OK[wire.Claimed](agent.Do("POST /plans/"+plan.ID+"/claim", nil)).Token)
		socket := "/plans/" + plan.ID + "/live"
		own, agents, runs := person.At(other).Dial(socket), agent.At(other).Dial(socket), run.At(other).Dial(socket)
		polled := make(chan webtest.Response)
		go func() {
			// Making the plan private is an event itself, which a poll may still be given.
			for {
				since := webtest.OK[wire.Plan](s.Admin.Do("GET /plans/"+plan.ID, nil)).Seq
				if res, _ := person.At(other).Try(fmt.Sprintf("GET /plans/%s/events?wait_s=300&since=%d", plan.ID, since), nil); res.Status != 200 {
					polled <- res
					return
				}
			}
		}()

		route := strings.NewReplacer("PLAN", plan.ID, "PERSON", person.ID).Replace(way.route)
		expect.Same(t, s.Admin.Do(route, way.body).Status/100, 2)
		own.ClosedWith(4000 + way.status)
		agents.ClosedWith(live.CloseUnauthenticated)
		runs.ClosedWith(live.CloseUnauthenticated)
		(<-polled).Refused(way.status, way.code)
	}
	s.Admin.Task(calm.ID, "still here", "")
	expect.Same(t, bystander.Next().Type, wire.TaskCreated)
}

func TestATokenThatExpiresLosesItsSocket(t *testing.T) {
	s := start(t)
	plan := s.Admin.Plan("open")
	c, token := s.Admin.NewToken(wire.NewToken{Name: "brief", ExpiresAt: new(time.Now().Add(time.Hour))})
	socket := c.Dial("/plans/" + plan.ID + "/live")
	s.SQL(`UPDATE tokens SET expires_at = now() WHERE id = $1`, token.ID)
	socket.ClosedWith(live.CloseUnauthenticated)
	expect.Same(t, len(webtest.All[wire.Token](s.Admin, "/tokens")), 1)
}

func TestAdminsWhoAllResignAtOnceLeaveOne(t *testing.T) {
	s := start(t)
	var resigning sync.WaitGroup
	var admins []webtest.Person
	for i := range 4 {
		admins = append(admins, s.Invite(fmt.Sprint("admin", i), wire.RoleAdmin))
	}
	for i, admin := range admins {
		resigning.Go(func() {
			_, _ = admin.Try("PATCH /people/"+admin.ID, []string{`{"role": "member"}`, `{"active": false}`}[i%2])
		})
	}
	resigning.Wait()
	var left []string
	for _, person := range webtest.All[wire.Account](s.Admin, "/people?limit=3") {
		if person.Active && person.Role == wire.RoleAdmin {
			left = append(left, person.ID)
		}
	}
	expect.Same(t, len(left), 1)
	s.Admin.Do("PATCH /people/"+left[0], `{"active": false}`).Refused(409, "last_admin")
}

func TestEveryChangeOfAccessIsAudited(t *testing.T) {
	s := start(t)
	plan, person := s.Admin.Plan("open"), s.Invite("person", wire.RoleViewer)
	s.Admin.Grant(plan.ID, person, wire.RoleAdmin)
	person.Do("PATCH /plans/"+plan.ID, `{"private": true}`)
	_, token := person.NewToken(wire.NewToken{Name: "script"})
	person.Do("DELETE /tokens/"+token.ID, nil)
	person.Do("PUT /profile/password", wire.PasswordChange{Current: "wrong", Password: "another password"}).Refused(422, "wrong_password")
	person.Do("PUT /profile/password", wire.PasswordChange{Current: webtest.Password, Password: "another password"})
	s.Admin.Do("DELETE /plans/"+plan.ID+"/members/"+person.ID, nil)
	s.Admin.Do("PATCH /people/"+person.ID, `{"role": "member", "active": false}`)

	var got []string
	entries := webtest.All[wire.AuditEntry](s.Admin, "/audit?limit=5")
	for _, e := range entries {
		got = append([]string{e.Actor + ":" + e.Action}, got...)
	}
	expect.Same(t, strings.Join(got, " "), "admin:invitation.created person:person.joined person:sign_in.succeeded admin:member.set "+
		"person:plan.made_private person:token.created person:token.revoked :sign_in.failed person:password.changed "+
		"admin:member.removed admin:person.role_changed admin:person.deactivated")
	expect.Same(t, entries[0].Address, "127.0.0.1")
}
