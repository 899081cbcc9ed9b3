package api_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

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
