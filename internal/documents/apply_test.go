package documents_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func apply(w *apptest.World, in wire.DocApply) apptest.Answer[wire.Applied] {
	return apptest.Try(w.Docs.Apply(w.Ctx, w.Admin, launch(w), in))
}

// outcome lists the cards that were created, updated, unchanged and removed.
func outcome(a wire.Applied) string {
	return fmt.Sprintf("+[%s] ~[%s] =[%s] -[%s]", apptest.Titles(a.Created), apptest.Titles(a.Updated), apptest.Titles(a.Unchanged), apptest.Titles(a.Removed))
}

func states(cards []wire.Task) string {
	return apptest.Join(cards, func(card wire.Task) string { return string(card.State) })
}

func TestADocumentBecomesAGraphOfCards(t *testing.T) {
	w := apptest.New(t)
	older := w.Card("older")
	write(w, w.Admin, "- [x] T1 a", "- [ ] T2 b @ana #x ~3 +go (depends on T1)", "- [ ] T3 c (depends on T2, #1)", "  - [ ] d")
	expect.Equal(t, "a preview", outcome(apply(w, wire.DocApply{DryRun: true}).OK(t)), "+[a b c d] ~[] =[] -[]")
	w.Happened("")

	made := apply(w, wire.DocApply{}).OK(t).Created
	w.Happened("task.created a, task.created b, task.created c, task.created d, doc.applied")
	expect.Equal(t, "states", states(made), "done ready waiting waiting")
	b, c, d := made[1], made[2], made[3]
	expect.Equal(t, "the marks", fmt.Sprintln(b.Assignee, b.Labels, b.Effort, b.Capabilities, *b.Doc), "ana [x] 3 [go] launch\n")
	expect.Equal(t, "what the parent waits for", c.Deps, []string{b.ID, older.ID, d.ID})
	expect.Equal(t, "the subtask's parent", *d.ParentID, c.ID)

	expect.Equal(t, "a second time", outcome(apply(w, wire.DocApply{}).OK(t)), "+[] ~[] =[a b c d] -[]")
	w.Happened("")

	w.Edit(b.ID, `"status": "done"`)
	lines := apptest.All(t, 1, func(p wire.Paging) (wire.List[wire.DocLine], error) {
		return w.Docs.Lines(w.Ctx, w.Admin, launch(w), p)
	})
	expect.Equal(t, "a line", lines[1], wire.DocLine{Line: 2, TaskID: b.ID, Number: 3, State: "done", Assignee: "ana"})
}

func TestADocumentAppliedTwiceAtOnceMakesEachCardOnce(t *testing.T) {
	w := apptest.New(t)
	write(w, w.Admin, "- [ ] a", "- [ ] b")
	servers := []*apptest.World{w, w.Beside()}
	expect.Equal(t, "results", apptest.AtOnce(4, func(i int) error { return apply(servers[i%2], wire.DocApply{}).Err }), map[string]int{"ok": 4})
	w.Happened("task.created a, task.created b, doc.applied")
}

func TestALaterRevisionUpdatesAndAddsAndSparesWhatHasStarted(t *testing.T) {
	w := apptest.New(t)
	write(w, w.Admin, "- [ ] T1 started", "- [ ] T2 edited #a #b", "- [ ] T3 gone", "- [ ] T4 ticked", "- [ ] T5 shelved", "- [ ] T6 next (depends on T4)")
	made := apply(w, wire.DocApply{}).OK(t).Created
	edited, gone, shelved, next := made[1].ID, made[2].ID, made[4].ID, made[5].ID
	apptest.Try(w.Runs.Fail(w.Ctx, w.Admin, w.Claim(w.Admin).Run.ID, wire.Failure{Outcome: wire.Cancelled})).OK(t)
	started := w.Task(made[0].ID)
	w.Edit(edited, `"assignee": "ana", "labels": ["a", "b", "mine"], "metadata": {"n": 9007199254740993}`)
	apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, tasks.Ref{ID: shelved})).OK(t)

	write(w, w.Admin, "- [ ] T9 new", "- [x] T1 renamed", "- [ ] T2 revised #b #c ~2", "- [x] T4 ticked", "- [ ] T5 shelved", "- [ ] T6 next (depends on T4)")
	applied := apply(w, wire.DocApply{}).OK(t)
	expect.Equal(t, "applied", outcome(applied), "+[new] ~[revised ticked] =[started shelved next] -[gone]")
	expect.Contains(t, strings.Join(applied.Warnings, "\n"), `line 2: #1 "started" has started`)
	expect.Equal(t, "what had started", w.Task(started.ID), started)
	both := w.Task(edited)
	expect.Equal(t, "both edits", fmt.Sprintln(both.Assignee, both.Labels, both.Effort, string(both.Metadata)), `ana [b mine c] 2 {"n":9007199254740993}`+"\n")
	expect.Equal(t, "the old title", string(applied.Changes[edited]["title"]), `"edited"`)
	expect.Equal(t, "what the tick freed", w.Task(next).State, wire.StateReady)
	expect.Equal(t, "archived unasked", w.Task(gone).Archived, false)

	apply(w, wire.DocApply{Archive: true}).OK(t)
	expect.Equal(t, "archived when asked", w.Task(gone).Archived, true)
	expect.Equal(t, "removed afterwards", len(apply(w, wire.DocApply{}).OK(t).Removed), 0)
}

func TestARevisionMayTurnItsGraphAroundButNotCloseALoop(t *testing.T) {
	w := apptest.New(t)
	write(w, w.Admin, "- [ ] T1 a", "- [ ] T2 b (depends on T1)", "- [ ] c", "  - [ ] e")
	apply(w, wire.DocApply{}).OK(t)
	write(w, w.Admin, "- [ ] T1 a (depends on T2)", "- [ ] T2 b", "- [ ] e", "  - [ ] c")
	turned := apply(w, wire.DocApply{}).OK(t).Updated
	expect.Equal(t, "states", states(turned), "waiting ready waiting ready")

	w.Card("fifth", apptest.After(turned[0]))
	for text, code := range map[string]string{
		"- [ ] new\n- [ ] T1 a (depends on T2)\n- [ ] T2 b (depends on #5)": "dependency_cycle",
		"- [ ] b (depends on #2)":  "dependency_cycle",
		"- [ ] b (depends on #99)": "unknown_task",
	} {
		write(w, w.Admin, text)
		apply(w, wire.DocApply{}).Refused(t, code)
		w.Happened("")
	}
}
