package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func layout(plan wire.Plan) string {
	var parts []string
	for _, column := range plan.Columns {
		parts = append(parts, fmt.Sprintf("%s=%s", column.Name, column.Kind))
	}
	return strings.Join(parts, " ")
}

func TestAPlanHasDefaultTemplateOrOwnColumns(t *testing.T) {
	c, plan := start(t)
	expect.Equal(t, "default", layout(plan), "backlog=backlog todo=ready in_progress=active done=done")
	expect.Equal(t, "seq and epoch", [2]int64{plan.Seq, int64(plan.Epoch)}, [2]int64{1, 1})

	res := c.Do("POST /plans", `{"name": "release", "template": "agents"}`)
	expect.Equal(t, "status", res.Status, http.StatusCreated)
	expect.Equal(t, "agents", layout(webtest.OK[wire.Plan](res)),
		"backlog=backlog todo=ready in_progress=active review=review blocked=blocked done=done")

	own := webtest.OK[wire.Plan](c.Do("POST /plans", `{"name": "x", "columns": ["Icebox", {"name": "Oven", "kind": "review", "wip_limit": 2}, "Shipped"]}`))
	expect.Equal(t, "own", layout(own), "Icebox=backlog Oven=review Shipped=done")
	expect.Equal(t, "wip_limit", own.Columns[1].WIPLimit, 2)
	expect.Equal(t, "read back", webtest.OK[wire.Plan](c.Do("GET /plans/"+own.ID, nil)), own)
}

func TestARenamedColumnKeepsItsIDAndItsTasks(t *testing.T) {
	c, plan := start(t)
	task := c.Task(plan.ID, "a", "todo")
	renamed := webtest.OK[wire.Plan](c.Do("PATCH /plans/"+plan.ID+"/columns/todo", `{"name": "Up next"}`))
	expect.Equal(t, "column", renamed.Columns[1], wire.Column{ID: plan.Columns[1].ID, Name: "Up next", Kind: wire.KindReady})
	expect.Equal(t, "status", c.Get(task.ID).Status, "Up next")
	events := c.Events(plan.ID)[2:]
	expect.Equal(t, "events", [2]wire.EventType{events[0].Type, events[1].Type}, [2]wire.EventType{wire.PlanUpdated, wire.TaskUpdated})
}

func TestColumnsCanBeAddedAndReordered(t *testing.T) {
	c, plan := start(t)
	columns := "/plans/" + plan.ID + "/columns"
	webtest.OK[wire.Plan](c.Do("POST "+columns, `{"name": "QA", "before": "done"}`))
	moved := webtest.OK[wire.Plan](c.Do("PATCH "+columns+"/backlog", `{"after": "todo", "wip_limit": 3}`))
	expect.Equal(t, "layout", layout(moved), "todo=ready backlog=backlog in_progress=active QA=review done=done")
	expect.Equal(t, "field", c.Do("POST "+columns, `{"name": "In Progress"}`).Refused(422, "duplicate_column").Field, "name")
	c.Do("PATCH "+columns+"/nowhere", `{}`).Refused(404, "not_found")
}

func TestRemovingAColumnAsksWhereItsTasksGo(t *testing.T) {
	c, plan := start(t)
	c.Task(plan.ID, "a", "todo")
	c.Task(plan.ID, "b", "todo")
	c.Task(plan.ID, "c", "done")
	remove := "DELETE /plans/" + plan.ID + "/columns/"
	expect.Contains(t, c.Do(remove+"todo", nil).Refused(409, "column_not_empty").Detail, "move_to", "backlog, in_progress, done")
	c.Do(remove+"todo?move_to=todo", nil).Refused(422, "unknown_column")

	after := webtest.OK[wire.Plan](c.Do(remove+"todo?move_to=done", nil))
	expect.Equal(t, "board", c.Picture(plan.ID), "done: c a b")
	expect.Equal(t, "done", after.Done, 3)
	webtest.OK[wire.Plan](c.Do(remove+"backlog", nil))
	webtest.OK[wire.Plan](c.Do(remove+"in_progress", nil))
	c.Do(remove+"done", nil).Refused(422, "required")
}

func TestPatchReplacesColumnsMatchingByIDOrName(t *testing.T) {
	c, plan := start(t)
	c.Task(plan.ID, "a", "backlog")
	c.Task(plan.ID, "b", "todo")
	// Two columns swap names, which only their ids can express.
	body := fmt.Sprintf(`{"columns": ["done", {"id": %q, "name": "todo"}, {"id": %q, "name": "backlog"}]}`, plan.Columns[0].ID, plan.Columns[1].ID)
	after := webtest.OK[wire.Plan](c.Do("PATCH /plans/"+plan.ID, body))
	expect.Equal(t, "kept by name", after.Columns[0], plan.Columns[3])
	expect.Equal(t, "board", c.Picture(plan.ID), "todo: a | backlog: b")
}

func TestChangingAColumnsKindReleasesDependents(t *testing.T) {
	c, plan := start(t)
	first := c.Task(plan.ID, "first", "in_progress")
	second := c.Task(plan.ID, "second", "todo", first.ID)
	webtest.OK[wire.Plan](c.Do("PATCH /plans/"+plan.ID+"/columns/in_progress", `{"kind": "done"}`))
	expect.Equal(t, "state", c.Get(second.ID).State, wire.StateReady)
}

func TestAnArchivedPlanIsReadOnlyUntilRestored(t *testing.T) {
	c, plan := start(t)
	task := c.Task(plan.ID, "a", "")
	expect.Equal(t, "archived", webtest.OK[wire.Plan](c.Do("DELETE /plans/"+plan.ID, nil)).Archived, true)
	expect.Equal(t, "list", string(c.Do("GET /plans", nil).Body), "{\"items\":[]}\n")
	expect.Equal(t, "archived list", len(webtest.All[wire.Plan](c, "/plans?archived=true")), 1)
	c.Do("PATCH /tasks/"+task.ID, `{"title": "b"}`).Refused(409, "plan_archived")
	webtest.OK[wire.Plan](c.Do("POST /plans/"+plan.ID+"/restore", nil))
	expect.Equal(t, "title", c.Patch(task.ID, `{"title": "b"}`).Title, "b")
}

func TestListsArePagedWithoutGapsOrRepeats(t *testing.T) {
	c, plan := start(t)
	for _, title := range []string{"a", "b", "c", "d", "e"} {
		c.Task(plan.ID, title, "todo")
	}
	c.Move(c.Task(plan.ID, "f", "todo").ID, wire.Move{Before: c.Board(plan.ID).Columns[1].Tasks[0].ID})
	tasks := "/plans/" + plan.ID + "/tasks?limit=2"
	expect.Equal(t, "by number", titles(webtest.All[wire.Task](c, tasks)), "a b c d e f")
	expect.Equal(t, "by rank", titles(webtest.All[wire.Task](c, tasks+"&status=todo")), "f a b c d e")

	column := webtest.OK[wire.Board](c.Do("GET /plans/"+plan.ID+"/board?limit=4", nil)).Columns[1]
	rest := webtest.OK[wire.List[wire.Task]](c.Do("GET "+tasks+"&status=todo&cursor="+column.Next, nil))
	expect.Equal(t, "count", column.Count, 6)
	expect.Equal(t, "board, then the rest", titles(column.Tasks)+" / "+titles(rest.Items)+rest.Next, "f a b c / d e")

	c.Plan("second")
	c.Plan("third")
	expect.Equal(t, "plans", len(webtest.All[wire.Plan](c, "/plans?limit=2")), 3)
	boards := webtest.All[wire.Board](c, "/boards?limit=1")
	expect.Equal(t, "boards", len(boards), 3)
	expect.Equal(t, "first board", titles(boards[0].Columns[1].Tasks), "f")
}
