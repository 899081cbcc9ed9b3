package imports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAFileGetsRoundNoRule(t *testing.T) {
	var none wire.ImportOptions
	gatedPlan := func(w *apptest.World) { w.Set(`"defaults": {"needs_review": true}`) }
	apptest.New(t).Run([]apptest.Scenario{
		{
			Name: "an agent repeats a person's import", Answer: "0 new, 0 updated, 3 unchanged, 0 warnings", Events: "plan.imported",
			Do: func(w *apptest.World) (any, error) {
				gatedPlan(w)
				apptest.Try(into(w, w.Admin, sheet, none)).OK(w.T)
				return into(w, w.Agent("coder"), sheet, none)
			},
		},
		{
			Name: "an agent's file finishes a gated card", Answer: "0 new, 0 updated, 3 unchanged, 1 warnings", Events: "plan.imported",
			Do: func(w *apptest.World) (any, error) {
				gatedPlan(w)
				apptest.Try(into(w, w.Admin, sheet, none)).OK(w.T)
				return into(w, w.Agent("coder"), strings.Replace(sheet, "Sand,todo", "Sand,done", 1), none)
			},
		},
		{
			Name: "an agent's file adds a gated card as done", Answer: "1 new, 0 updated, 0 unchanged, 1 warnings; review: Dry", Events: "task.created Dry, plan.imported",
			Do: func(w *apptest.World) (any, error) {
				gatedPlan(w)
				counts, err := into(w, w.Agent("coder"), "Title,Status\nDry,done\n", none)
				return fmt.Sprint(counts, "; ", w.Picture()), err
			},
		},
	})
}
