package api_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestANewTaskHasTheContractsDefaults(t *testing.T) {
	c, plan := start(t)
	res := c.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "deploy"}`)
	expect.Contains(t, string(res.Body), `"number":1,"version":1`, `"status":"backlog"`, `"state":"backlog"`, `"deps":[]`, `"parent_id":null`,
		`"labels":[]`, `"due":null`, `"priority":0,"effort":1,"capabilities":[],"metadata":{},"blocked":null`, `"archived":false`,
		`"workspace":"scratch","paths":[],"check":"","needs_review":false,"max_retries":3`, `Z"}`)
	expect.Equal(t, "status", res.Status, 201)
	expect.Equal(t, "ETag", res.Header.Get("ETag"), `"1"`)
	expect.Equal(t, "read back", string(c.Do("GET /tasks/"+webtest.OK[wire.Task](res).ID, nil).Body), string(res.Body))
}

func TestTextAndMetadataComeBackAsGiven(t *testing.T) {
	c, plan := start(t)
	title := "  two\r\nlines '); DROP TABLE tasks; -- <b> :name $1 \\ 日本語 🎉 "
	labels := []string{`a,b`, `"q"`, `{}`, `NULL`, `\`}
	metadata := `{"big":9007199254740993,"huge":1e100000,"nul":"\u0000","half":"\ud800","z":{"b":1.10,"a":[null]}}`
	made := webtest.OK[wire.Task](c.Do("POST /plans/"+plan.ID+"/tasks", wire.TaskFields{
		Title: wire.Set(title), Labels: wire.Set(labels), Metadata: wire.Set(json.RawMessage(metadata)), Due: wire.Set("0001-01-01"),
	}))
	c.Move(made.ID, wire.Move{Status: "done"})
	webtest.OK[wire.Plan](c.Do("PATCH /plans/"+plan.ID+"/columns/done", `{"name": "shipped"}`))
	task := c.Get(made.ID)
	expect.Equal(t, "title", task.Title, title)
	expect.Equal(t, "labels", task.Labels, labels)
	expect.Equal(t, "due", *task.Due, "0001-01-01")
	expect.Equal(t, "metadata", string(task.Metadata), metadata)
	expect.Equal(t, "metadata in the log", string(c.Events(plan.ID)[1].Set["metadata"]), metadata)
}

func TestPatchKeepsAbsentFieldsAndClearsNullOnes(t *testing.T) {
	c, plan := start(t)
	parent := c.Task(plan.ID, "parent", "")
	id := c.Task(plan.ID, "a", "").ID
	c.Patch(id, `{"assignee": "ops", "due": "2027-01-31", "labels": ["x"], "effort": 2.5, "priority": -3, "metadata": {"a": 1}, "parent_id": "`+parent.ID+`"}`)
	task := c.Patch(id, `{"due": null, "labels": null, "effort": null, "parent_id": null, "metadata": {"b": 2}}`)
	expect.Equal(t, "fields", fmt.Sprintf("%v %v %v %v %v %v %s", task.Assignee, task.Priority, task.Due, task.Labels, task.Effort, task.ParentID, task.Metadata),
		`ops -3 <nil> [] 1 <nil> {"b":2}`)

	seq := head(c, plan.ID)
	expect.Equal(t, "after a patch that changes nothing", c.Patch(id, `{"assignee": "ops", "status": "backlog"}`), task)
	expect.Equal(t, "seq", head(c, plan.ID), seq)
}

func TestStatusIgnoresCaseAndSeparators(t *testing.T) {
	c, plan := start(t)
	for _, status := range []string{"In Progress", "in-progress", "IN_PROGRESS"} {
		expect.Equal(t, status, c.Task(plan.ID, "a", status).Status, "in_progress")
	}
	problem := c.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "a", "status": "nope"}`).Refused(422, "unknown_column")
	expect.Contains(t, problem.Detail, "status", "backlog, todo, in_progress, done")
}

func TestIfMatchGuardsEveryTaskWrite(t *testing.T) {
	c, plan := start(t)
	id := c.Task(plan.ID, "a", "").ID
	c.Patch(id, `{"title": "b"}`)
	for route, body := range map[string]string{
		"PATCH /tasks/%s": `{"title": "c"}`, "DELETE /tasks/%s": "", "POST /tasks/%s/restore": "",
		"POST /tasks/%s/move": `{"status": "done"}`, "POST /tasks/%s/comments": `{"body": "x"}`,
	} {
		c.Do(fmt.Sprintf(route, id), body, "If-Match", `"1"`).Refused(412, "stale_version")
	}
	for i, tag := range []string{`"2"`, `W/"3"`, `"1", "4"`, `*`} {
		res := c.Do("PATCH /tasks/"+id, fmt.Sprintf(`{"priority": %d}`, i+1), "If-Match", tag)
		expect.Equal(t, "ETag after "+tag, res.Header.Get("ETag"), fmt.Sprintf(`"%d"`, i+3))
	}
}

func TestWasGuardsOnlyTheFieldsThatAnEditTouches(t *testing.T) {
	c, plan := start(t)
	id := c.Task(plan.ID, "a", "").ID
	c.Patch(id, `{"assignee": "agent", "status": "todo"}`)
	expect.Equal(t, "other field", c.Patch(id, `{"title": "b", "was": {"title": "a"}}`).Assignee, "agent")
	expect.Equal(t, "same value", c.Patch(id, `{"title": "b", "was": {"title": "a"}}`).Title, "b")
	expect.Equal(t, "field", c.Do("PATCH /tasks/"+id, `{"title": "c", "was": {"title": "a"}}`).Refused(409, "edit_conflict").Field, "title")
	expect.Equal(t, "field", c.Do("PATCH /tasks/"+id, `{"status": "done", "was": {"status": "backlog"}}`).Refused(409, "edit_conflict").Field, "status")
}

func TestAMoveNamesANeighbour(t *testing.T) {
	c, plan := start(t)
	a, b, d := c.Task(plan.ID, "a", "todo"), c.Task(plan.ID, "b", "todo"), c.Task(plan.ID, "d", "")
	for _, step := range []struct {
		task wire.Task
		to   wire.Move
		want string
	}{
		{d, wire.Move{Status: "todo", After: a.ID}, "todo: a d b"},
		{b, wire.Move{Status: "todo", Before: a.ID}, "todo: b a d"},
		{b, wire.Move{Status: "todo"}, "todo: a d b"},
		{a, wire.Move{Status: "done"}, "todo: d b | done: a"},
		{d, wire.Move{Before: a.ID}, "todo: b | done: d a"},
	} {
		c.Move(step.task.ID, step.to)
		expect.Equal(t, fmt.Sprintf("%+v", step.to), c.Picture(plan.ID), step.want)
	}
	c.Do("POST /tasks/"+b.ID+"/move", wire.Move{Status: "todo", After: a.ID}).Refused(409, "neighbour_moved")
	before := c.Get(a.ID)
	expect.Equal(t, "a move to where it is", c.Move(a.ID, wire.Move{After: d.ID}), before)
}

func TestAnyNumberOfDropsIntoOneGapKeepTheirOrder(t *testing.T) {
	c, plan := start(t)
	const drops = 500
	batch := wire.Batch{Tasks: slices.Repeat([]wire.BatchTask{{TaskFields: wire.TaskFields{Title: wire.Set("x")}}}, drops)}
	loose := webtest.OK[wire.List[wire.Task]](c.Do("POST /plans/"+plan.ID+"/tasks/batch", batch)).Items
	top, bottom := c.Task(plan.ID, "top", "todo"), c.Task(plan.ID, "bottom", "todo")
	want := []string{top.ID, bottom.ID}
	for _, task := range loose {
		c.Move(task.ID, wire.Move{After: top.ID})
		want = slices.Insert(want, 1, task.ID)
	}
	var got []string
	for _, task := range c.Board(plan.ID).Columns[1].Tasks {
		if got = append(got, task.ID); len(task.Rank) > board.MaxRankBytes {
			t.Fatalf("rank %q was not respaced", task.Rank)
		}
	}
	expect.Equal(t, "order", got, want)
	checkLogFoldsToBoard(t, c, plan.ID)
}

func TestARestoredTaskReturnsToItsPlace(t *testing.T) {
	c, plan := start(t)
	c.Task(plan.ID, "a", "")
	b := c.Task(plan.ID, "b", "")
	webtest.OK[wire.Task](c.Do("DELETE /tasks/"+b.ID, nil))
	c.Do("PATCH /tasks/"+b.ID, `{"title": "x"}`).Refused(409, "task_archived")
	c.Task(plan.ID, "c", "") // takes b's rank
	c.Task(plan.ID, "d", "")
	webtest.OK[wire.Task](c.Do("POST /tasks/"+b.ID+"/restore", nil))
	expect.Equal(t, "board", c.Picture(plan.ID), "backlog: a c b d")
	checkLogFoldsToBoard(t, c, plan.ID)
}

func TestTasksCanBeFiltered(t *testing.T) {
	c, plan := start(t)
	a := c.Patch(c.Task(plan.ID, "a", "todo").ID, `{"assignee": "ops", "labels": ["bug"], "description": "100% Größe"}`)
	c.Patch(c.Task(plan.ID, "b", "todo", a.ID).ID, `{"parent_id": "`+a.ID+`"}`)
	webtest.OK[wire.Task](c.Do("DELETE /tasks/"+c.Task(plan.ID, "c", "done").ID, nil))
	for query, want := range map[string]string{
		"": "a b", "status=TODO": "a b", "state=waiting": "b", "assignee=ops": "a", "label=bug": "a", "parent_id=" + a.ID: "b",
		"archived=true": "c", "archived=any": "a b c", "q=%25": "a", "q=_": "", "q=%232": "b", "q=" + url.QueryEscape("GRÖ"): "a",
	} {
		expect.Equal(t, query, titles(webtest.All[wire.Task](c, "/plans/"+plan.ID+"/tasks?"+query)), want)
	}
}

func TestCommentsAreListedInOrderAndLogged(t *testing.T) {
	c, plan := start(t)
	task := c.Task(plan.ID, "a", "")
	ops, token := c.NewToken(wire.NewToken{Name: "ops"})
	var made []wire.Comment
	for _, body := range []string{"one", "two", "three"} {
		made = append(made, webtest.OK[wire.Comment](ops.Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: body})))
	}
	expect.Equal(t, "comments", webtest.All[wire.Comment](c, "/tasks/"+task.ID+"/comments?limit=2"), made)
	expect.Equal(t, "author", made[0].Author+made[0].AuthorID, "ops"+token.ID)
	history := webtest.All[wire.Event](c, "/tasks/"+task.ID+"/events?limit=3")
	expect.Equal(t, "history", [2]wire.EventType{history[0].Type, history[3].Type}, [2]wire.EventType{wire.CommentAdded, wire.TaskCreated})
	expect.Contains(t, string(history[0].Data), `"body":"three"`)
}

func TestABatchIsAllOrNothing(t *testing.T) {
	c, plan := start(t)
	route := "POST /plans/" + plan.ID + "/tasks/batch"
	problem := c.Do(route, `{"tasks": [{"title": "a"}, {"title": "b", "deps": ["nope"]}]}`).Refused(422, "unknown_task")
	expect.Equal(t, "field", problem.Field, "tasks[1].deps")
	problem = c.Do(route, `{"tasks": [{"key": "a", "title": "a", "deps": ["b"]}, {"key": "b", "title": "b", "deps": ["a"]}]}`).Refused(422, "dependency_cycle")
	expect.Contains(t, problem.Detail, `"a" → "b" → "a"`)
	expect.Equal(t, "seq", head(c, plan.ID), 1)

	made := webtest.OK[wire.List[wire.Task]](c.Do(route, `{"tasks": [
		{"title": "ship", "status": "todo", "deps": ["build", "plan"], "parent_id": "plan"},
		{"key": "build", "title": "build", "status": "todo", "deps": ["plan"]},
		{"key": "plan", "title": "plan", "status": "done"}]}`)).Items
	expect.Equal(t, "order", titles(made), "ship build plan")
	expect.Equal(t, "deps", made[0].Deps, []string{made[1].ID, made[2].ID})
	expect.Equal(t, "states", fmt.Sprint(made[0].State, " ", made[1].State, " ", made[2].Number), "waiting ready 3")
}

func TestAFullBatchCanBeOneLongChain(t *testing.T) {
	c, plan := start(t)
	chain := []string{`{"key": "0", "title": "t", "status": "todo"}`}
	for i := 1; i < board.MaxBatch; i++ {
		chain = append(chain, fmt.Sprintf(`{"key": "%d", "title": "t", "status": "todo", "deps": ["%d"]}`, i, i-1))
	}
	made := webtest.OK[wire.List[wire.Task]](c.Do("POST /plans/"+plan.ID+"/tasks/batch", `{"tasks": [`+strings.Join(chain, ",")+`]}`)).Items
	c.Do("PUT /tasks/"+made[0].ID+"/deps/"+made[len(made)-1].ID, nil).Refused(422, "dependency_cycle")
	webtest.OK[wire.Plan](c.Do("DELETE /plans/"+plan.ID+"/columns/todo?move_to=done", nil))
	checkLogFoldsToBoard(t, c, plan.ID)
}
