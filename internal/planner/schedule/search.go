package schedule

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/fault/panics"
)

// A search is one fixed sequence of steps, cut into trials that each start afresh. Cores take trials as they
// come free, but only an unbroken start of the sequence counts. So the answer depends on the seed and the
// number of steps alone, and not on the cores or their timing.

// firstTrialSteps takes some tens of milliseconds. Later trials are longer, so a long search digs deeper.
const firstTrialSteps = 2_000_000

func trialSteps(n int) int64 { return firstTrialSteps + int64(n)*firstTrialSteps/4 }

// Search says how to look for a schedule.
type Search struct {
	Seed uint64
	// Steps, if not 0, ends it there.
	Steps int64
	// Cores is how many trials run at once; by default, one on every core.
	Cores int
}

// trial is what came of one part of the sequence.
type trial struct {
	best     solution
	makespan int64
	// steps is how far it went. It is whole if it reached its end, or the lower bound.
	steps int64
	whole bool
}

type searching struct {
	Search
	*model
	strain strain
	stop   context.CancelFunc

	mu      sync.Mutex
	next    int   // the trial to hand out
	offset  int64 // and where it begins
	done    map[int]trial
	counted int // the trials that best and steps take in
	broken  bool
	best    trial
}

// Optimise returns the shortest schedule that it finds before ctx ends, the steps run out, or it meets the
// lower bound. It always returns a valid one. Its Steps, with the same seed, give the same schedule again.
func Optimise(ctx context.Context, p Problem, search Search) Schedule {
	began := time.Now()
	m := newModel(p)
	s := &searching{Search: search, model: m, strain: m.newStrain(), done: map[int]trial{}}
	if s.Steps == 0 {
		s.Steps = math.MaxInt64
	}
	if s.Cores == 0 {
		s.Cores = runtime.GOMAXPROCS(0)
	}
	s.best.best = m.dispatch(s.strain)
	if s.best.makespan = m.newTimes().of(s.best.best); s.best.makespan > m.bound {
		if deadline, ok := ctx.Deadline(); ok {
			// Setting a trial up cannot be interrupted, and takes no longer than all this has.
			ctx, s.stop = context.WithDeadline(ctx, deadline.Add(-time.Since(began)))
		} else {
			ctx, s.stop = context.WithCancel(ctx)
		}
		defer s.stop()
		panics.Together(ctx, slices.Repeat([]func(context.Context){s.work}, s.Cores)...)
	}
	// Even the first schedule counts as a step, since 0 would ask for no limit.
	return m.schedule(s.best.best, max(s.best.steps, 1))
}

func (s *searching) work(ctx context.Context) {
	for ctx.Err() == nil {
		s.mu.Lock()
		n, allowed := s.next, s.Steps-s.offset
		s.next, s.offset = n+1, s.offset+trialSteps(n)
		s.mu.Unlock()
		if allowed <= 1 {
			return
		}
		s.count(n, s.try(ctx, n, allowed))
	}
}

func (s *searching) try(ctx context.Context, n int, allowed int64) trial {
	random := rand.New(rand.NewPCG(s.Seed, uint64(n)))
	policy := s.strain
	if n > 0 {
		policy = policy.varied(random)
	}
	a := s.newAnnealer(s.dispatch(policy), random)
	a.run(trialSteps(n), func(steps int64) bool { return steps < allowed && ctx.Err() == nil })
	return trial{best: a.best, makespan: a.target + 1, steps: min(a.steps, trialSteps(n), allowed), whole: a.steps >= trialSteps(n)}
}

// count takes in the trials that now follow on without a gap.
func (s *searching) count(n int, t trial) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done[n] = t
	for t, ok := s.done[s.counted]; ok && !s.broken; t, ok = s.done[s.counted] {
		delete(s.done, s.counted)
		if t.makespan < s.best.makespan {
			s.best.best, s.best.makespan = t.best, t.makespan
		}
		s.counted, s.best.steps = s.counted+1, s.best.steps+t.steps
		if s.broken = !t.whole || t.makespan <= s.bound; s.broken {
			s.stop()
		}
	}
}
