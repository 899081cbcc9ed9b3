package api_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestATaskWaitsUntilItsDependenciesAreDone(t *testing.T) {
	c, plan := start(t)
	a, b := c.Task(plan.ID, "a", "todo"), c.Task(plan.ID, "b", "todo")
	child := c.Task(plan.ID, "child", "todo", a.ID, b.ID)
	state := func(want wire.State) { t.Helper(); expect.Equal(t, "state", c.Get(child.ID).State, want) }
	c.Move(a.ID, wire.Move{Status: "done"})
	state(wire.StateWaiting)
	c.Move(b.ID, wire.Move{Status: "done"})
	state(wire.StateReady)
	c.Patch(a.ID, `{"status": "in_progress"}`)
	state(wire.StateWaiting)
	webtest.OK[wire.Task](c.Do("DELETE /tasks/"+child.ID+"/deps/"+a.ID, nil))
	state(wire.StateReady)
	webtest.OK[wire.Task](c.Do("PUT /tasks/"+child.ID+"/deps/"+a.ID, nil))
	expect.Equal(t, "deps do not stop a move", c.Move(child.ID, wire.Move{Status: "in_progress"}).State, wire.StateActive)
}

func TestArchivingADependencyLeavesItsDependentWaitingAndSayingSo(t *testing.T) {
	c, plan := start(t)
	open, finished := c.Task(plan.ID, "open", "todo"), c.Task(plan.ID, "finished", "done")
	child := c.Task(plan.ID, "child", "todo", open.ID, finished.ID)
	webtest.OK[wire.Task](c.Do("DELETE /tasks/"+open.ID, nil))
	webtest.OK[wire.Task](c.Do("DELETE /tasks/"+finished.ID, nil))
	child = c.Get(child.ID)
	expect.Equal(t, "state", child.State, wire.StateWaiting)
	expect.Equal(t, "waiting_for", child.WaitingFor, []wire.Wait{{ID: open.ID, Number: 1, Archived: true}})
}

func TestACycleIsRefusedWithItsPath(t *testing.T) {
	c, plan := start(t)
	a := c.Task(plan.ID, "a", "")
	b := c.Task(plan.ID, "b", "", a.ID)
	d := c.Task(plan.ID, "d", "", b.ID)
	problem := c.Do("PATCH /tasks/"+a.ID, `{"deps": ["`+d.ID+`"]}`).Refused(422, "dependency_cycle")
	expect.Contains(t, problem.Detail, "#1 ("+a.ID+") → #3 ("+d.ID+") → #2 ("+b.ID+") → #1")
	c.Do("PATCH /tasks/"+a.ID, `{"deps": ["`+a.ID+`"]}`).Refused(422, "dependency_cycle")
}

func TestAPlanWithNoReadyColumnQueuesInItsLastBacklog(t *testing.T) {
	c, _ := start(t)
	plan := c.Plan("x", "icebox", "backlog", "doing", "blocked", "done")
	expect.Equal(t, "icebox", c.Task(plan.ID, "a", "icebox").State, wire.StateBacklog)
	queued := c.Task(plan.ID, "b", "backlog")
	expect.Equal(t, "backlog", queued.State, wire.StateReady)
	expect.Equal(t, "blocked", *c.Task(plan.ID, "c", "blocked").Blocked, wire.Block{By: "admin"})
	webtest.OK[wire.Plan](c.Do("POST /plans/"+plan.ID+"/columns", `{"name": "to do"}`))
	expect.Equal(t, "once there is a ready column", c.Get(queued.ID).State, wire.StateBacklog)
}

func TestSubtasksFormAShallowTree(t *testing.T) {
	c, plan := start(t)
	root := c.Task(plan.ID, "root", "")
	leaf := root
	for range board.MaxSubtaskDepth {
		leaf = webtest.OK[wire.Task](c.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "sub", "parent_id": "`+leaf.ID+`"}`))
	}
	c.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "sub", "parent_id": "`+leaf.ID+`"}`).Refused(422, "too_deep")
	c.Do("PATCH /tasks/"+root.ID, `{"parent_id": "`+c.Task(plan.ID, "higher", "").ID+`"}`).Refused(422, "too_deep")
	c.Do("PATCH /tasks/"+root.ID, `{"parent_id": "`+leaf.ID+`"}`).Refused(422, "parent_cycle")
	c.Do("PATCH /tasks/"+root.ID, `{"parent_id": "`+root.ID+`"}`).Refused(422, "parent_cycle")
}

func TestEditingColumnsNeitherFinishesNorUndoesAnArchivedTask(t *testing.T) {
	c, plan := start(t)
	open, finished := c.Task(plan.ID, "open", "in_progress"), c.Task(plan.ID, "finished", "done")
	waiting, ready := c.Task(plan.ID, "a", "todo", open.ID), c.Task(plan.ID, "b", "todo", finished.ID)
	webtest.OK[wire.Task](c.Do("DELETE /tasks/"+open.ID, nil))
	webtest.OK[wire.Task](c.Do("DELETE /tasks/"+finished.ID, nil))
	for _, column := range []string{"in_progress?move_to=done", "done"} {
		webtest.OK[wire.Plan](c.Do("DELETE /plans/"+plan.ID+"/columns/"+column, nil))
		expect.Equal(t, column, [2]wire.State{c.Get(waiting.ID).State, c.Get(ready.ID).State}, [2]wire.State{wire.StateWaiting, wire.StateReady})
	}
	expect.Equal(t, "once restored", webtest.OK[wire.Task](c.Do("POST /tasks/"+finished.ID+"/restore", nil)).State, wire.StateBacklog)
	checkLogFoldsToBoard(t, c, plan.ID)
}
