package runs_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/portability/exports"
	"github.com/planboard-dev/planboard/internal/portability/imports"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// spend gives a task a run that ends with an outcome, and reports a usage.
func spend(w *apptest.World, task wire.Task, outcome wire.Outcome, usage string) wire.Run {
	w.T.Helper()
	w.SQL(`UPDATE tasks SET retry = '{}' WHERE id = $1`, task.ID) // its backoff is over
	claimed := w.Claim(w.Admin, fmt.Sprintf(`"task_id": %q, "agent": "ops"`, task.ID))
	if usage = `"usage": {` + usage + `}`; outcome == wire.Completed {
		return w.Complete(w.Admin, claimed, usage)
	}
	failure := apptest.Fields[wire.Failure](w.T, usage)
	failure.Outcome = outcome
	return apptest.Try(w.Runs.Fail(w.Ctx, w.Admin, claimed.Run.ID, failure)).OK(w.T)
}

func setPrice(w *apptest.World, model, fields string) {
	w.T.Helper()
	apptest.Try(w.Costs.SetPrice(w.Ctx, w.Admin, model, apptest.Fields[wire.PriceFields](w.T, fields))).OK(w.T)
}

func costOf(w *apptest.World, task wire.Task) string {
	w.T.Helper()
	return say.CostInFull(apptest.Try(w.Costs.OfTask(w.Ctx, w.Admin, task.ID)).OK(w.T))
}

// totals reads a plan's costs in pages of two.
func totals(w *apptest.World, by wire.CostGrouping, since string) (lines []string) {
	w.T.Helper()
	groups := apptest.All(w.T, 2, func(paging wire.Paging) (wire.List[wire.CostGroup], error) {
		page, err := w.Costs.List(w.Ctx, w.Admin, w.Plan.ID, wire.CostQuery{By: by, Since: since}, paging)
		return wire.List[wire.CostGroup]{Items: page.Items, Next: page.Next}, err
	})
	for _, g := range groups {
		lines = append(lines, say.CostKey(by, g)+": "+say.Cost(g.Cost))
	}
	return lines
}

func TestCostsAddUpByEveryGrouping(t *testing.T) {
	w := apptest.New(t)
	under := func(parent wire.Task) string { return fmt.Sprintf(`"parent_id": %q`, parent.ID) }
	epic := w.Card("epic")
	story := w.Card("story", under(epic))
	part := w.Card("part", under(story), `"labels": ["api", "db"]`)
	loose, mute := w.Card("=loose;x", `"labels": ["api"]`), w.Card("mute")
	w.SQL(`UPDATE tasks SET doc = 'launch' WHERE id = $1`, story.ID)

	release := apptest.Try(w.Milestones.Create(w.Ctx, w.Admin, w.Plan.ID, apptest.Fields[wire.NewMilestone](t, `"name": "1.0"`))).OK(t)
	w.Edit(story.ID, fmt.Sprintf(`"milestone_id": %q`, release.ID))

	old := spend(w, part, wire.Failed, `"cost_usd": 0.1, "model": "large", "input_tokens": 7`)
	spend(w, part, wire.Cancelled, `"cost_usd": 0.2, "model": "large"`)
	spend(w, part, wire.Completed, `"cost_usd": 4, "model": "small"`)
	spend(w, story, wire.Completed, `"cost_usd": 1, "model": "small"`)
	spend(w, loose, wire.Crashed, `"output_tokens": 3`)
	spend(w, loose, wire.Completed, `"cost_usd": 2, "model": "large"`)
	spend(w, mute, wire.Completed, ``)
	apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, tasks.Ref{ID: loose.ID})).OK(t)
	w.SQL(`UPDATE runs SET started_at = CASE WHEN id = $1 THEN '2020-03-01T23:30:00Z' ELSE '2020-03-02T00:30:00Z' END::timestamptz`, old.ID)

	for by, want := range map[wire.CostGrouping][]string{
		wire.CostsByTask:      {"part: $4.30", "=loose;x: at least $2.00", "story: $1.00", "mute: unknown"},
		wire.CostsByParent:    {"epic: $5.30", "story: $5.30", "No parent: at least $2.00"},
		wire.CostsByDoc:       {"launch: $5.30", "No document: at least $2.00"},
		wire.CostsByLabel:     {"api: at least $6.30", "db: $4.30", "No label: at least $1.00"},
		wire.CostsByMilestone: {"No milestone: at least $6.30", "1.0: $1.00"},
		wire.CostsByAgent:     {"ops: at least $7.30"},
		wire.CostsByModel:     {"small: $5.00", "large: $2.30", "No model named: unknown"},
		wire.CostsByDay:       {"2020-03-02: at least $7.20", "2020-03-01: $0.10"},
	} {
		expect.Equal(t, string(by), totals(w, by, ""), want)
	}
	expect.Equal(t, "since", totals(w, wire.CostsByAgent, "2020-03-02"), []string{"ops: at least $7.20"})

	all := apptest.Try(w.Costs.All(w.Ctx, w.Admin, w.Plan.ID, wire.CostQuery{By: wire.CostsByLabel})).OK(t)
	expect.Equal(t, "total", all.Total, wire.Cost{CostUSD: new(7.3), Tokens: 10, Runs: 7, Unpriced: 2})
	expect.Equal(t, "wasted", all.Wasted, wire.Cost{CostUSD: new(0.1), Tokens: 10, Runs: 2, Unpriced: 1})
	file := apptest.Try(w.Costs.CSV(w.Ctx, w.Admin, w.Plan.ID, wire.CostQuery{})).OK(t)
	expect.Contains(t, string(file), "#3,part,4.3,7,3,0,0,0,0.1,1,0,0\r\n", `#4,"'=loose;x",2,3,2,1,0,0,,1,1,0`, "#5,mute,,0,1,1,0,0,0,0,0,0")

	for field, query := range map[string]wire.CostQuery{"by": {By: "colour"}, "since": {Since: "lately"}} {
		expect.Same(t, apptest.Try(w.Costs.All(w.Ctx, w.Admin, w.Plan.ID, query)).Refused(t, "invalid_value").Field, field)
	}
}

func TestAPriceEstimatesRunsThatReportOnlyTokens(t *testing.T) {
	w := apptest.New(t)
	const tokens = `"model": "acme/m", "input_tokens": 1000000, "cached_tokens": 400000, "output_tokens": 100000`
	earlier, later, billed, silent := w.Card("earlier"), w.Card("later"), w.Card("billed"), w.Card("silent")
	spend(w, earlier, wire.Completed, tokens)
	spend(w, silent, wire.Completed, `"model": "acme/m"`)
	expect.Same(t, costOf(w, earlier), "unknown")

	setPrice(w, "acme/m", `"input_usd": 3, "output_usd": 15`)
	expect.Same(t, costOf(w, earlier), "$4.50 (estimated)")
	setPrice(w, "acme/m", `"input_usd": 3, "output_usd": 15, "cached_usd": 0.3`)
	expect.Same(t, costOf(w, earlier), "$3.42 (estimated)")
	expect.Same(t, costOf(w, silent), "unknown")
	spend(w, later, wire.Failed, tokens)
	spend(w, later, wire.Completed, `"cost_usd": 1`)
	expect.Same(t, costOf(w, later), "$4.42 (partly estimated)")

	// A reported cost wins, although it is lower and more tokens follow it.
	run := w.Claim(w.Admin).Run.ID
	expect.Same(t, beat(w, run, tokens).Usage.Estimated, true)
	beat(w, run, `"cost_usd": 0.5`)
	beat(w, run, `"input_tokens": 2000000, "cost_usd": 9, "estimated": true`)
	expect.Same(t, costOf(w, billed), "$0.50")

	w.Set(`"caps": {"usd_per_day": 8}`)
	expect.Contains(t, apptest.Try(w.Runs.Digest(w.Ctx, w.Admin, w.Plan.ID, "")).OK(t).CapReached, "$8.34 (with estimates)")

	var file bytes.Buffer
	apptest.Done(w.Exports.Export(w.Ctx, w.Admin, w.Plan.ID, wire.ExportOptions{Format: "json"}, func(exports.File) io.Writer { return &file })).OK(t)
	imported := func() []string {
		upload := &imports.Upload{Body: strings.NewReader(file.String()), Size: int64(file.Len())}
		return totals(w.On(apptest.Try(w.Imports.Import(w.Ctx, w.Admin, upload, wire.ImportOptions{})).OK(t).Plan), wire.CostsByTask, "")
	}
	apptest.Done(w.Costs.RemovePrice(w.Ctx, w.Admin, "acme/m")).OK(t)
	expect.Same(t, costOf(w, later), "at least $1.00, with 1 run of unknown cost")
	expect.Equal(t, "the file's estimate", imported()[1], "earlier: $3.42 (estimated)")
	setPrice(w, "acme/m", `"input_usd": 1, "output_usd": 0`)
	expect.Equal(t, "this server's estimate", imported()[1], "earlier: $1.00 (estimated)")
	expect.Same(t, costOf(w, billed), "$0.50")

	for field, fields := range map[string]string{"output_usd": `"input_usd": 1`, "cached_usd": `"input_usd": 1, "output_usd": 1, "cached_usd": -1`} {
		_, err := w.Costs.SetPrice(w.Ctx, w.Admin, "m", apptest.Fields[wire.PriceFields](t, fields))
		expect.Contains(t, fmt.Sprint(err), field)
	}
	for field, usage := range map[string]wire.Usage{"usage.cached_tokens": {CachedTokens: 1}, "usage.model": {Model: "a b"}} {
		expect.Same(t, apptest.Try(w.Runs.Heartbeat(w.Ctx, w.Admin, run, wire.Heartbeat{Usage: usage})).Refused(t, "invalid_value").Field, field)
	}
}

func beat(w *apptest.World, runID, usage string) wire.Run {
	w.T.Helper()
	return apptest.Try(w.Runs.Heartbeat(w.Ctx, w.Admin, runID, wire.Heartbeat{Usage: apptest.Fields[wire.Usage](w.T, usage)})).OK(w.T)
}
