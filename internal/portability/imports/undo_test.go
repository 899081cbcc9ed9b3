package imports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const header = "ID,Title,Status,Labels,Depends on,Comment"

var (
	older = []string{header, "1,Sand,todo,wood,,Go gently with it", "2,Paint,todo,,1,", "3,Dry,todo,,,"}
	newer = []string{header, "1,Sand twice,done,oak,,Go very gently with it", "2,Paint,todo,,4,Blue", "3,Dry,todo,,,", "4,Prime,Oven,,5,", "5,Mask,todo,,,"}
)

func undo(w *apptest.World, by auth.Actor, id string, in wire.ImportUndo) apptest.Answer[wire.UndoneImport] {
	return apptest.Try(w.Imports.Undo(w.Ctx, by, w.Plan.ID, id, in))
}

func TestAnImportIsUndoneAndCanBeMadeAgain(t *testing.T) {
	w := apptest.New(t)
	first, before := merge(w, older...), w.Cards()
	second := merge(w, newer...)
	expect.Equal(t, "the id of an import that changes nothing", merge(w, newer...).ID, "")
	w.Edit(before[0].ID, `"labels": ["oak", "mine"]`)
	undo(w, w.Admin, first.ID, wire.ImportUndo{}).Refused(t, "undo_conflict")

	w.Mark()
	preview := undo(w, w.Admin, second.ID, wire.ImportUndo{DryRun: true}).OK(t)
	w.Happened("")
	undone := undo(w, w.Admin, second.ID, wire.ImportUndo{}).OK(t)
	expect.Equal(t, "the preview", preview.Edits, undone.Edits)
	expect.Equal(t, "archived, and restored", []int{undone.Archived, undone.Restored}, []int{2, 2})
	expect.Equal(t, "the board", columns(w)+" "+w.Picture(), "<backlog> <todo> <in_progress> <review> <blocked> <done> todo: Sand Paint Dry")
	sand, paint := w.Task(before[0].ID), w.Task(before[1].ID)
	expect.Equal(t, "cards", fmt.Sprint(sand.Labels, comments(w, sand.ID), comments(w, paint.ID), paint.Deps, paint.State),
		fmt.Sprint([]string{"mine", "wood"}, "<Go gently with it>", "", []string{sand.ID}, wire.StateWaiting))
	undo(w, w.Admin, second.ID, wire.ImportUndo{}).Refused(t, "already_undone")

	expect.Equal(t, "the older file", told(merge(w, older...).Edits), "")
	again := merge(w, newer...)
	expect.Equal(t, "the newer file", []int{again.Tasks, again.Updated}, []int{2, 2})
	expect.Equal(t, "listed", apptest.Join(apptest.Try(w.Imports.List(w.Ctx, w.Admin, w.Plan.ID)).OK(t).Items, func(p wire.PastImport) string {
		return fmt.Sprint(p.Undone)
	}), "false true false")
}

func TestImportsAreUndoneInTurn(t *testing.T) {
	w := apptest.New(t)
	first, second := merge(w, older...), merge(w, newer...)
	undo(w, w.Admin, second.ID, wire.ImportUndo{}).OK(t)
	expect.Equal(t, "archived", undo(w, w.Admin, first.ID, wire.ImportUndo{}).OK(t).Archived, 3)
	expect.Equal(t, "the board", w.Picture(), "")
}

func TestAnUndoRefusesWhatHasChangedSince(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(w *apptest.World, cards []wire.Task)
		kept   string
	}{
		{"the same field", func(w *apptest.World, c []wire.Task) { w.Edit(c[0].ID, `"title": "Mine"`) }, "#1: admin has since changed its title"},
		{"a new card's field", func(w *apptest.World, c []wire.Task) { w.Edit(c[4].ID, `"due": "2027-01-31"`) }, "#5: admin has since changed its due date"},
		{
			"a comment on a new card", func(w *apptest.World, c []wire.Task) { w.Comment(w.Admin, c[3].ID, "Mine") },
			"#4: admin has since commented on it #5: #4 stays, and depends on it",
		},
		{"a card that waits for a new one", func(w *apptest.World, c []wire.Task) { w.Card("Mine", apptest.After(c[4])) }, "#5: #6 stays, and depends on it"},
		{"a run", func(w *apptest.World, c []wire.Task) { w.Claim(w.Admin, `"task_id": "`+c[4].ID+`"`) }, "#5: admin has since worked on it"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := apptest.New(t)
			merge(w, older...)
			id := merge(w, newer...).ID
			c.change(w, w.Cards())
			w.Mark()
			expect.Contains(t, undo(w, w.Admin, id, wire.ImportUndo{}).Refused(t, "undo_conflict").Detail, "to undo the rest, set skip_changed")
			w.Happened("")
			kept := undo(w, w.Admin, id, wire.ImportUndo{SkipChanged: true}).OK(t).Kept
			expect.Equal(t, "kept", apptest.Join(kept, func(k wire.KeptCard) string { return fmt.Sprintf("#%d: %s", k.Number, k.Reason) }), c.kept)
			expect.Equal(t, "it is still on the board", w.Task(kept[0].TaskID).Archived, false)
		})
	}
}

func TestAnUndoMeetsLinksMadeSince(t *testing.T) {
	w := apptest.New(t)
	merge(w, header, "1,Sand,todo,,,", "2,Paint,todo,,\"1,3\",", "3,Dry,todo,,,")
	id, cards := merge(w, header, "1,Sand,todo,,,", "2,Paint,todo,,,", "3,Dry,todo,,,").ID, w.Cards()
	apptest.Done(w.Purge.Task(w.Ctx, w.Admin, cards[2].ID)).OK(t)
	w.Edit(cards[0].ID, apptest.After(cards[1]))
	expect.Contains(t, undo(w, w.Admin, id, wire.ImportUndo{}).Refused(t, "undo_conflict").Detail, "the old links do not fit")
	w.Edit(cards[0].ID, `"deps": []`)
	undo(w, w.Admin, id, wire.ImportUndo{}).OK(t)
	expect.Equal(t, "without the purged one", w.Task(cards[1].ID).Deps, []string{cards[0].ID})
}

func TestUndoingTheImportThatMadeAPlanArchivesIt(t *testing.T) {
	w := apptest.New(t)
	made := apptest.Try(bring(w, w.Admin, sheet, wire.ImportOptions{})).OK(t)
	expect.Equal(t, "archived", undo(w.On(made.Plan), w.Admin, made.ID, wire.ImportUndo{}).OK(t).PlanArchived, true)
	undo(w.On(made.Plan), w.Admin, made.ID, wire.ImportUndo{}).Refused(t, "already_undone")

	made = apptest.Try(bring(w, w.Admin, sheet, wire.ImportOptions{})).OK(t)
	undo(w, w.Admin, made.ID, wire.ImportUndo{}).Refused(t, "not_found")
	w = w.On(made.Plan)
	w.Card("Mine")
	expect.Equal(t, "archived, with someone's card in it", undo(w, w.Admin, made.ID, wire.ImportUndo{}).OK(t).PlanArchived, false)
	expect.Equal(t, "the board", w.Picture(), "todo: Mine")
}

func TestWhoMayUndoAnImport(t *testing.T) {
	w := apptest.New(t)
	importer := w.Agent("ops")
	id := apptest.Try(bring(w, importer, sheet, wire.ImportOptions{PlanID: w.Plan.ID})).OK(t).ID
	undo(w, w.Viewer(), id, wire.ImportUndo{DryRun: true}).Refused(t, "forbidden")
	undo(w, w.Agent("other"), id, wire.ImportUndo{}).Refused(t, "forbidden")
	servers := []*apptest.World{w, w.Beside()}
	results := apptest.AtOnce(4, func(i int) error { return undo(servers[i%2], importer, id, wire.ImportUndo{}).Err })
	expect.Equal(t, "four at once", results, map[string]int{"ok": 1, "already_undone": 3})
}

func TestOnlyAnAdminArchivesAPlanByAnUndo(t *testing.T) {
	w := apptest.New(t)
	ana := w.Person("ana", wire.RoleMember)
	made := apptest.Try(bring(w, ana, "ID,Title\n1,Sand\n", wire.ImportOptions{})).OK(t)
	apptest.Try(w.People.SetMember(w.Ctx, w.Admin, made.Plan.ID, ana.ID, wire.Membership{Role: wire.RoleMember})).OK(t)
	undone := undo(w.On(made.Plan), w.Again(ana).OK(t), made.ID, wire.ImportUndo{}).OK(t)
	expect.Equal(t, "the plan is archived", undone.PlanArchived, false)
	expect.Equal(t, "archived cards", undone.Archived, 1)
	expect.Contains(t, strings.Join(undone.Warnings, "\n"), "the plan stays")
}

func block(w *apptest.World, id string) {
	w.T.Helper()
	apptest.Try(w.Tasks.Block(w.Ctx, w.Admin, tasks.Ref{ID: id}, apptest.Fields[wire.Reason](w.T, `"reason": "not signed"`))).OK(w.T)
}

func TestAnUndoRestoresWhereACardStood(t *testing.T) {
	for status, prepare := range map[string]func(w *apptest.World, id string){
		"blocked": block,
		"review":  func(w *apptest.World, _ string) { w.Complete(w.Admin, w.Claim(w.Admin)) },
		"done":    func(w *apptest.World, id string) { w.Edit(id, `"status": "done"`) },
	} {
		t.Run(status, func(t *testing.T) {
			w := apptest.New(t)
			id := w.Card("Sand", `"status": "todo", "needs_review": true`).ID
			prepare(w, id)
			before := w.Task(id)
			file := strings.Replace(export(w, wire.ExportOptions{Format: "csv"}), ","+status+",", ",todo,", 1)
			moved := merge(w, file)
			expect.Equal(t, "moved", w.Picture(), "todo: Sand")
			w.Mark()
			undo(w, w.Admin, moved.ID, wire.ImportUndo{}).OK(t)
			expect.Equal(t, "the action", w.Events()[0].Action, wire.ActionUndo)
			after := w.Task(id)
			after.Version, after.UpdatedAt = before.Version, before.UpdatedAt
			expect.Equal(t, "the card", after, before)
		})
	}
}

func TestAnUndoFinishesNothingToday(t *testing.T) {
	w := apptest.New(t)
	merge(w, "ID,Title,Status", "1,Sand,done", "2,Paint,done")
	w.SQL(`UPDATE tasks SET done_at = '2020-01-01Z' WHERE number = 1`)
	finished := func() (n int) {
		for _, day := range apptest.Try(w.Charts.Read(w.Ctx, w.Admin, w.Plan.ID, 7, wire.ShareFilter{})).OK(t).Throughput {
			n += day.Done
		}
		return n
	}
	before := finished()
	undo(w, w.Admin, merge(w, "ID,Title,Status", "1,Sand,todo", "2,Paint,todo").ID, wire.ImportUndo{}).OK(t)
	expect.Equal(t, "the board", w.Picture(), "done: Sand Paint")
	expect.Equal(t, "throughput", finished(), before)
	expect.Equal(t, "with the old time", w.Count(`SELECT count(*) FROM tasks WHERE done_at = '2020-01-01Z'`), 1)
	expect.Equal(t, "with none", w.Count(`SELECT count(*) FROM tasks WHERE done_at IS NULL`), 1)
}

func TestAnUndoKeepsAReasonGivenSince(t *testing.T) {
	w := apptest.New(t)
	merge(w, "ID,Title,Status", "1,Sand,todo")
	moved := merge(w, "ID,Title,Status", "1,Sand,blocked")
	block(w, w.Cards()[0].ID)
	expect.Contains(t, undo(w, w.Admin, moved.ID, wire.ImportUndo{}).Refused(t, "undo_conflict").Detail, "admin has since blocked")
}
