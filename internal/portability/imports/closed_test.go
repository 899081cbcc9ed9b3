package imports_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func TestClosedCardsStayClosedThroughAnExport(t *testing.T) {
	w := apptest.New(t)
	duplicate, finished, original := w.Card("a"), w.Card("b", `"status": "done"`), w.Card("c")
	w.Card("d", apptest.After(duplicate))
	apptest.Try(w.Tasks.Close(w.Ctx, w.Admin, tasks.Ref{ID: duplicate.ID}, wire.Closing{As: wire.ClosedAsDuplicate, Of: original.ID})).OK(t)
	apptest.Try(w.Tasks.Close(w.Ctx, w.Admin, tasks.Ref{ID: finished.ID}, wire.Closing{As: wire.ClosedAsCancelled})).OK(t)
	file := export(w, wire.ExportOptions{Format: "json"})
	expect.Equal(t, "cards that their own file changes", apptest.Try(bring(w, w.Admin, file, wire.ImportOptions{PlanID: w.Plan.ID})).OK(t).Updated, 0)

	other := w.WithPlan(wire.NewPlan{Name: "Other"})
	other.Card("there before")
	for _, planID := range []string{"", other.Plan.ID} {
		copied := w.On(apptest.Try(bring(w, w.Admin, file, wire.ImportOptions{PlanID: planID})).OK(t).Plan)
		cards := map[string]wire.Task{}
		for _, card := range copied.Cards() {
			cards[card.Title] = card
		}
		expect.Equal(t, "the original", cards["a"].DuplicateOf, &wire.Original{ID: cards["c"].ID, Number: cards["c"].Number})
		expect.Same(t, fmt.Sprint(say.Archived(cards["b"]), " ", cards["b"].State, " ", cards["b"].ClosedWhenDone), "cancelled backlog true")
		expect.Contains(t, board.WaitsForClosed(cards["d"].WaitingFor), "a duplicate of "+board.Ref(cards["c"].Number))
	}
}
