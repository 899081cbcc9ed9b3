package team_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// It is not parallel, since it searches.
func TestThePlannerAnswersBadInputWithReasons(t *testing.T) {
	w := apptest.Serial(t)
	w.Card("a", `"effort": 0`)
	w.Mark()
	expect.Contains(t, allocate(w, w.Admin, wire.Allocate{}).OK(t).Unassigned[0].Reason, "there are no agents")
	empty := string(apptest.Try(wire.Encode(schedule(w, wire.ScheduleSearch{}).OK(t))).OK(t))
	expect.Contains(t, empty, `"makespan":0`, `"critical_path":[]`, `"items":[]`, "there are no agents")

	allocate(w, w.Viewer(), wire.Allocate{}).Refused(t, "forbidden")
	allocate(w, w.Admin, wire.Allocate{Strategy: "random"}).Refused(t, "invalid_value")
	allocate(w, w.Admin, wire.Allocate{ParentID: "x"}).Refused(t, "unknown_task")
	allocate(w, w.Admin, wire.Allocate{Planning: wire.Planning{Agents: []string{"ghost"}}}).Refused(t, "unknown_agent")
	schedule(w, wire.ScheduleSearch{BudgetMS: wire.Set(30_001)}).Refused(t, "invalid_value")
	schedule(w, wire.ScheduleSearch{BudgetMS: wire.Set(0)}).Refused(t, "invalid_value")
	schedule(w, wire.ScheduleSearch{Planning: wire.Planning{Agents: []string{"\x00"}}}).Refused(t, "invalid_text")
	for _, docs := range [][]string{{"only"}, {"no", "such"}} {
		apptest.Try(w.Team.Merge(w.Ctx, w.Admin, w.Plan.ID, wire.Merge{Docs: docs})).Refused(t, "invalid_value")
	}
	w.Happened("")
}
