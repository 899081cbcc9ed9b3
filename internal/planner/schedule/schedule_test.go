package schedule_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/planboard-dev/planboard/internal/planner/schedule"
	"github.com/planboard-dev/planboard/internal/planner/schedule/check"
)

func init() { _ = flag.Set("rapid.seed", "20270131") }

func someOf(t *rapid.T, n, least, most int) []int {
	if n == 0 {
		return nil
	}
	return slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.IntRange(0, n-1), least, min(n, most), rapid.ID).Draw(t, "some")))
}

func anyProblem(t *rapid.T, jobs int) (p schedule.Problem) {
	p.Slots = rapid.SliceOfN(rapid.IntRange(1, 3), 1, 4).Draw(t, "slots")
	p.Units = rapid.SliceOfN(rapid.IntRange(1, 2), 0, 2).Draw(t, "units")
	for j := range rapid.IntRange(0, jobs).Draw(t, "jobs") {
		job := schedule.Job{
			Effort: rapid.SampledFrom([]float64{0, 0.1, 0.2, 1.0 / 3, 1, 2, 3, 5, 13}).Draw(t, "effort"),
			After:  someOf(t, j, 0, 2), Agents: someOf(t, len(p.Slots), 1, 4), Resources: someOf(t, len(p.Units), 0, 2),
		}
		if job.Started = j == 0 && rapid.Bool().Draw(t, "started"); job.Started {
			job.Agents = job.Agents[:1]
		}
		p.Jobs = append(p.Jobs, job)
	}
	return p
}

func TestEveryScheduleKeepsTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyProblem(t, 40)
		for _, s := range []schedule.Schedule{schedule.Forecast(p), schedule.Optimise(context.Background(), p, schedule.Search{Steps: 50_000})} {
			if err := check.Schedule(p, s); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// shortest tries every order and every agent, for agents of one slot and no resources.
func shortest(p schedule.Problem, ends, free []float64, left int) float64 {
	best := slices.Max(free)
	if left > 0 {
		best = 1e18
	}
	for j, job := range p.Jobs {
		if ends[j] >= 0 || slices.ContainsFunc(job.After, func(first int) bool { return ends[first] < 0 }) {
			continue
		}
		for _, agent := range job.Agents {
			was, start := free[agent], free[agent]
			for _, first := range job.After {
				start = max(start, ends[first])
			}
			ends[j], free[agent] = start+job.Effort, start+job.Effort
			best = min(best, shortest(p, ends, free, left-1))
			ends[j], free[agent] = -1, was
		}
	}
	return best
}

func TestASmallProblemGetsItsShortestSchedule(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyProblem(t, 5)
		p.Slots = slices.Repeat([]int{1}, len(p.Slots))
		for j := range p.Jobs {
			p.Jobs[j].Resources, p.Jobs[j].Started = nil, false
		}
		want := shortest(p, slices.Repeat([]float64{-1}, len(p.Jobs)), make([]float64, len(p.Slots)), len(p.Jobs))
		if got := schedule.Optimise(context.Background(), p, schedule.Search{Steps: 200_000}); got.Makespan > want+1e-6 || got.LowerBound > want+1e-6 {
			t.Fatalf("the makespan is %v and the bound %v, where %v is the shortest", got.Makespan, got.LowerBound, want)
		}
	})
}

func TestTheSeedAndTheStepsDecideTheAnswerOnAnyCores(t *testing.T) {
	random, p := rand.New(rand.NewPCG(1, 2)), schedule.Problem{Slots: []int{1, 1, 1, 1, 1}}
	for j := range 60 {
		first := random.IntN(4)
		p.Jobs = append(p.Jobs, schedule.Job{Effort: 1 + 9*random.Float64(), Agents: []int{first, first + 1}})
		if j > 10 {
			p.Jobs[j].After = []int{random.IntN(j)}
		}
	}
	ctx, stop := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer stop()
	timed := schedule.Optimise(ctx, p, schedule.Search{Seed: 7, Cores: 3})
	if again := schedule.Optimise(t.Context(), p, schedule.Search{Seed: 7, Steps: timed.Steps, Cores: 1}); !reflect.DeepEqual(again, timed) {
		t.Fatalf("%d steps gave %v, and then %v", timed.Steps, timed.Makespan, again.Makespan)
	}
	search := schedule.Search{Seed: 7, Steps: 5_000_000, Cores: 1}
	one := schedule.Optimise(t.Context(), p, search)
	search.Cores = 5
	if five := schedule.Optimise(t.Context(), p, search); !reflect.DeepEqual(one, five) || one.Steps != search.Steps {
		t.Fatalf("one core gave %v in %d steps, and five %v in %d", one.Makespan, one.Steps, five.Makespan, five.Steps)
	}
}

func TestTheCheckerRefusesEachBrokenRule(t *testing.T) {
	p := schedule.Problem{Slots: []int{1, 1, 1}, Units: []int{1}, Jobs: []schedule.Job{
		{Effort: 2, Agents: []int{0}, Resources: []int{0}},
		{Effort: 1, Agents: []int{0, 1}, After: []int{0}},
		{Effort: 1, Agents: []int{2}, Resources: []int{0}},
		{Effort: 1, Agents: []int{0, 1}},
	}}
	type at = schedule.Placement
	for rule, change := range map[string]func(*schedule.Schedule){
		"":       func(*schedule.Schedule) {},
		"skill":  func(s *schedule.Schedule) { s.Placements[3].Agent = 2 },
		"effort": func(s *schedule.Schedule) { s.Placements[3].End = 0.5 },
		"dependency": func(s *schedule.Schedule) {
			s.Placements[1], s.CriticalPath = at{Agent: 1, Start: 1, End: 2}, []int{0, 2}
		},
		"slot":     func(s *schedule.Schedule) { s.Placements[3].Agent = 0 },
		"resource": func(s *schedule.Schedule) { s.Placements[2] = at{Agent: 2, Start: 1, End: 2} },
		"makespan": func(s *schedule.Schedule) { s.Makespan = 4 },
		"path":     func(s *schedule.Schedule) { s.CriticalPath = []int{3, 1} },
	} {
		s := schedule.Schedule{Makespan: 3, CriticalPath: []int{0, 1}, Placements: []at{
			{End: 2}, {Start: 2, End: 3}, {Agent: 2, Start: 2, End: 3}, {Agent: 1, End: 1},
		}}
		if change(&s); (check.Schedule(p, s) == nil) != (rule == "") {
			t.Errorf("with the rule %q broken: %v", rule, check.Schedule(p, s))
		}
	}
}
