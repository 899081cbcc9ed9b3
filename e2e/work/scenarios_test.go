//go:build unix

package work_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestACardInAFolderEndsDoneWithItsChangeNamed(t *testing.T) {
	s := newSite(t)
	s.write("root/job/input.txt", "gamma\nalpha\nbeta\n")
	task := s.create("Sort input.txt", "--workspace", "dir:job", "--assignee", "ada")
	run := s.once(task, "sort input.txt > output.txt && echo sorted 3 lines")

	s.expect(task, wire.StateDone, wire.Completed)
	s.equal(s.read("root/job/output.txt"), "alpha\nbeta\ngamma\n")
	s.equal(s.list("root/job"), "input.txt output.txt")
	s.equal(run.Summary, "sorted 3 lines")
	s.equal(string(run.Metadata), `{"changed_files":["output.txt"]}`)
	s.contains(s.cli("log", "1"), "sorted 3 lines")
	s.equal(s.list("data/planboard-runner/runs")+s.list("data/planboard-runner/locks"), "")
}

func TestABlockedCardIsLeftAloneUntilItIsUnblocked(t *testing.T) {
	s := newSite(t)
	task := s.create("Load the fixture")
	s.cli("block", "1", "needs input: missing fixture")
	s.start("--once", "--exec", "true").finish()
	s.expect(task, wire.StateBlocked)
	s.contains(s.cli("diagnostics", "--json"), "needs input: missing fixture")

	s.start("--exec", "true")
	s.cli("unblock", "1")
	s.await(task, wire.StateDone)
	s.expect(task, wire.StateDone, wire.Completed)
}

func TestAWorktreeOutsideAnyRepositorySpendsItsRetriesWithoutStartingAWorker(t *testing.T) {
	s := newSite(t)
	s.write("root/plain/notes.txt", "")
	task := s.create("Fix it", "--workspace", "worktree:plain/fix", "--max-retries", "3")
	s.start("--exec", `echo yes > "$HOME/started"`)
	s.await(task, wire.StateBlocked)

	s.expect(task, wire.StateBlocked, wire.SpawnFailed, wire.SpawnFailed, wire.SpawnFailed)
	runs := s.runs(task)
	s.equal([]bool{runs[0].GaveUp, runs[1].GaveUp, runs[2].GaveUp}, []bool{false, false, true})
	s.contains(runs[2].Error, "is not a git repository")
	s.contains(s.cli("runs", "1"), "spawn_failed")
	s.equal(s.read("started"), "")
	s.equal(s.list("root/plain"), "notes.txt")
}

func TestSixteenAgentsDrainAGraphEachCardOnceAndInOrder(t *testing.T) {
	s := newSite(t)
	const cards, width = 320, 40
	var batch wire.Batch
	for i := range cards {
		var deps []string
		if above := i/width*width - width; above >= 0 {
			deps = []string{fmt.Sprint("k", i-width), fmt.Sprint("k", above+(i+7)%width)}
		}
		batch.Tasks = append(batch.Tasks, wire.BatchTask{Key: fmt.Sprint("k", i), TaskFields: wire.TaskFields{
			Title: wire.Set(fmt.Sprint("card ", i)), Status: wire.Set(s.readyColumn()), Deps: wire.Set(deps),
		}})
	}
	webtest.OK[json.RawMessage](s.admin.Do("POST /plans/"+s.plan.ID+"/tasks/batch", batch))

	// Lines appended to one file give the true order of the workers, whatever the server believes.
	const script = `echo "+$PLANBOARD_TASK" >> "$HOME/order"; echo "-$PLANBOARD_TASK" >> "$HOME/order"`
	var runners []runner
	for i := range 16 {
		runners = append(runners, s.start("--agent", fmt.Sprint("agent-", i), "--drain", "--exec", script))
	}
	for _, r := range runners {
		r.finish()
	}

	at := map[string]int{}
	for i, line := range strings.Fields(s.read("order")) {
		if at[line] != 0 {
			t.Fatalf("%s was worked twice", line[1:])
		}
		at[line] = i + 1
	}
	s.equal(len(at), 2*cards)
	for _, task := range webtest.All[wire.Task](s.admin, "/plans/"+s.plan.ID+"/tasks?limit=1000") {
		s.equal(task.State, wire.StateDone)
		for _, dep := range task.Deps {
			if at["+"+task.ID] < at["-"+dep] {
				t.Fatalf("#%d started before its dependency %s ended", task.Number, dep)
			}
		}
	}
}

func (s *site) readyColumn() string {
	for _, column := range s.plan.Columns {
		if column.Kind == wire.KindReady {
			return column.Name
		}
	}
	return ""
}
