package repos

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

const (
	dispatchInterval = 500 * time.Millisecond
	claimsAtOnce     = 50
	// leaseTime is how long a crash delays a repository. A round renews its lease for as long as it lasts.
	leaseTime     = `interval '8 seconds'`
	renewInterval = 2 * time.Second
	// badTokenPolls is how many polls' time a refused token rests, since a forge may ban an address that keeps trying one.
	badTokenPolls = 10
	longestRest   = time.Hour
)

// Run follows the forges until ctx ends. A repository is due when its poll is, or when its plan's log has grown. Each
// gets a goroutine on one server, so a slow forge holds up only its own.
func (s *Service) Run(ctx context.Context) {
	var working sync.WaitGroup
	defer working.Wait()
	for tick := time.Tick(dispatchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		var due []repoRow
		lease := rand.Text()
		s.report(ctx, s.db.Select(ctx, &due, `
			UPDATE repos SET lease = $1, lease_until = now() + `+leaseTime+`
			WHERE (plan_id, name) IN (
				SELECT r.plan_id, r.name FROM repos r JOIN plans p ON p.id = r.plan_id
				WHERE NOT p.archived AND lease_until < now() AND (next_poll_at <= now() OR trouble = '' AND cursor < p.seq)
				ORDER BY lease_until LIMIT $2
				FOR NO KEY UPDATE OF r SKIP LOCKED)
			RETURNING `+repoFields, lease, claimsAtOnce))
		for _, repo := range due {
			// After a panic, the lease is the pause before another try.
			working.Go(func() { panics.Log(s.log, "a repository", func() { s.work(ctx, repo, lease) }) })
		}
		s.forgetIdle()
	}
}

func (s *Service) report(ctx context.Context, err error) {
	// What is not found has been purged meanwhile.
	if err != nil && ctx.Err() == nil && !errors.Is(err, errLeaseLost) && !fault.Is(err, fault.KindUnavailable) && !fault.Is(err, fault.KindNotFound) {
		s.log.Error("cannot follow a forge", "error", err)
	}
}

// errLeaseLost ends a round whose repository has been edited or removed, or has gone to another server.
var errLeaseLost = errors.New("the repository is no longer this round's")

func (s *Service) work(ctx context.Context, repo repoRow, lease string) {
	held, lose := context.WithCancel(ctx)
	var keeping sync.WaitGroup
	defer keeping.Wait()
	defer lose()
	keeping.Go(func() {
		defer lose()
		s.keepLease(held, repo.repoKey, lease)
	})
	r := &round{Service: s, ctx: held, repo: repo, lease: lease}
	err := r.run()
	if held.Err() == nil {
		s.report(ctx, r.finish(err))
	}
	lose()
	keeping.Wait()
	brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = s.db.Exec(brief, `UPDATE repos SET lease = '', lease_until = now() WHERE plan_id = $1 AND name = $2 AND lease IN ($3, '')`, repo.PlanID, repo.Name, lease) // or it runs out
}

// keepLease returns when ctx ends, or the lease cannot be renewed.
func (s *Service) keepLease(ctx context.Context, key repoKey, lease string) {
	for tick := time.Tick(renewInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		brief, cancel := context.WithTimeout(ctx, 2*renewInterval)
		held, _ := s.db.Find(brief, new(bool), `
			UPDATE repos SET lease_until = now() + `+leaseTime+` WHERE plan_id = $1 AND name = $2 AND lease = $3 RETURNING true`, key.PlanID, key.Name, lease)
		if cancel(); !held {
			return
		}
	}
}

// finish stores how far a round has come or, if it failed, what the trouble is and when to try again.
func (r *round) finish(failure error) error {
	if failure == nil {
		return r.db.Exec(r.ctx, `
			UPDATE repos SET cursor = $4, pulls_since = $5, issues_since = $6, trouble = '', trouble_since = NULL
			WHERE plan_id = $1 AND name = $2 AND lease = $3`,
			r.repo.PlanID, r.repo.Name, r.lease, r.repo.Cursor, r.repo.PullsSince, r.repo.IssuesSince)
	}
	if errors.Is(failure, errLeaseLost) || fault.Is(failure, fault.KindUnavailable) {
		return failure
	}
	trouble, rest, unexpected := r.explain(failure)
	err := r.db.Exec(r.ctx, `
		UPDATE repos SET trouble = $4, trouble_since = coalesce(trouble_since, now()), next_poll_at = now() + make_interval(secs => $5)
		WHERE plan_id = $1 AND name = $2 AND lease = $3`, r.repo.PlanID, r.repo.Name, r.lease, short(trouble), rest.Seconds())
	return errors.Join(err, unexpected)
}

// explain says what a round's failure means to people, and how long to rest. It returns an error that only the log can explain.
func (r *round) explain(failure error) (trouble string, rest time.Duration, unexpected error) {
	refusal, byForge := errors.AsType[*forge.Error](failure)
	switch {
	case !byForge && fault.Is(failure, fault.KindConflict):
		return failure.Error(), r.poll, nil
	case !byForge:
		return "the server failed to follow the forge; its log has the cause", r.poll, failure
	case refusal.Cause == forge.RateLimited:
		rest = min(max(time.Until(refusal.RetryAt), r.poll), longestRest)
		return fmt.Sprintf("the token's rate limit is used up until %s (%v)", time.Now().Add(rest).UTC().Format("15:04 UTC"), failure), rest, nil
	case refusal.Cause == forge.BadToken:
		return fmt.Sprintf("the forge no longer takes the token; a server's admin can set a new one (%v)", failure), min(badTokenPolls*r.poll, longestRest), nil
	case refusal.Cause == forge.Unreachable:
		return fmt.Sprintf("the forge does not answer (%v)", failure), r.poll, nil
	default:
		return fmt.Sprintf("the forge refuses the token a part of its work (%v)", failure), r.poll, nil
	}
}
