package api_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAListIsFilteredAndSorted(t *testing.T) {
	c, plan := start(t)
	c.Patch(c.Task(plan.ID, "b", "todo").ID, `{"priority": 2, "due": "2027-01-01", "assignee": "x"}`)
	c.Patch(c.Task(plan.ID, "C", "done").ID, `{"due": "2027-01-02", "labels": ["l"]}`)
	c.Patch(c.Task(plan.ID, "a", "backlog").ID, `{"priority": 1, "due": "2027-01-09"}`)
	for query, want := range map[string]string{
		"sort=title": "a b C", "sort=-status": "C b a", "sort=-priority": "b a C", "sort=-due&label=-": "a b", "assignee=-": "C a", "priority=1": "b a",
		"due=overdue&today=2027-01-03": "b", "due=week&today=2027-01-02": "C a", "due=today&today=2027-01-09": "a", "due=2027-01-02": "b C", "due=none": "",
	} {
		expect.Equal(t, query, titles(webtest.All[wire.Task](c, "/plans/"+plan.ID+"/tasks?limit=1&"+query)), want)
	}
	for _, query := range []string{"sort=rank", "due=soon", "due=0000-01-01", "priority=high", "today=x"} {
		c.Do("GET /plans/"+plan.ID+"/tasks?"+query, nil).Refused(422, "invalid_value")
	}
}

func TestReplayGivesEachBoardThatWasSeen(t *testing.T) {
	c, plan := start(t)
	seen := map[int64][]wire.BoardColumn{}
	look := func(wire.Task) { seen[head(c, plan.ID)] = c.Board(plan.ID).Columns }
	a := c.Task(plan.ID, "a", "todo")
	look(c.Task(plan.ID, "b", "todo", a.ID))
	look(c.Patch(a.ID, `{"title": "z", "labels": ["l"], "due": "2027-01-01"}`))
	run := webtest.OK[wire.Claimed](c.Do("POST /plans/"+plan.ID+"/claim", nil))
	look(run.Task)
	webtest.OK[wire.Run](c.Do("POST /runs/"+run.Run.ID+"/complete", nil))
	look(a)
	webtest.OK[wire.Plan](c.Do("PATCH /plans/"+plan.ID+"/columns/todo", `{"name": "next"}`))
	look(webtest.OK[wire.Task](c.Do("DELETE /tasks/"+a.ID, nil)))
	for seq, want := range seen {
		expect.Equal(t, fmt.Sprint("seq ", seq), webtest.OK[wire.Moment](c.Do(fmt.Sprint("GET /plans/", plan.ID, "/replay?seq=", seq), nil)).Columns, want)
	}
}
