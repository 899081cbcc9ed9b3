package decompose_test

import (
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// The tests of package providers cover what follows once a model is asked.
func TestWhatIsRefusedBeforeAModelIsAsked(t *testing.T) {
	ask := func(w *apptest.World, by auth.Actor, in wire.Decomposition) (any, error) {
		w.Mark()
		return w.Decompose.Decompose(w.Ctx, by, w.Plan.ID, in, func(wire.DecomposeProgress) {})
	}
	asAdmin := func(in wire.Decomposition) func(*apptest.World) (any, error) {
		return func(w *apptest.World) (any, error) { return ask(w, w.Admin, in) }
	}
	w := apptest.New(t)
	elsewhere := w.Card("elsewhere")
	w.Run([]apptest.Scenario{
		{Name: "no goal", Do: asAdmin(wire.Decomposition{Goal: " \n"}), Refused: "required", Field: "goal"},
		{Name: "too many tasks", Do: asAdmin(wire.Decomposition{Goal: "x", NumTasks: 101}), Refused: "invalid_value", Field: "num_tasks"},
		{Name: "another plan's card", Do: asAdmin(wire.Decomposition{TaskID: elsewhere.ID}), Refused: "unknown_task", Field: "task_id"},
		{Name: "a good request, with no model", Do: asAdmin(wire.Decomposition{Goal: "x"}), Refused: "no_model"},
		{Name: "a viewer", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return ask(w, w.Viewer(), wire.Decomposition{Goal: "x"})
		}},
		{Name: "an archived card", Refused: "task_archived", Do: func(w *apptest.World) (any, error) {
			card := apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, tasks.Ref{ID: w.Card("a").ID})).OK(w.T)
			return ask(w, w.Admin, wire.Decomposition{TaskID: card.ID})
		}},
	})
}
