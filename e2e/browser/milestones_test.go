package browser

import (
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAMilestoneIsAFieldOfTheBoardAndIsClosedFromItsPage(t *testing.T) {
	s := newSite(t)
	a, other := s.card("a", "todo"), s.card("b", "todo")
	path := "/plans/" + s.plan.ID + "/milestones"
	b := s.board()
	b.until(`/milestone/i.test(`+find("#board")+`.innerHTML)`, "false")
	first := webtest.OK[wire.Milestone](s.Admin.Do("POST "+path, wire.NewMilestone{Name: "One"}))
	second := webtest.OK[wire.Milestone](s.Admin.Do("POST "+path, wire.NewMilestone{Name: "Two"}))
	b.reload()

	b.focus(a)
	b.press(input.KeyX)
	b.choose("#bulk [name=milestone_id]", first.ID)
	b.click("#bulk .primary")
	b.sees(cardOf(a), "One")
	webtest.OK[wire.Milestone](s.Admin.Do("PATCH "+path+"/One", `{"name": "Uno"}`))
	b.sees(cardOf(a), "Uno")
	b.until(find("#filter-milestone")+".options[2].text", "Uno")
	b.choose("#filter-milestone", first.ID)
	b.shows("todo: a")

	b.visit(s.base + "/plans/" + s.plan.ID + "?lanes=milestone")
	b.focus(other)
	b.press(input.ShiftLeft, input.ArrowUp)
	b.until(find(cardOf(other))+".dataset.lane", second.ID)

	b.visit(s.base + path + "/" + first.ID)
	b.click("#closing summary")
	b.click("#close-milestone button")
	b.sees("#milestone", "0 of 1 done, 1 carried over to Two")
	b.visit(s.base + "/tasks/" + a.ID)
	b.until(find("#task-milestone_id")+".value", second.ID)
	b.until(find("#panel")+`.textContent.includes("closed “Uno”, and carried it over to “Two”")`, "true")
}
