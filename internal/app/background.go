package app

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/files"
)

const (
	leaseInterval     = 250 * time.Millisecond
	reviewInterval    = time.Second
	noticeInterval    = time.Second
	recurringInterval = 2 * time.Second
	indexInterval     = 2 * time.Second
	transferInterval  = time.Minute
	sweepInterval     = 10 * time.Minute
	// planPatience is how long a job stays with one plan before it leaves that to finish, and starts on the next.
	planPatience = 50 * time.Millisecond
)

// A job is background work that is done again and again. Each has a goroutine of its own, so none waits for another.
type job struct {
	what  string
	every time.Duration
	do    func(context.Context) error
}

func (a *App) jobs() []job {
	sweepLogs := func(ctx context.Context) error { return a.Runs.SweepLogs(ctx, a.keepLogs) }
	sweepUploads := func(ctx context.Context) error { return files.Sweep(ctx, a.db) }
	jobs := []job{
		a.perPlan("end expired runs, or log their notes", leaseInterval, a.Runs.PlansToTend, a.Runs.Tend),
		a.perPlan("settle negotiations", leaseInterval, a.Team.PlansToSettle, a.Team.Settle),
		a.perPlan("call people to reviews that no agent has taken", reviewInterval, a.Runs.PlansAwaitingReview, a.Runs.CallPeople),
		a.perPlan("cancel wholes that are no longer wanted", reviewInterval, a.Runs.PlansWithWholes, a.Runs.CancelUnwantedWholes),
		a.perPlan("make recurring cards", recurringInterval, a.Recurring.PlansDue, a.Recurring.MakeDue),
		a.perPlan("restore stranded cards", transferInterval, a.Tasks.PlansWithStranded, a.Tasks.RestoreStranded),
		{"bring the search index up to date", indexInterval, a.Search.Fill},
		{"estimate the runs that a new price has missed", sweepInterval, a.Costs.CatchUp},
		{"keep the watchers up to date", noticeInterval, a.Watch.Follow},
		{"sweep idempotency keys", sweepInterval, a.journal.Sweep},
		{"sweep expired credentials", sweepInterval, a.Auth.Sweep},
		{"sweep session plans", sweepInterval, a.Docs.Sweep},
		{"sweep the output of old runs", sweepInterval, sweepLogs},
		{"sweep unfinished uploads", sweepInterval, sweepUploads},
	}
	if a.Mail.Enabled() {
		jobs = append(jobs, job{"mail invitations and password links", noticeInterval, a.Mail.SendAccountMails})
	}
	return jobs
}

func (a *App) repeat(ctx context.Context, j job) {
	for tick := time.Tick(j.every); ; {
		a.report(ctx, slog.LevelWarn, j.what, panics.Catch(func() error { return j.do(ctx) }))
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

func (a *App) report(ctx context.Context, level slog.Level, what string, err error) {
	if err != nil && ctx.Err() == nil && !fault.Is(err, fault.KindUnavailable) {
		a.Log.Log(ctx, level, "cannot "+what, "error", err)
	}
}

// perPlan returns a job that tends each plan that is due, one at a time, so that it needs one connection.
//
// tend must write with journal.TryAsServer. That passes over a plan that is locked elsewhere, but it can wait behind
// this server's own writes, such as an import. It holds no connection then, so the job goes on without it.
func (a *App) perPlan(what string, every time.Duration, due func(context.Context) ([]string, error), tend func(context.Context, string) error) job {
	var underWay sync.Map // by plan
	return job{what, every, func(ctx context.Context) error {
		planIDs, err := due(ctx)
		for _, planID := range planIDs {
			if _, waiting := underWay.LoadOrStore(planID, true); waiting {
				continue
			}
			done := make(chan struct{})
			a.running.Go(func() {
				defer close(done)
				defer underWay.Delete(planID)
				a.report(ctx, slog.LevelError, what, panics.Catch(func() error { return tend(ctx, planID) }))
			})
			select {
			case <-done:
			case <-time.After(planPatience):
			}
		}
		return err
	}}
}
