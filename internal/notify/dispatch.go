package notify

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/notify/watch"
	"github.com/planboard-dev/planboard/internal/runs/transcript"
)

const (
	dispatchInterval = 500 * time.Millisecond
	// couriers is how many people one server sends to at once, on each channel.
	couriers = 4
	// leaseTime outlasts one message and its statements. It is also how long a crash delays a person's messages.
	leaseTime = `interval '30 seconds'`
	// SendTime is the longest that a channel may take over one message.
	SendTime = 20 * time.Second
)

// Run delivers until ctx ends.
func (s *Service) Run(ctx context.Context) {
	jobs := []func(context.Context){s.watchRequests}
	for _, channel := range s.channels {
		jobs = append(jobs, func(ctx context.Context) { s.dispatch(ctx, channel) })
	}
	panics.Together(ctx, jobs...)
}

func repeat(ctx context.Context, step func()) {
	for tick := time.Tick(dispatchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			step()
		}
	}
}

func (s *Service) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && !fault.Is(err, fault.KindUnavailable) {
		s.log.Error("cannot send notifications", "error", err)
	}
}

// dispatch starts a courier for each queue that is due, up to a few. Each goes on to other queues while there are any.
func (s *Service) dispatch(ctx context.Context, channel Channel) {
	var working sync.WaitGroup
	defer working.Wait()
	busy := make(chan struct{}, couriers)
	repeat(ctx, func() {
		s.report(ctx, s.enrol(ctx, channel))
		for len(busy) < couriers {
			first, found := s.claim(ctx, channel)
			if !found {
				return
			}
			busy <- struct{}{}
			working.Go(func() {
				defer func() { <-busy }()
				for q, more := first, true; more; q, more = s.claim(ctx, channel) {
					// After a panic or a fault of the database, the lease is the pause before another try.
					s.report(ctx, panics.Catch(func() error { return s.deliver(ctx, channel, q) }))
				}
			})
		}
	})
}

// enrol gives a queue to each person whom a channel can reach, and to nobody else. A new one starts a moment ago, so
// it has no backlog, and misses nothing that came since the last round.
func (s *Service) enrol(ctx context.Context, channel Channel) error {
	return s.db.Exec(ctx, `
		WITH audience AS (SELECT id FROM people WHERE active AND id IN (`+channel.Audience()+`)),
		gone AS (
			DELETE FROM notice_queues WHERE channel = $1 AND person_id IN (
				SELECT person_id FROM notice_queues WHERE channel = $1 AND person_id NOT IN (SELECT id FROM audience) FOR UPDATE SKIP LOCKED))
		INSERT INTO notice_queues (person_id, channel, horizon, due_at)
		SELECT id, $1, now() - interval '30 seconds', now() + `+watch.SettleTime+` FROM audience a
		WHERE NOT EXISTS (SELECT FROM notice_queues WHERE person_id = a.id AND channel = $1)
		ORDER BY id ON CONFLICT DO NOTHING`, channel.Name())
}

// claim leases one queue that is due, or whose last lease ran out. Whatever wakes it from now on brings another round.
func (s *Service) claim(ctx context.Context, channel Channel) (q queue, found bool) {
	found, err := s.db.Find(ctx, &q, `
		UPDATE notice_queues q SET lease = $2, lease_until = now() + `+leaseTime+`, due_at = 'infinity'
		FROM people p LEFT JOIN notice_settings s ON s.person_id = p.id, (
			SELECT person_id, due_at FROM notice_queues
			WHERE channel = $1 AND CASE WHEN lease = '' THEN greatest(due_at, not_before) ELSE lease_until END <= now()
			ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) due
		WHERE q.channel = $1 AND q.person_id = due.person_id AND p.id = q.person_id
		RETURNING q.person_id, p.email, q.channel, q.stop_code, q.lease, q.horizon, q.told, q.failures, now() AS now,
		          CASE WHEN due.due_at <= q.not_before THEN q.streak ELSE 0 END AS streak,
		          greatest(q.digested_at, s.updated_at) AS digested_at, coalesce(s.settings, '{}') AS settings`, channel.Name(), rand.Text())
	s.report(ctx, err)
	return q, found
}

// watchRequests wakes those whom a new request for permission concerns, since no event tells of one.
func (s *Service) watchRequests(ctx context.Context) {
	type request struct {
		PlanID   string `db:"plan_id"`
		TaskID   string `db:"task_id"`
		RunID    string `db:"run_id"`
		Position int64  `db:"position"`
	}
	var known map[request]bool
	repeat(ctx, func() {
		var open []request
		err := s.db.Select(ctx, &open, `
			SELECT r.plan_id, r.task_id, r.id AS run_id, step.position
			FROM runs r, LATERAL (SELECT position FROM run_steps WHERE run_id = r.id AND `+transcript.Asking+`) step WHERE r.outcome IS NULL`)
		seen := map[request]bool{}
		for _, r := range open {
			if seen[r] = true; !known[r] && err == nil {
				err = watch.Wake(s.db.With(ctx), watch.Concern{PlanID: r.PlanID, Waiting: []string{r.TaskID}})
			}
		}
		if s.report(ctx, err); err == nil {
			known = seen
		}
	})
}
