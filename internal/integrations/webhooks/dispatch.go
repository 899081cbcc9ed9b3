package webhooks

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
)

const (
	dispatchInterval = 500 * time.Millisecond
	claimsAtOnce     = 100
	// leaseTime outlasts one attempt and its statements. It is also how long a crash delays a webhook.
	leaseTime = `interval '30 seconds'`
)

// Run delivers until ctx ends. Each webhook that has work gets a goroutine of its own on one server, so a
// dead receiver holds up only itself.
func (s *Service) Run(ctx context.Context) {
	var working sync.WaitGroup
	defer s.http.CloseIdleConnections()
	defer working.Wait()
	for tick := time.Tick(dispatchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		var ids []string
		lease := rand.Text()
		s.report(ctx, s.db.Select(ctx, &ids, `
			UPDATE webhooks SET lease = $1, lease_until = now() + `+leaseTime+`
			WHERE id IN (
				SELECT id FROM webhooks w
				WHERE paused_because = '' AND lease_until < now() AND next_attempt_at <= now()
				  AND (next_look_at <= now() OR cursor < (SELECT seq FROM plans WHERE id = w.plan_id)
				       OR EXISTS (SELECT FROM deliveries WHERE webhook_id = w.id AND NOT delivered))
				ORDER BY lease_until LIMIT $2
				FOR NO KEY UPDATE SKIP LOCKED)
			RETURNING id`, lease, claimsAtOnce))
		for _, id := range ids {
			// After a panic, the lease is the pause before another try.
			working.Go(func() { panics.Log(s.log, "a webhook", func() { s.work(ctx, id, lease) }) })
		}
	}
}

func (s *Service) report(ctx context.Context, err error) {
	// What is not found has been purged meanwhile.
	if err != nil && ctx.Err() == nil && !fault.Is(err, fault.KindUnavailable) && !fault.Is(err, fault.KindNotFound) {
		s.log.Error("cannot deliver webhooks", "error", err)
	}
}

// work delivers for one webhook until it has caught up, has failed, or is no longer this lease's.
func (s *Service) work(ctx context.Context, id, lease string) {
	var err error
	for more := true; more && err == nil; {
		more, err = s.step(ctx, id, lease)
	}
	s.report(ctx, err)
	if err != nil && ctx.Err() == nil {
		return // the lease is then the pause before another try
	}
	brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = s.db.Exec(brief, `UPDATE webhooks SET lease = '', lease_until = now() WHERE id = $1 AND lease = $2`, id, lease) // or it runs out
}

// step sends the oldest message that waits or, if there is none, queues more. It reports whether to go on.
func (s *Service) step(ctx context.Context, id, lease string) (more bool, err error) {
	var h hook
	held, err := s.db.Find(ctx, &h, `
		UPDATE webhooks w SET lease_until = now() + `+leaseTime+`,
			paused_because = CASE WHEN maker_id IS NULL OR EXISTS (
				SELECT FROM people p WHERE p.id = w.maker_id AND p.active AND (p.role = 'admin' OR EXISTS (
					SELECT FROM members WHERE plan_id = w.plan_id AND person_id = p.id AND role = 'admin')))
				THEN paused_because ELSE 'whoever set it is no longer an admin of the plan' END
		WHERE id = $1 AND lease = $2
		RETURNING `+hookFields, id, lease)
	if !held || h.PausedBecause != "" {
		return false, err
	}
	var m message
	waiting, err := s.db.Find(ctx, &m, `
		SELECT place, message_id, body FROM deliveries WHERE webhook_id = $1 AND NOT delivered ORDER BY place LIMIT 1`, id)
	switch {
	case err != nil:
		return false, err
	case !waiting:
		return s.fill(ctx, h, lease)
	}
	o := s.post(ctx, h, m)
	if ctx.Err() != nil {
		return false, ctx.Err() // the attempt does not count
	}
	return o.problem == "", s.note(ctx, h, m, o)
}

func (s *Service) note(ctx context.Context, h hook, m message, o outcome) error {
	failures, wait, count := 0, time.Duration(0), &s.Delivered
	if o.problem != "" {
		failures, wait, count = h.Failures+1, o.backoff(h.Failures), &s.Failed
	}
	count.Add(1)
	// If the webhook's address was edited meanwhile, it keeps its fresh start.
	err := s.db.Exec(ctx, `
		UPDATE webhooks SET failures = $3, next_attempt_at = now() + make_interval(secs => $4),
			paused_because = CASE WHEN $5 THEN 'the receiver answered 410 Gone' ELSE paused_because END
		WHERE id = $1 AND url = $2 AND failures + $3 > 0`, h.ID, h.URL, failures, wait.Seconds(), o.status == http.StatusGone)
	if err != nil {
		return err
	}
	return s.db.Exec(ctx, `
		UPDATE deliveries SET delivered = $4 = '', attempts = attempts + 1, status = $3, error = $4, last_attempt_at = now()
		WHERE webhook_id = $1 AND place = $2 AND NOT delivered`, h.ID, m.Place, o.status, o.problem)
}
