package mcp_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnAgentJoinsPlansNegotiatesAndLeaves(t *testing.T) {
	s := start(t)
	other, _ := s.Admin.NewToken(wire.NewToken{Name: "peer"})
	peer := other.MCP(t)
	s.agent.Call("kanban_team", `{"capabilities": ["go"], "capacity": 4}`)
	expect.Contains(t, string(s.agent.Call("kanban_team", `{"slots": 2}`).Body), `"capabilities":["go"],"capacity":4,"slots":2`)
	webtest.OK[wire.AgentInfo](s.Admin.Do("PATCH /agents/scribe", wire.AgentPatch{Instructions: wire.Set(strings.Repeat("x", 16<<10))}))
	expect.Equal(t, "the team fits a result", len(s.agent.Call("kanban_team", `{}`).Body) < 9000, true)
	for _, name := range []string{"one", "two"} {
		s.agent.Call("write_plan", args(`{"name": %q, "content": "- [ ] Draw ~2"}`, name))
	}
	merged := webtest.OK[wire.Merged](s.agent.Call("kanban_merge", `{"docs": ["one", "two"]}`))
	s.agent.Call("kanban_send", args(`{"type": "plan_proposal", "voters": ["peer"], "doc": %q}`, merged.Doc.Name))
	asked := webtest.OK[wire.List[wire.Message]](peer.Call("kanban_messages", `{"wait_s": 5}`)).Items[0]
	expect.Contains(t, string(peer.Call("kanban_messages", args(`{"negotiation_id": %q}`, asked.NegotiationID)).Body), `"title":"Draw"`)
	peer.Call("kanban_send", args(`{"type": "plan_proposal", "reply_to": %q, "accept": true}`, asked.NegotiationID))

	expect.Contains(t, string(s.agent.Call("kanban_planner", `{"action": "schedule"}`).Body), `"makespan":2`)
	given := webtest.OK[wire.Allocation](s.agent.Call("kanban_planner", `{"action": "allocate", "apply": true}`)).Assignments[0]
	expect.Equal(t, "who has it", s.Admin.Get(given.TaskID).Assignee, "scribe")
	expect.Equal(t, "freed by leaving", webtest.OK[wire.Leaver](s.agent.Call("kanban_team", `{"leave": true}`)).Freed, []string{given.TaskID})
}
