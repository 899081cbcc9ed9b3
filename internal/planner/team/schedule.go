package team

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/planner/allocate"
	"github.com/planboard-dev/planboard/internal/planner/schedule"
	"github.com/planboard-dev/planboard/wire"
)

const (
	defaultBudgetMS = 1000
	maxBudgetMS     = 30_000
	maxSearches     = 2
	// answerTime is kept back from the budget for each card, to put the answer together and send it.
	answerTime = 20 * time.Microsecond
)

// Schedule searches for the schedule that finishes soonest, and may assign and order the tasks by it.
func (s *Service) Schedule(ctx context.Context, by auth.Actor, planID string, in wire.ScheduleSearch) (none wire.Schedule, err error) {
	began, budget := time.Now(), defaultBudgetMS
	if in.Steps > 0 {
		budget = maxBudgetMS
	}
	if err := by.Can(wire.RoleMember, planID); err != nil {
		return none, err
	}
	if budget, err = input.Within("budget_ms", 1, maxBudgetMS)(in.BudgetMS.Or(budget)); err != nil {
		return none, err
	}
	if _, err := input.Within[int64]("steps", 0, math.MaxInt64/2)(in.Steps); err != nil {
		return none, err
	}
	cores, done, err := searches.begin()
	if err != nil {
		return none, err
	}
	defer done()
	return plan(ctx, s, planning[wire.Schedule]{in.Planning, member(by, planID), false, false, func(found snapshot, planned wire.Planned) (out wire.Schedule, e edits, err error) {
		ctx, stop := context.WithDeadline(ctx, began.Add(time.Duration(budget)*time.Millisecond-time.Duration(len(found.Cards))*answerTime))
		defer stop()
		out = allocate.Optimise(ctx, found.Board, schedule.Search{Seed: uint64(in.Seed), Steps: in.Steps, Cores: cores})
		if in.Apply && out.Steps < in.Steps && out.Makespan > out.LowerBound {
			return out, e, fault.Invalid("budget_ms", "invalid_value", "ran out after %d of the %d steps, so this is not the schedule that you asked for; raise it", out.Steps, in.Steps)
		}
		out.Seed, out.Planned = in.Seed, planned
		return out, editsOf(found, out), nil
	}})
}

func editsOf(found snapshot, s wire.Schedule) edits {
	e, running := edits{reasons: map[string]string{}}, map[string]bool{}
	for _, card := range found.Cards {
		running[card.ID] = card.Runner != ""
	}
	for _, item := range s.Items {
		if !running[item.TaskID] {
			e.amendments, e.order = append(e.amendments, wire.Amendment{TaskID: item.TaskID, Assignee: &item.Agent}), append(e.order, item.TaskID)
			e.reasons[item.TaskID] = fmt.Sprintf("the schedule has it from %v to %v", item.Start, item.End)
		}
	}
	for _, hold := range s.Holds {
		e.amendments = append(e.amendments, wire.Amendment{TaskID: hold.TaskID, AddDeps: []string{hold.DepID}})
	}
	return e
}

// searches is of the process, as its cores are.
var searches searchGate

// searchGate admits a few searches, and keeps them from starving the board. While every one of Go's
// processors is busy, nothing polls the network for up to 10 ms at a time. So each search brings processors
// of its own, and the system, which favours threads that sleep, shares the cores out.
type searchGate struct {
	mu            sync.Mutex
	active, cores int
}

func (g *searchGate) begin() (cores int, done func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch g.active {
	case maxSearches:
		return 0, nil, fault.TooFast(time.Second, "busy", "this server is searching for %d schedules already; try again in a moment", maxSearches)
	case 0:
		g.cores = runtime.GOMAXPROCS(0)
	}
	g.active++
	runtime.GOMAXPROCS(g.cores * (1 + g.active))
	return g.cores, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.active--
		runtime.GOMAXPROCS(g.cores * (1 + g.active))
	}, nil
}
