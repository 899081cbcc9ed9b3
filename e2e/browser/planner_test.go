package browser

import (
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func (s *site) planner(b *tab, view string) {
	b.visit(s.base + "/plans/" + s.plan.ID + "/planner" + view)
	b.linkIs("live")
}

func TestThePlannersPicturesStayLiveAndOpenCards(t *testing.T) {
	s := newSite(t)
	design := s.card("design", "todo")
	b := s.board()
	s.planner(b, "")
	b.sees(".empty", "Who is on the team?")
	b.click(".empty a")
	b.fill("#teammate-name", "Ana")
	b.click("#teammate .primary")
	b.sees("[data-agent=Ana]", "0 of 10")

	s.planner(b, "")
	build := s.card("build", "todo", design.ID)
	b.click("#bar-" + build.ID + "[data-critical]")
	b.holds("#task-title", "build")
	s.agent.Patch(build.ID, `{"title": "built", "effort": 3}`)
	b.holds("#task-title", "built")
	b.sees(".headlines", "4")
	b.eval("history.back()")
	b.seesNo("#panel")

	s.planner(b, "/graph")
	b.click("#node-" + design.ID)
	b.holds("#task-title", "design")
}

func TestAPersonPreviewsAndAppliesThePlannersAnswers(t *testing.T) {
	s := newSite(t)
	s.agent.Do("PUT /agents/builder", `{"capacity": 1}`)
	first, second := s.card("a", "todo"), s.card("b", "todo")
	assignees := func(want string) {
		eventually(t, "the assignees", want, func() string { return s.agent.Get(first.ID).Assignee + "," + s.agent.Get(second.ID).Assignee })
	}
	b := s.board()
	s.planner(b, "/allocate")
	b.sees(".left-out", "No agent has room")
	s.agent.Patch(second.ID, `{"priority": 1}`)
	b.click("#apply")
	b.sees(".notice", "nothing was applied")
	b.click("#apply")
	assignees(",builder")

	s.planner(b, "/schedule")
	b.sees(".headlines", "None is faster")
	b.click("#apply")
	b.sees(".conflicts", "an excess of 1")
	b.click("[data-conflict=capacity_exceeded] .button")
	b.sees("h1", "Fixes")
	b.click("#apply")
	assignees(",builder")

	s.planner(b, "/messages")
	offer := webtest.OK[wire.Sent](s.agent.Do("POST /plans/"+s.plan.ID+"/messages", wire.NewMessage{Type: wire.TaskOffer, TaskID: second.ID, To: "Admin"}))
	b.sees("#negotiation-"+offer.ID, "offers #2")
	b.click("#answer-" + offer.ID + " .primary")
	assignees(",Admin")
	b.sees("#messages", "is yours")
}
