package browser

import (
	"fmt"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func cell(columnName, lane string) string {
	return fmt.Sprintf("%s [data-lane=%q].cards", column(columnName), lane)
}

func (b *tab) counts(selector string, want int) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelectorAll(%q).length", selector), fmt.Sprint(want))
}

// assigned adds n cards to todo, for whoever assignee names.
func (s *site) assigned(n int, assignee func(i int) string) []wire.Task {
	s.t.Helper()
	var batch wire.Batch
	for i := range n {
		fields := wire.TaskFields{Title: wire.Set(fmt.Sprint("t", i)), Status: wire.Set("todo"), Assignee: wire.Set(assignee(i))}
		batch.Tasks = append(batch.Tasks, wire.BatchTask{TaskFields: fields})
	}
	return webtest.OK[wire.List[wire.Task]](s.Admin.Do("POST /plans/"+s.plan.ID+"/tasks/batch", batch)).Items
}

func TestADropIntoALaneChangesItsFieldInOneWrite(t *testing.T) {
	s := newSite(t)
	a, c := s.card("a", "todo"), s.card("c", "doing")
	s.agent.Patch(c.ID, `{"assignee": "builder"}`)
	b := s.board()
	b.choose("#filter-lanes", "assignee")
	b.shows("doing: c | todo: a")
	b.lift(a)
	b.drop(cell("done", "builder"), 0.5, "doing: c | done: a")
	s.stores("doing: c | done: a")
	if got := s.agent.Get(a.ID); got.Assignee != "builder" || got.Version != a.Version+1 {
		t.Errorf("the card is at version %d for %q, want one change that gives it to builder", got.Version, got.Assignee)
	}
	b.press(input.KeyZ)
	b.shows("doing: c | todo: a")
	b.until(find(cardOf(a))+".parentElement.dataset.lane", "")
	s.agent.Patch(a.ID, `{"assignee": "Admin"}`)
	b.sees(".lane", "Admin")
	b.shows("todo: a | doing: c")
	b.focus(a)
	b.press(input.ShiftLeft, input.ArrowDown)
	eventually(t, "the assignee", "builder", func() string { return s.agent.Get(a.ID).Assignee })
}

func TestARefusedDropIntoALaneChangesNothing(t *testing.T) {
	s := newSite(t)
	a, c := s.card("a", "todo"), s.card("c", "doing")
	s.agent.Patch(c.ID, `{"labels": ["bug"]}`)
	b := s.board()
	b.expectRefusals()
	b.choose("#filter-lanes", "label")
	b.shows("doing: c | todo: a")
	release := s.proxy.holdWrites()
	b.lift(a)
	b.drop(cardOf(c), 0.1, "doing: a c")
	s.agent.Move(c.ID, wire.Move{Status: "done"})
	release()
	b.sees("#toasts", "#1 was not moved. #2 is not in doing")
	b.shows("done: c | todo: a")
	if got := s.agent.Get(a.ID); got.Version != a.Version {
		t.Errorf("the card changed, and has the labels %q", got.Labels)
	}
}

func TestLanesCoverABigPlanAndEachLoadsItsOwnCards(t *testing.T) {
	s := newSite(t)
	many := s.assigned(70, func(int) string { return "a & b" })
	last := s.assigned(1, func(int) string { return "builder" })[0]
	b := s.board()
	b.choose("#filter-lanes", "assignee")
	long := cell("todo", "a & b")
	b.sees(cell("todo", "builder"), last.Title)
	b.counts(long+" > .card", 10)

	// A card that is moved below the last that has loaded stays in sight.
	b.focus(many[8])
	b.press(input.ShiftLeft, input.ArrowDown)
	b.until(find(cardOf(many[8]))+".dataset.rank > "+find(".more")+".dataset.rank", "true")
	b.counts(long+" > .card", 10)

	b.click(".more")
	b.counts(long+" > .card", 59)
	// A new lane makes the page fetch the board again.
	s.agent.Patch(last.ID, `{"assignee": "Admin"}`)
	b.sees(cell("todo", "Admin"), last.Title)
	b.counts(long+" > .card", 59)
	b.click(".more")
	b.counts(long+" > .card", 70)
	b.seesNo(".more")
}

func TestABoardWithTooManyLanesSaysSo(t *testing.T) {
	s := newSite(t)
	cards := s.assigned(queries.MaxLanes+2, func(i int) string { return fmt.Sprintf("agent-%02d", i) })
	b := s.board()
	b.choose("#filter-lanes", "assignee")
	b.sees("#lanes-left-out", "Filter the board to see the other 2.")
	b.counts(".lane", queries.MaxLanes+1)
	s.agent.Patch(cards[0].ID, `{"assignee": "agent-51"}`)
	b.seesNo(cardOf(cards[0]))
	b.choose("#filter-assignee", "agent-51")
	b.shows("todo: t0 t51")
	b.seesNo("#lanes-left-out")
}
