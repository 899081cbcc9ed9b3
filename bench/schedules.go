package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/planboard-dev/planboard/internal/planner/schedule"
	"github.com/planboard-dev/planboard/internal/planner/schedule/check"
	"github.com/planboard-dev/planboard/wire"
)

// largePlan is many cards for 100 agents, on the server and as the checker sees them.
type largePlan struct {
	id     string
	agents []string
	jobs   map[string]int
	schedule.Problem
}

// newLargePlan gives each agent 4 of 20 skills. A card needs one or two, and waits for up to 2 of the 300 before it.
func (r *rig) newLargePlan(ctx context.Context, cards int) (l largePlan, err error) {
	random, skills := rand.New(rand.NewPCG(1, 2)), make([][]string, 100)
	for a := range skills {
		for _, skill := range random.Perm(20)[:4] {
			skills[a] = append(skills[a], strconv.Itoa(skill))
		}
		l.agents, l.Slots = append(l.agents, fmt.Sprint("planned-", a)), append(l.Slots, 1)
		if err := r.call(ctx, http.MethodPut, "/agents/"+l.agents[a], wire.Registration{Capabilities: skills[a]}, nil); err != nil {
			return l, err
		}
	}
	b, err := r.newBoard(ctx, 0)
	l.id, l.jobs = b.id, map[string]int{}
	for err == nil && len(l.Jobs) < cards {
		var batch wire.Batch
		for range min(cards, 1000) {
			j, needs := len(l.Jobs), skills[random.IntN(len(skills))][:1+random.IntN(2)]
			job, deps := schedule.Job{Effort: float64(1+random.IntN(1300)) / 100}, []string{}
			for a, has := range skills {
				if !slices.ContainsFunc(needs, func(skill string) bool { return !slices.Contains(has, skill) }) {
					job.Agents = append(job.Agents, a)
				}
			}
			for range min(j, random.IntN(3)) {
				first := max(0, j-1-random.IntN(300))
				if job.After, deps = append(job.After, first), append(deps, strconv.Itoa(first)); first < len(b.tasks) {
					deps[len(deps)-1] = b.tasks[first]
				}
			}
			l.Jobs, batch.Tasks = append(l.Jobs, job), append(batch.Tasks, wire.BatchTask{Key: strconv.Itoa(j), TaskFields: wire.TaskFields{
				Title: wire.Set(fmt.Sprint("Card ", j)), Effort: wire.Set(job.Effort), Capabilities: wire.Set(needs), Deps: wire.Set(deps),
			}})
		}
		var made wire.List[wire.Task]
		err = r.post(ctx, "/plans/"+l.id+"/tasks/batch", batch, &made)
		for _, task := range made.Items {
			l.jobs[task.ID], b.tasks = len(b.tasks), append(b.tasks, task.ID)
		}
	}
	return l, err
}

func (l largePlan) search(ctx context.Context, r *rig, budget time.Duration) (s wire.Schedule, err error) {
	in := wire.ScheduleSearch{BudgetMS: wire.Set(int(budget.Milliseconds())), Planning: wire.Planning{Agents: l.agents}}
	err = r.post(ctx, "/plans/"+l.id+"/schedule", in, &s)
	return s, err
}

func (l largePlan) check(s wire.Schedule) error {
	plain := schedule.Schedule{Placements: make([]schedule.Placement, len(s.Items)), Makespan: s.Makespan, LowerBound: s.LowerBound}
	for _, item := range s.Items {
		plain.Placements[l.jobs[item.TaskID]] = schedule.Placement{Agent: slices.Index(l.agents, item.Agent), Start: item.Start, End: item.End}
	}
	for _, id := range s.CriticalPath {
		plain.CriticalPath = append(plain.CriticalPath, l.jobs[id])
	}
	return check.Schedule(l.Problem, plain)
}

func scheduleOfALargePlan(ctx context.Context, r *rig, p plan) (result, error) {
	l, err := r.newLargePlan(ctx, 5000)
	var s wire.Schedule
	var slowest time.Duration
	var megabytes float64
	for round := 0; err == nil && round < p.rounds; round++ {
		began := time.Now()
		if s, err = l.search(ctx, r, time.Second); err == nil {
			slowest, err = max(slowest, time.Since(began)), l.check(s)
		}
		now, _ := residentMB(ctx, r.server.Process.Pid) // the first row has shown that this works
		megabytes = max(megabytes, now)
	}
	return result{
		what:   "a schedule of 5,000 cards for 100 agents",
		figure: fmt.Sprintf("%.2f s, %.0f MB, %.1f%% over the bound", slowest.Seconds(), megabytes, 100*(s.Makespan/s.LowerBound-1)), baseline: "a budget of 1 s",
		ratio: fmt.Sprintf("%.2f", slowest.Seconds()), target: "1.1 at most, under 200 MB", met: slowest <= 1100*time.Millisecond && megabytes < 200,
	}, err
}

func moveDuringASearch(ctx context.Context, r *rig, p plan) (result, error) {
	l, err := r.newLargePlan(ctx, 5000)
	if err != nil {
		return result{}, err
	}
	b, err := r.newBoard(ctx, 100)
	if err != nil {
		return result{}, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	moves := p.medianTime(func() (time.Duration, error) {
		return timed(func() error { return r.move(ctx, b, random) })
	})
	return p.atMost(3, "a move during a search on every core", func() (took float64, err error) {
		var search errgroup.Group
		search.Go(func() error { _, err := l.search(ctx, r, p.turn); return err })
		took, err = moves()
		return took, errors.Join(err, search.Wait())
	}, "with none", moves)
}
