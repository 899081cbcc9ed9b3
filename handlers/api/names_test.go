package api_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnAgentsNameStaysWithWhoeverMadeItsToken(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	owner, other := s.Invite("owner", wire.RoleMember), s.Invite("other", wire.RoleMember)
	const coder = `{"name": "coder"}`
	taken := func() {
		t.Helper()
		expect.Equal(t, "field", other.Do("POST /tokens", coder).Refused(409, "name_taken").Field, "name")
		other.Do("PATCH /profile", coder).Refused(409, "name_taken")
	}
	webtest.OK[wire.Token](other.Do("POST /tokens", `{"name": "coder", "role": "viewer"}`))
	first := webtest.OK[wire.Token](owner.Do("POST /tokens", coder))
	taken()
	s.Admin.Do("POST /tokens", coder).Refused(409, "name_taken")
	other.Do("POST /tokens", `{"name": "owner"}`).Refused(409, "name_taken")
	webtest.OK[wire.Token](other.Do("POST /tokens", `{"name": "coder", "kind": "person"}`))

	second := webtest.OK[wire.Token](owner.Do("POST /tokens", coder))
	webtest.OK[wire.AgentInfo](s.Admin.As(second.Token).Do("PUT /agents/coder", `{}`))
	owner.Do("DELETE /tokens/"+first.ID, nil)
	owner.Do("DELETE /tokens/"+second.ID, nil)
	taken()
	third := webtest.OK[wire.Token](owner.Do("POST /tokens", coder))

	s.Admin.Do("DELETE /tokens/"+third.ID, nil)
	webtest.OK[wire.Leaver](s.Admin.Do("DELETE /agents/coder", nil))
	webtest.OK[wire.Token](other.Do("POST /tokens", coder))
	owner.Do("POST /tokens", coder).Refused(409, "name_taken")
}

func TestTheAdminOfOnePlanCannotChangeAnothersAgent(t *testing.T) {
	c, plan := start(t)
	webtest.OK[wire.AgentInfo](c.Do("PUT /agents/coder", `{}`))
	lead, _ := c.NewToken(wire.NewToken{Name: "lead", Role: wire.RoleAdmin, PlanID: plan.ID})
	lead.Do("PUT /agents/coder/pause", `{"reason": "x", "for_s": 60}`).Refused(403, "forbidden")
	lead.Do("PUT /agents/coder", `{}`).Refused(403, "forbidden")
	lead.Do("PATCH /agents/coder", `{}`).Refused(403, "forbidden")
	lead.Do("DELETE /agents/coder", nil).Refused(403, "forbidden")
	webtest.OK[wire.AgentInfo](lead.Do("PUT /agents/lead", `{}`))
}

func TestEditingAnAgentKeepsItsPause(t *testing.T) {
	c, _ := start(t)
	webtest.OK[wire.AgentInfo](c.Do("PUT /agents/coder/pause", `{"reason": "no quota", "for_s": 600}`))
	expect.Equal(t, "paused after an edit", webtest.OK[wire.AgentInfo](c.Do("PATCH /agents/coder", `{"capacity": 3}`)).Paused != nil, true)
	expect.Equal(t, "paused after registering", webtest.OK[wire.AgentInfo](c.Do("PUT /agents/coder", `{}`)).Paused != nil, false)
}
