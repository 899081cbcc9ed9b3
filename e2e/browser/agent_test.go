package browser

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnAgentHasAPageAndARetryOffersAnotherModel(t *testing.T) {
	s := newSite(t)
	registration := wire.Registration{Runner: true, Machine: "laptop", Sandboxed: true, Models: []string{"small", "large"}}
	webtest.OK[wire.AgentInfo](s.agent.Do("PUT /agents/builder", registration))
	s.ended("easy", `{}`, "complete", `{"usage": {"cost_usd": 0.25}}`)
	hard := s.ended("hard", `{"max_retries": 1}`, "fail", `{"error": "Too hard."}`)

	b := s.board()
	b.open(hard)
	b.click("#retry > summary")
	b.choose("#retry-model", "large")
	b.choose("#retry-agent", "builder")
	b.click("#retry-form button")
	b.sees("#task-orders > summary", "large")
	retried := s.Admin.Get(hard.ID)
	expect.Equal(t, "the card", []any{retried.State, retried.Model, retried.Assignee}, []any{wire.StateReady, "large", "builder"})

	b.visit(s.base + "/agents")
	b.click("#agent-builder")
	b.sees("#setup", "laptop")
	b.sees("#record", "1 of 1")
	b.fill("#instructions-text", "Write <b>tests</b> first.")
	b.click("#instructions .primary")
	b.sees("#instructions", "Saved")
	expect.Equal(t, "stored", webtest.OK[wire.AgentProfile](s.Admin.Do("GET /agents/builder", nil)).Instructions, "Write <b>tests</b> first.")
}
