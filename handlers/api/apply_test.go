package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func outcome(a wire.Applied) string {
	return fmt.Sprintf("+[%s] ~[%s] =[%s] -[%s]", titles(a.Created), titles(a.Updated), titles(a.Unchanged), titles(a.Removed))
}

func states(tasks []wire.Task) (words []wire.State) {
	for _, task := range tasks {
		words = append(words, task.State)
	}
	return words
}

func TestADocumentBecomesAGraphOfCards(t *testing.T) {
	d := newDesk(t)
	older := d.Task(d.plan.ID, "older", "todo")
	d.write("- [x] T1 a", "- [ ] T2 b @ana #x ~3 +go (depends on T1)", "- [ ] T3 c (depends on T2, #1)", "  - [ ] d")
	seq := head(d.Client, d.plan.ID)
	expect.Equal(t, "preview", outcome(d.apply(`{"dry_run": true}`)), "+[a b c d] ~[] =[] -[]")
	expect.Equal(t, "seq", head(d.Client, d.plan.ID), seq)

	made := d.apply(`{}`).Created
	expect.Equal(t, "states", states(made), []wire.State{"done", "ready", "waiting", "waiting"})
	expect.Equal(t, "fields", fmt.Sprintln(made[1].Assignee, made[1].Labels, made[1].Effort, made[1].Capabilities, *made[1].Doc), "ana [x] 3 [go] launch\n")
	expect.Equal(t, "the parent waits", made[2].Deps, []string{made[1].ID, older.ID, made[3].ID})
	expect.Equal(t, "the subtask", *made[3].ParentID, made[2].ID)

	seq = head(d.Client, d.plan.ID)
	expect.Equal(t, "again", outcome(d.apply(`{}`)), "+[] ~[] =[a b c d] -[]")
	expect.Equal(t, "seq", head(d.Client, d.plan.ID), seq)
	d.Move(made[1].ID, wire.Move{Status: "done"})
	expect.Equal(t, "a line", webtest.All[wire.DocLine](d.Client, d.path+"/lines?limit=1")[1], wire.DocLine{Line: 2, TaskID: made[1].ID, Number: 3, State: "done", Assignee: "ana"})
}

func TestALaterRevisionUpdatesAndAddsAndSparesWhatHasStarted(t *testing.T) {
	d := newDesk(t)
	d.write("- [ ] T1 started", "- [ ] T2 edited #a #b", "- [ ] T3 gone", "- [ ] T4 ticked", "- [ ] T5 shelved", "- [ ] T6 next (depends on T4)")
	made := d.apply(`{}`).Created
	run := webtest.OK[wire.Claimed](d.agent.Do("POST /plans/"+d.plan.ID+"/claim", nil)).Run
	webtest.OK[wire.Run](d.agent.Do("POST /runs/"+run.ID+"/fail", `{"outcome": "cancelled"}`))
	started := d.Get(made[0].ID)
	d.Patch(made[1].ID, `{"assignee": "ana", "labels": ["a", "b", "mine"], "metadata": {"n": 9007199254740993}}`)
	webtest.OK[wire.Task](d.Do("DELETE /tasks/"+made[4].ID, nil))

	d.write("- [ ] T9 new", "- [x] T1 renamed", "- [ ] T2 revised #b #c ~2", "- [x] T4 ticked", "- [ ] T5 shelved", "- [ ] T6 next (depends on T4)")
	applied := d.apply(`{}`)
	expect.Equal(t, "applied", outcome(applied), "+[new] ~[revised ticked] =[started shelved next] -[gone]")
	expect.Contains(t, strings.Join(applied.Warnings, "\n"), `line 2: #1 "started" has started`)
	expect.Equal(t, "what had started", d.Get(started.ID), started)
	edited := d.Get(made[1].ID)
	expect.Equal(t, "both edits", fmt.Sprintln(edited.Assignee, edited.Labels, edited.Effort, string(edited.Metadata)), `ana [b mine c] 2 {"n":9007199254740993}`+"\n")
	expect.Equal(t, "the old title", string(applied.Changes[edited.ID]["title"]), `"edited"`)
	expect.Equal(t, "freed by the tick", d.Get(made[5].ID).State, wire.StateReady)
	expect.Equal(t, "unasked", d.Get(made[2].ID).Archived, false)
	d.apply(`{"archive": true}`)
	expect.Equal(t, "asked", d.Get(made[2].ID).Archived, true)
	expect.Equal(t, "afterwards", len(d.apply(`{}`).Removed), 0)
}

func TestARevisionMayTurnItsGraphAroundButNotCloseALoop(t *testing.T) {
	d := newDesk(t)
	d.write("- [ ] T1 a", "- [ ] T2 b (depends on T1)", "- [ ] c", "  - [ ] e")
	d.apply(`{}`)
	d.write("- [ ] T1 a (depends on T2)", "- [ ] T2 b", "- [ ] e", "  - [ ] c")
	turned := d.apply(`{}`).Updated
	expect.Equal(t, "states", states(turned), []wire.State{"waiting", "ready", "waiting", "ready"})

	outsider := d.Task(d.plan.ID, "outsider", "todo", turned[0].ID)
	d.write("- [ ] new", "- [ ] T1 a (depends on T2)", fmt.Sprintf("- [ ] T2 b (depends on #%d)", outsider.Number))
	seq := head(d.Client, d.plan.ID)
	d.Do("POST "+d.path+"/apply", nil).Refused(422, "dependency_cycle")
	d.write("- [ ] b (depends on #2)")
	d.Do("POST "+d.path+"/apply", nil).Refused(422, "dependency_cycle")
	d.write("- [ ] b (depends on #99)")
	expect.Contains(t, d.Do("POST "+d.path+"/apply", nil).Refused(422, "unknown_task").Detail, "line 1", "#99")
	expect.Equal(t, "events besides the two writes", head(d.Client, d.plan.ID), seq+2)
}

func TestAPlanningTaskBecomesTheWorkOnceItsPlanIsApproved(t *testing.T) {
	d := newDesk(t)
	goal := webtest.OK[wire.Task](d.Do("POST /plans/"+d.plan.ID+"/tasks", `{"title": "goal", "status": "todo", "planning": true, "workspace": "dir:/src"}`))
	d.agent.Do("PATCH /tasks/"+goal.ID, `{"planning": false}`).Refused(403, "forbidden")
	own := "/plans/" + d.plan.ID + "/session-plan"
	propose := func(text string) (wire.Claimed, wire.DocInfo) {
		claimed := webtest.OK[wire.Claimed](d.agent.Do("POST /plans/"+d.plan.ID+"/claim", nil))
		worker := d.As(claimed.Token)
		worker.Do("POST /plans/"+d.plan.ID+"/tasks", `{"title": "unreviewed"}`).Refused(403, "forbidden")
		d.Do("PATCH /tasks/"+goal.ID, `{"planning": false}`).Refused(409, "already_claimed")
		worker.Do("POST /runs/"+claimed.Run.ID+"/complete", nil).Refused(409, "no_plan")
		webtest.OK[wire.Doc](worker.Do("PUT "+own, wire.SessionPlanWrite{Content: text}))
		doc := webtest.OK[wire.DocInfo](worker.Do("POST "+own+"/request-review", nil))
		webtest.OK[wire.Run](worker.Do("POST /runs/"+claimed.Run.ID+"/complete", nil))
		expect.Equal(t, "state", d.Get(goal.ID).State, wire.StateReview)
		return claimed, doc
	}
	claimed, first := propose("- [ ] all at once")
	expect.Contains(t, claimed.Context.Text, "This is a planning task")
	d.Do("POST /tasks/"+goal.ID+"/approve", nil).Refused(409, "planning_task")
	webtest.OK[wire.DocInfo](d.Do("POST /plans/"+d.plan.ID+"/docs/"+first.Name+"/request-changes", `{"comment": "in two steps"}`))

	claimed, second := propose("# Launch\n1. a\n2. b (depends on 1)")
	expect.Contains(t, claimed.Context.Text, "- [ ] all at once", "in two steps")
	approved := webtest.OK[wire.ApprovedDoc](d.Do("POST /plans/"+d.plan.ID+"/docs/"+second.Name+"/approve", `{"revision": 1}`))
	expect.Equal(t, "applied", outcome(approved.Applied), "+[a b] ~[goal] =[] -[]")
	expect.Equal(t, "a part", fmt.Sprint(*approved.Created[1].ParentID, approved.Created[1].Workspace), goal.ID+"dir:/src")
	expect.Equal(t, "again", outcome(d.apply(`{}`)), "+[] ~[] =[a b] -[]")
	for _, want := range []string{"a", "b", "goal"} {
		next := webtest.OK[wire.Claimed](d.agent.Do("POST /plans/"+d.plan.ID+"/claim", nil))
		expect.Equal(t, "next", fmt.Sprint(next.Task.Title, next.Task.Planning, next.Context.Doc.Name), fmt.Sprint(want, false, "launch"))
		webtest.OK[wire.Run](d.agent.Do("POST /runs/"+next.Run.ID+"/complete", nil))
	}
	expect.Equal(t, "in the end", d.Get(goal.ID).State, wire.StateDone)
}
