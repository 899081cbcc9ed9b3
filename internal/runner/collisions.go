package runner

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/collide"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// lookAfterRun is how long after a run's end the lookout looks. The runs that end meanwhile share that look.
	lookAfterRun = time.Second
	// These are how many cards one look surveys, and merges it tries, in one repository. The last has no other to leave the rest to.
	lookBudget, lastLookBudget = 200, 2000
)

// lookout tells the board which cards in review collide. It works beside the runs, which only nudge it.
type lookout struct {
	clones  map[string]*clone.Clone // by name
	finders map[planRepo]*collide.Finder
	nudges  chan struct{}
}

type planRepo struct{ planID, repo string }

func newLookout(clones map[string]*clone.Clone) *lookout {
	return &lookout{clones: clones, finders: map[planRepo]*collide.Finder{}, nudges: make(chan struct{}, 1)}
}

// nudge asks for a look soon.
func (l *lookout) nudge() {
	select {
	case l.nudges <- struct{}{}:
	default:
	}
}

// start looks until ctx ends or stop is called. stop returns when no look is under way.
func (l *lookout) start(ctx context.Context, plans []queue) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	l.nudge()
	go func() {
		defer close(stopped)
		for tick := time.Tick(watchEvery); l.await(ctx, tick); {
			l.look(ctx, plans, lookBudget)
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}

// await returns true when a look is due, and false once ctx has ended.
func (l *lookout) await(ctx context.Context, tick <-chan time.Time) bool {
	var soon <-chan time.Time
	for {
		select {
		case <-l.nudges:
			if soon == nil {
				soon = time.After(lookAfterRun)
			}
		case <-soon:
			return true
		case <-tick:
			return true
		case <-ctx.Done():
			return false
		}
	}
}

// look gives up in silence on what fails, since the next look tries again.
func (l *lookout) look(ctx context.Context, plans []queue, budget int) {
	if len(l.clones) == 0 {
		return
	}
	for _, q := range plans {
		l.lookAt(ctx, q.client.With(client.WithRetryFor(0)), q.plan.ID, budget)
	}
}

func (l *lookout) lookAt(ctx context.Context, agent *client.Client, planID string, budget int) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	byRepo := map[string][]wire.Task{}
	for task, err := range agent.Tasks(ctx, planID, wire.TaskFilter{State: wire.StateReview}) {
		if err == nil && task.TrialCommit() != "" && l.clones[task.Repo()] != nil {
			byRepo[task.Repo()] = append(byRepo[task.Repo()], task)
		}
	}
	if len(byRepo) == 0 {
		return
	}
	plan, err := agent.Plan(ctx, planID) // its base branch may have changed
	if err != nil {
		return
	}
	for repo, tasks := range byRepo {
		for _, report := range l.finder(planRepo{planID, repo}).Find(ctx, plan.BaseBranch, tasks, budget) {
			_, _ = agent.ReportCollisions(ctx, report.TaskID, report.Trials)
		}
	}
}

func (l *lookout) finder(key planRepo) *collide.Finder {
	if l.finders[key] == nil {
		l.finders[key] = &collide.Finder{Clone: l.clones[key.repo]}
	}
	return l.finders[key]
}
