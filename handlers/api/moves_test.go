package api_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// Moves that commit together are worked out in memory. This replays the log, and checks that each one
// put its task where it was asked to be, at that moment.
func TestMovesMadeAtOnceEachLandWhereTheyAsked(t *testing.T) {
	c, plan := start(t)
	ids := []string{c.Task(plan.ID, "t", "todo").ID}
	for i := range 23 {
		ids = append(ids, c.Task(plan.ID, "t", plan.Columns[i%4].Name, ids[max(0, i-i%3):i]...).ID)
		c.Patch(ids[i+1], `{"description": "d", "metadata": {"m": 1}}`)
	}
	type outcome struct {
		id      string
		version int64
	}
	var mu sync.Mutex
	asked := map[outcome][]wire.Move{} // several, since a move to where a task is already makes no version
	var moving sync.WaitGroup
	for seed := range uint64(16) {
		moving.Go(func() {
			random := rand.New(rand.NewPCG(seed, 1))
			for i := range 60 {
				pair := random.Perm(len(ids))
				id, other := ids[pair[0]], ids[pair[1]]
				to := []wire.Move{{After: other}, {Before: other}, {Status: plan.Columns[random.IntN(4)].Name}}[random.IntN(3)]
				res, err := c.Try("POST /tasks/"+id+"/move", to, keyHeader, []string{"", fmt.Sprint(seed, "-", i)}[i%2])
				if err != nil || res.Status != 200 {
					t.Errorf("got %d %s, %v", res.Status, res.Body, err)
					return
				}
				task := webtest.OK[wire.Task](res)
				if id != ids[0] && task.Description+string(task.Metadata) != `d{"m":1}` {
					t.Errorf("the answer lacks some of the task: %s", res.Body)
				}
				key := outcome{id, task.Version}
				mu.Lock()
				asked[key] = append(asked[key], to)
				mu.Unlock()
			}
		})
	}
	moving.Wait()

	tasks, moves := map[string]wire.Task{}, 0
	for _, event := range c.Events(plan.ID)[1:] {
		before := tasks[event.TaskID]
		task, _ := before.With(event.Set)
		if tasks[task.ID] = task; event.Type != wire.TaskMoved {
			continue
		}
		var above, below wire.Task
		for _, other := range tasks {
			switch {
			case other.ID == task.ID || other.ColumnID != task.ColumnID:
			case other.Rank == task.Rank:
				t.Fatalf("event %d gives two tasks the rank %s", event.Seq, task.Rank)
			case other.Rank < task.Rank && other.Rank > above.Rank:
				above = other
			case other.Rank > task.Rank && (below.ID == "" || other.Rank < below.Rank):
				below = other
			}
		}
		if before.ColumnID == task.ColumnID && above.Rank < before.Rank && (below.ID == "" || before.Rank < below.Rank) {
			t.Fatalf("event %d moves a task to where it was", event.Seq)
		}
		wanted := asked[outcome{task.ID, task.Version}]
		if moves++; !slices.Contains(wanted, wire.Move{After: above.ID}) && !slices.Contains(wanted, wire.Move{Before: below.ID}) &&
			(below.ID != "" || !slices.Contains(wanted, wire.Move{Status: task.Status})) {
			t.Fatalf("event %d put a task in %s between %q and %q, but was asked for %+v", event.Seq, task.Status, above.ID, below.ID, wanted)
		}
	}
	if moves < 600 {
		t.Fatalf("only %d of 960 moves changed anything", moves)
	}
	for _, task := range tasks {
		open := slices.DeleteFunc(slices.Clone(task.Deps), func(id string) bool { return tasks[id].State == wire.StateDone })
		expect.Equal(t, "how many a task waits for", task.WaitingCount, len(open))
	}
	checkLogFoldsToBoard(t, c, plan.ID)
}

func TestAMoveReleasesAnyNumberOfDependents(t *testing.T) {
	c, plan := start(t)
	first := c.Task(plan.ID, "first", "todo")
	for range 20 {
		last := c.Task(plan.ID, "later", "todo", first.ID)
		c.Move(first.ID, wire.Move{Status: "done"})
		expect.Equal(t, "state", c.Get(last.ID).State, wire.StateReady)
		c.Move(first.ID, wire.Move{Status: "todo"})
		expect.Equal(t, "state", c.Get(last.ID).State, wire.StateWaiting)
	}
	checkLogFoldsToBoard(t, c, plan.ID)
}

func TestAMoveThatRespacingLeavesWithItsOldRankIsStillAnEvent(t *testing.T) {
	c, plan := start(t)
	a, x := c.Task(plan.ID, "a", ""), c.Task(plan.ID, "x", "")
	crowd := []wire.Task{c.Task(plan.ID, "b", ""), c.Task(plan.ID, "c", "")}
	for i, high := 0, x.Rank; len(board.RankBetween(a.Rank, high)) <= board.MaxRankBytes; i++ {
		high = c.Move(crowd[i%2].ID, wire.Move{After: a.ID}).Rank
	}
	expect.Equal(t, "version", c.Move(x.ID, wire.Move{After: a.ID}).Version, 2)
	checkLogFoldsToBoard(t, c, plan.ID)
}
