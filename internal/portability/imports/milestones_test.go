package imports_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/portability/exports"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// milestonesOf lists a plan's milestones, each with its due date and its cards.
func milestonesOf(w *apptest.World) string {
	var lines []string
	for _, m := range apptest.Try(w.Milestones.All(w.Ctx, w.Admin, w.Plan.ID)).OK(w.T) {
		cards := apptest.Try(w.Queries.List(w.Ctx, w.Admin, w.Plan.ID, wire.TaskFilter{Milestone: m.ID}, wire.Paging{})).OK(w.T)
		if !m.Open() {
			m.Name += " (closed)"
		}
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(m.Name, " ", board.MilestoneFields(m).Due, ": ", apptest.Titles(cards.Items))), " "))
	}
	return strings.Join(lines, "; ")
}

func TestMilestonesAreMergedExportedAndTakenBack(t *testing.T) {
	const file = "ID,Title,Status,Milestone,Milestone due\n1,a,done,Old,2020-01-01\n2,b,todo,Beta,2999-01-01\n3,c,todo,Beta,\n4,d,todo,Junk,\n"
	w := apptest.New(t)
	merge := func(w *apptest.World, file string) wire.Imported {
		return apptest.Try(bring(w, w.Admin, file, wire.ImportOptions{PlanID: w.Plan.ID})).OK(t)
	}
	undo := func(imported wire.Imported) {
		apptest.Try(w.Imports.Undo(w.Ctx, w.Admin, w.Plan.ID, imported.ID, wire.ImportUndo{})).OK(t)
	}
	undo(merge(w, file))
	expect.Same(t, milestonesOf(w), "")
	merge(w, file)
	expect.Same(t, milestonesOf(w), "Old (closed) 2020-01-01: a; Beta 2999-01-01: b c; Junk : d")

	apptest.Try(w.Milestones.Update(w.Ctx, w.Admin, w.Plan.ID, "Beta", wire.MilestonePatch{Name: wire.Set("RC")})).OK(t)
	apptest.Try(w.Milestones.Delete(w.Ctx, w.Admin, w.Plan.ID, "Junk")).OK(t)
	const edited = "Old (closed) 2020-01-01: a; RC 2999-01-01: b c"
	expect.Equal(t, "the id of an import that changes nothing", merge(w, file).ID, "")
	expect.Same(t, milestonesOf(w), edited)

	newer := merge(w, strings.NewReplacer("2999-01-01", "2999-02-02", "c,todo,Beta", "c,todo,GA").Replace(file))
	expect.Same(t, milestonesOf(w), "Old (closed) 2020-01-01: a; RC 2999-02-02: b; GA : c")
	expect.Equal(t, "the edit", newer.Edits[1].Fields[1], wire.FieldEdit{Field: "milestone_id", Old: "RC", New: "GA"})
	undo(newer)
	expect.Same(t, milestonesOf(w), edited)

	for _, format := range []string{"csv", "json"} {
		var exported strings.Builder
		apptest.Done(w.Exports.Export(w.Ctx, w.Admin, w.Plan.ID, wire.ExportOptions{Format: format}, func(exports.File) io.Writer { return &exported })).OK(t)
		expect.Equal(t, "cards that their own "+format+" changes", merge(w, exported.String()).Updated, 0)
		copied := w.On(apptest.Try(bring(w, w.Admin, exported.String(), wire.ImportOptions{})).OK(t).Plan)
		expect.Same(t, milestonesOf(copied), edited)
		if format == "json" {
			merge(copied, file)
			expect.Same(t, milestonesOf(copied), edited)
			expect.Same(t, apptest.Try(w.Milestones.BurnUp(w.Ctx, w.Admin, copied.Plan.ID, "RC")).OK(t).Days[0].Scope > 0, true)
		}
	}
}
