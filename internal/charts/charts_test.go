package charts_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func same(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func timings(items []wire.TimedTask) string {
	var all []string
	for _, item := range items {
		all = append(all, fmt.Sprintf("%s %dh", item.Title, item.Seconds/3600))
	}
	return strings.Join(all, ", ")
}

// The history, with days counted from four days ago. The charts are of days 1 to 4.
//
//	    day 0         day 1          day 2         day 3             day 4
//	a   made, 12h on  12h done                     archived                     took 24 h
//	b   made          6h on          6h done       0h on, 18h done              took 60 h
//	c   made                         0h on         0h review
//	d   made                         archived
//	e                 made done                                                 not finished here
//	f                 made                         done, unstarted              no cycle time
//	g                                made, 1h on, 3h done                       took 2 h
//	h                 made, 2h on                  blocked
func TestChartsOfAHistoryWorkedOutByHand(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	c, plan := s.Admin, s.Admin.Plan("p", "todo", "doing", "review", "blocked", "done")
	origin := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -4)
	ids, times := map[string]string{}, []time.Time{origin}
	for _, step := range []struct {
		day, hour int
		task, to  string
	}{
		{0, 0, "a", "todo"}, {0, 0, "b", "todo"}, {0, 0, "c", "todo"}, {0, 0, "d", "todo"}, {0, 12, "a", "doing"},
		{1, 0, "e", "done"}, {1, 0, "f", "todo"}, {1, 0, "h", "todo"}, {1, 2, "h", "doing"}, {1, 6, "b", "doing"}, {1, 12, "a", "done"},
		{2, 0, "c", "doing"}, {2, 0, "d", ""}, {2, 0, "g", "todo"}, {2, 1, "g", "doing"}, {2, 3, "g", "done"}, {2, 6, "b", "done"},
		{3, 0, "a", ""}, {3, 0, "b", "doing"}, {3, 0, "c", "review"}, {3, 0, "f", "done"}, {3, 0, "h", "blocked"}, {3, 18, "b", "done"},
	} {
		switch id := ids[step.task]; {
		case id == "": // with metadata that looks like a state, and that Postgres cannot look into
			ids[step.task] = webtest.OK[wire.Task](c.Do("POST /plans/"+plan.ID+"/tasks",
				fmt.Sprintf(`{"title": %q, "status": %q, "metadata": {"state": "done\u0000"}}`, step.task, step.to))).ID
		case step.to == "":
			c.Do("DELETE /tasks/"+id, nil)
		default:
			c.Move(id, wire.Move{Status: step.to})
		}
		times = append(times, origin.Add(time.Duration(24*step.day+step.hour)*time.Hour))
	}
	same(t, "events", len(c.Events(plan.ID)), fmt.Sprint(len(times)))
	var stamps []string
	for _, at := range times {
		stamps = append(stamps, at.Format(time.RFC3339))
	}
	s.SQL(`UPDATE events SET body = regexp_replace(body::text, '"at":"[^"]*"', '"at":"' || ($1::text[])[seq] || '"')::json`, stamps)

	// One more day if midnight has passed meanwhile.
	read := func() wire.Charts {
		return webtest.OK[wire.Charts](c.Do(fmt.Sprintf("GET /plans/%s/charts?days=%d", plan.ID, time.Since(origin)/(24*time.Hour)), nil))
	}
	charts := read()
	var flow []wire.Stages
	var finished []int
	for i := range 4 {
		flow, finished = append(flow, charts.Flow[i].Stages), append(finished, charts.Throughput[i].Done)
	}
	same(t, "the first day", charts.Flow[0].Date, origin.AddDate(0, 0, 1).Format(time.DateOnly))
	same(t, "backlog, ready, active, review, blocked, done", flow, "[{0 3 2 0 0 2} {0 1 2 0 0 4} {0 0 0 1 1 5} {0 0 0 1 1 5}]")
	same(t, "throughput", finished, "[1 1 2 0]")
	same(t, "cycle times", timings(charts.CycleTime.Items), "a 24h, g 2h, b 60h")
	same(t, "median and 85%", []int64{charts.CycleTime.P50Seconds / 3600, charts.CycleTime.P85Seconds / 3600}, "[24 60]")
	old, young := charts.Ageing.Items[0], charts.Ageing.Items[1]
	same(t, "ageing", []any{charts.Ageing.Count, old.Title, old.State, young.Title, (old.Seconds - young.Seconds) / 3600}, "[2 h blocked c 22]")

	same(t, "storing the totals", s.App.Charts.Store(t.Context(), plan.ID), "<nil>")
	stored := read()
	same(t, "from the stored totals", []any{stored.Flow[:4], stored.Throughput[:4], stored.CycleTime}, fmt.Sprint([]any{charts.Flow[:4], charts.Throughput[:4], charts.CycleTime}))

	c.Move(ids["c"], wire.Move{Status: "done"})
	same(t, "ageing, after one more event", read().Ageing.Count, "1")
	summary := webtest.All[wire.PlanSummary](c, "/overview")[0]
	same(t, "the overview", []any{summary.Total, summary.Stages}, "[6 {0 0 0 0 1 5}]")
}

func TestAnAgentsRecordCountsItsRuns(t *testing.T) {
	t.Parallel()
	c := webtest.Start(t).Admin
	plan := c.Plan("p")
	run := func(agent string, task wire.Task, end, body string) {
		claimed := webtest.OK[wire.Claimed](c.Do("POST /plans/"+plan.ID+"/claim", wire.Claim{Agent: agent, TaskID: task.ID}))
		webtest.OK[wire.Run](c.Do("POST /runs/"+claimed.Run.ID+"/"+end, body))
	}
	hard, easy, unclear := c.Task(plan.ID, "hard", "todo"), c.Task(plan.ID, "easy", "todo"), c.Task(plan.ID, "unclear", "todo")
	run("one", hard, "fail", `{"error": "no", "usage": {"cost_usd": 0.1}}`)
	c.Move(hard.ID, wire.Move{Status: "backlog"}) // ends its backoff
	c.Move(hard.ID, wire.Move{Status: "todo"})
	run("one", hard, "complete", `{"usage": {"cost_usd": 0.2}}`)
	run("one", easy, "complete", `{}`)
	run("two", unclear, "block", `{"reason": "why?"}`)

	got, _ := wire.Encode(webtest.OK[wire.Charts](c.Do("GET /plans/"+plan.ID+"/charts", nil)).Agents)
	same(t, "agents", string(got),
		`[{"agent":"one","runs":3,"completed":2,"failed":1,"success_rate":0.6666666666666666,"retries":1,"cost_usd":0.3,"unpriced":1},`+
			`{"agent":"two","runs":1,"completed":0,"failed":0,"success_rate":null,"retries":0,"cost_usd":null,"unpriced":1}]`)
}

func TestTheLogsUndoReachesTheCharts(t *testing.T) {
	t.Parallel()
	c := webtest.Start(t).Admin
	plan := c.Plan("p", "todo", "done")
	moved := c.Move(c.Task(plan.ID, "made done, so never finished here", "done").ID, wire.Move{Status: "todo"})
	webtest.OK[wire.List[wire.Task]](c.Do("POST /plans/"+plan.ID+"/undo", wire.Undo{Changes: []wire.Change{{TaskID: moved.ID, Version: moved.Version}}}))
	for _, day := range webtest.OK[wire.Charts](c.Do("GET /plans/"+plan.ID+"/charts", nil)).Throughput {
		same(t, "finished on "+day.Date, day.Done, "0")
	}
}
