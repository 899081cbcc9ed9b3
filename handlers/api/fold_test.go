package api_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// Flags on the command line are parsed later, so they can still ask for another seed or a longer run.
func init() {
	_ = flag.Set("rapid.seed", "20270131")
	_ = flag.Set("rapid.checks", "30")
	_ = flag.Set("rapid.steps", "50")
}

// fold replays a log as a client would, and checks that each event follows from the one before.
func fold(t webtest.T, log []wire.Event) (settings wire.PlanSettings, tasks map[string]wire.Task) {
	t.Helper()
	tasks = map[string]wire.Task{}
	for i, event := range log {
		expect.Equal(t, "seq", event.Seq, int64(i+1))
		if event.TaskID != "" && event.Set == nil {
			continue
		}
		if event.TaskID == "" {
			settings = wire.PlanSettings{}
			expect.Equal(t, "error", json.Unmarshal(event.Data, &settings), nil)
			continue
		}
		before := tasks[event.TaskID]
		if event.Type != wire.TaskCreated {
			claimed, _ := before.With(event.Was)
			expect.Equal(t, fmt.Sprint("the old values of event ", event.Seq), claimed, before)
		}
		after, err := before.With(event.Set)
		expect.Equal(t, "error", err, nil)
		tasks[event.TaskID] = after
	}
	return settings, tasks
}

// checkLogFoldsToBoard also checks the board against the contract's rules, worked out afresh.
func checkLogFoldsToBoard(t webtest.T, c *webtest.Client, planID string) {
	t.Helper()
	log, board := c.Events(planID), c.Board(planID)
	settings, folded := fold(t, log)
	expect.Equal(t, "the board's seq", board.Seq, int64(len(log)))
	expect.Equal(t, "columns", settings.Columns, board.Plan.Columns)

	stored := webtest.All[wire.Task](c, "/plans/"+planID+"/tasks?archived=any&limit=1000")
	expect.Equal(t, "number of tasks", len(folded), len(stored))
	live := 0
	for i, task := range stored {
		expect.Equal(t, "task", folded[task.ID], task)
		expect.Equal(t, "number", task.Number, i+1)
		checkDerived(t, board.Plan.Columns, folded, task)
		if !task.Archived {
			live++
		}
	}
	running := 0
	for _, task := range stored {
		if task.Run != nil {
			running++
		}
	}
	expect.Equal(t, "open runs", webtest.OK[wire.Spent](c.Do("GET /plans/"+planID+"/spent", nil)).Running, running)
	expect.Equal(t, "total", board.Plan.Total, live)
	for _, column := range board.Columns {
		expect.Equal(t, "count of "+column.Name, column.Count, len(column.Tasks))
		for i, task := range column.Tasks {
			expect.Equal(t, "card", task, folded[task.ID])
			if i > 0 && column.Tasks[i-1].Rank >= task.Rank {
				t.Fatalf("%s: rank %q follows %q", column.Name, task.Rank, column.Tasks[i-1].Rank)
			}
		}
	}
}

func checkDerived(t webtest.T, columns []wire.Column, tasks map[string]wire.Task, task wire.Task) {
	t.Helper()
	at := slices.IndexFunc(columns, func(c wire.Column) bool { return c.ID == task.ColumnID })
	expect.Equal(t, "status", task.Status, columns[at].Name)
	waits := []wire.Wait{}
	for _, id := range task.Deps {
		if dep := tasks[id]; dep.State != wire.StateDone {
			waits = append(waits, wire.Wait{ID: id, Number: dep.Number, Archived: dep.Archived})
		}
	}
	expect.Equal(t, "waiting_count", task.WaitingCount, len(waits))
	expect.Equal(t, "waiting_for", task.WaitingFor, waits[:min(10, len(waits))])

	if task.Archived {
		return // it keeps the state that it had
	}
	has := func(columns []wire.Column, kind wire.Kind) bool {
		return slices.ContainsFunc(columns, func(c wire.Column) bool { return c.Kind == kind })
	}
	want := wire.State(columns[at].Kind)
	if want == wire.StateBacklog && !has(columns, wire.KindReady) && !has(columns[at+1:], wire.KindBacklog) {
		want = wire.StateReady
	}
	if want == wire.StateReady && len(waits) > 0 {
		want = wire.StateWaiting
	}
	switch {
	case task.Run != nil:
		want = wire.StateRunning
	case task.Blocked != nil:
		want = wire.StateBlocked
	case task.Review != nil:
		want = wire.StateReview
	}
	expect.Equal(t, "state", task.State, want)
}

func TestAnySequenceOfOperationsLeavesALogThatFoldsToTheBoard(t *testing.T) {
	admin, _ := start(t)
	succeeded := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		c := admin.In(t)
		planID := c.Plan("random").ID
		ids := []string{c.Task(planID, "first", "todo").ID}
		plan := "/plans/" + planID
		task := func() string { return ids[rapid.IntRange(0, 99).Draw(t, "task")%len(ids)] }
		column := func() string {
			return rapid.SampledFrom([]string{"backlog", "todo", "in_progress", "done", "qa", "blocked"}).Draw(t, "column")
		}
		fields := func() wire.TaskFields {
			f := wire.TaskFields{Title: wire.Set(rapid.String().Draw(t, "title") + "."), Status: wire.Set(column())}
			for range rapid.IntRange(0, 2).Draw(t, "deps") {
				f.Deps = wire.Set(append(f.Deps.Value, task()))
			}
			if rapid.Bool().Draw(t, "subtask") {
				f.ParentID = wire.Set(task())
			}
			return f
		}
		operations := map[string]func() (string, any){
			"create": func() (string, any) { return "POST " + plan + "/tasks", fields() },
			"batch": func() (string, any) {
				return "POST " + plan + "/tasks/batch", wire.Batch{Tasks: []wire.BatchTask{{TaskFields: fields()}, {TaskFields: fields()}}}
			},
			"edit":    func() (string, any) { return "PATCH /tasks/" + task(), fields() },
			"last":    func() (string, any) { return "POST /tasks/" + task() + "/move", wire.Move{Status: column()} },
			"after":   func() (string, any) { return "POST /tasks/" + task() + "/move", wire.Move{After: task()} },
			"before":  func() (string, any) { return "POST /tasks/" + task() + "/move", wire.Move{Before: task()} },
			"link":    func() (string, any) { return "PUT /tasks/" + task() + "/deps/" + task(), nil },
			"unlink":  func() (string, any) { return "DELETE /tasks/" + task() + "/deps/" + task(), nil },
			"archive": func() (string, any) { return "DELETE /tasks/" + task(), nil },
			"restore": func() (string, any) { return "POST /tasks/" + task() + "/restore", nil },
			"claim":   func() (string, any) { return "POST " + plan + "/claim", nil },
			"end": func() (string, any) {
				runID := "none"
				for _, running := range webtest.All[wire.Task](c, plan+"/tasks?state=running") {
					runID = running.Run.ID
				}
				return "POST /runs/" + runID + rapid.SampledFrom([]string{"/complete", "/fail"}).Draw(t, "verb"), nil
			},
			"block":   func() (string, any) { return "POST /tasks/" + task() + "/block", wire.Reason{Reason: "wait"} },
			"unblock": func() (string, any) { return "POST /tasks/" + task() + "/unblock", nil },
			"comment": func() (string, any) { return "POST /tasks/" + task() + "/comments", wire.NewComment{Body: "hello"} },
			"add":     func() (string, any) { return "POST " + plan + "/columns", wire.NewColumn{Name: column()} },
			"remove":  func() (string, any) { return "DELETE " + plan + "/columns/" + column() + "?move_to=" + column(), nil },
			"rename": func() (string, any) {
				return "PATCH " + plan + "/columns/" + column(), wire.ColumnPatch{Name: wire.Set(column())}
			},
			"reorder": func() (string, any) {
				return "PATCH " + plan + "/columns/" + column(), wire.ColumnPatch{Before: column()}
			},
			"rekind": func() (string, any) {
				return "PATCH " + plan + "/columns/" + column(), wire.ColumnPatch{Kind: wire.Set(rapid.SampledFrom(wire.Kinds).Draw(t, "kind"))}
			},
		}
		actions := map[string]func(*rapid.T){}
		for name, operation := range operations {
			actions[name] = func(*rapid.T) {
				seq := head(c, planID)
				switch res := c.Do(operation()); {
				case res.Status == 201:
					ids = nil
					for _, made := range webtest.All[wire.Task](c, plan+"/tasks?archived=any") {
						ids = append(ids, made.ID)
					}
					fallthrough
				case res.Status == 200:
					succeeded[name]++
				case res.Status/100 == 4, res.Status == 204:
					expect.Equal(t, "seq after a refusal", head(c, planID), seq)
				default:
					t.Fatalf("%s: %d %s", name, res.Status, res.Body)
				}
			}
		}
		t.Repeat(actions)
		checkLogFoldsToBoard(t, c, planID)
	})
	expect.Equal(t, fmt.Sprint("kinds of operation that succeeded, in ", succeeded), len(succeeded), 20)
}
