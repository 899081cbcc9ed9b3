package notify

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/inbox"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// overlap is how far each reading of an inbox reaches behind the last, since a write commits some time after its date.
	overlap = 15 * time.Minute
	// lookInterval brings a reading even if nothing wakes the queue, as after a change of roles.
	lookInterval = 10 * time.Minute
	// recordTime is how long a server that is shutting down may take to note what it has sent.
	recordTime = 2 * time.Second
)

// pauses follow the messages of a burst, in turn. What comes during one is gathered into the next message.
var pauses = []time.Duration{5 * time.Second, 15 * time.Second, 30 * time.Second, time.Minute}

// Backoff is the wait before another try, after some failures in a row.
func Backoff(failures int) time.Duration {
	const brief, long, patientFor = 30 * time.Second, 5 * time.Minute, 60
	if failures > patientFor {
		return long
	}
	return min(time.Second<<min(failures, 5), brief)
}

// queue is a leased row of notice_queues, as a round changes it.
type queue struct {
	Person
	Channel    string           `db:"channel"`
	Lease      string           `db:"lease"`
	Horizon    time.Time        `db:"horizon"`
	Told       pq.StringArray   `db:"told"`
	Streak     int              `db:"streak"`
	Failures   int              `db:"failures"`
	DigestedAt time.Time        `db:"digested_at"`
	Chosen     db.JSON[choices] `db:"settings"`
	// Now is the database's clock, when the round began.
	Now time.Time `db:"now"`
}

// round is one reading of a person's inbox for one channel, and the messages that come of it.
type round struct {
	*Service
	queue
	channel Channel
	// next is when the queue is due again, unless something wakes it.
	next time.Time
	sent bool
}

var errLeaseLost = errors.New("another server has taken the queue over")

// undelivered is a channel's failure, as opposed to one of ours.
type undelivered struct{ error }

func (s *Service) deliver(ctx context.Context, channel Channel, q queue) error {
	r := &round{Service: s, queue: q, channel: channel, next: q.Now.Add(lookInterval)}
	err := r.run(ctx)
	var pause time.Duration
	failure, failed := errors.AsType[undelivered](err)
	switch {
	case ctx.Err() != nil: // the next server goes on at once
		r.next = r.Now
	case failed:
		if r.Failures++; r.Failures == 1 {
			s.log.Warn("cannot notify someone, and will keep trying", "channel", r.Channel, "person", r.ID, "error", failure.error)
		}
		r.next, pause = r.Now, Backoff(r.Failures)
	case errors.Is(err, errLeaseLost):
		return nil
	case err != nil:
		return err
	case r.sent:
		pause = pauses[min(r.Streak, len(pauses)-1)]
		r.Streak, r.Failures = r.Streak+1, 0
	default:
		r.Streak, r.Failures = 0, 0
	}
	return r.release(ctx, pause)
}

func (r *round) run(ctx context.Context) error {
	chosen := r.Chosen.V
	if end, quiet := chosen.quietUntil(r.Now); quiet {
		r.dueBy(end)
		return nil
	}
	person, err := r.auth.Person(ctx, r.ID)
	if fault.Is(err, fault.KindUnauthenticated) { // they have just been deactivated
		return nil
	}
	if err != nil {
		return err
	}
	calls, err := r.readCalls(ctx, person)
	if err != nil {
		return err
	}
	told := setOf(r.Told)
	fresh := slices.DeleteFunc(slices.Clone(calls), func(call inbox.Call) bool {
		return told[call.Key] || !chosen.wants(r.Channel, wire.NoticeKind(call.Kind))
	})
	if r.digestIsDue() {
		err = r.sendDigest(ctx, person, fresh)
	} else {
		err = r.sendNews(ctx, fresh)
	}
	if err != nil {
		return err
	}
	r.Told = keysOf(calls)
	if passed := r.Now.Add(-overlap); passed.After(r.Horizon) {
		r.Horizon = passed
	}
	return nil
}

func setOf(keys []string) map[string]bool {
	set := make(map[string]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}

func (r *round) dueBy(moment time.Time) {
	if moment.Before(r.next) {
		r.next = moment
	}
}

// readCalls returns what has reached the person since the horizon, and has the queue come due for what is still to reach them.
func (r *round) readCalls(ctx context.Context, person auth.Actor) (arrived []inbox.Call, err error) {
	calls, err := r.inbox.Calls(ctx, person, r.Horizon)
	for _, call := range calls {
		if call.Pending {
			r.dueBy(call.ReachesAt)
		} else {
			arrived = append(arrived, call)
		}
	}
	return arrived, err
}

func (r *round) digestIsDue() bool {
	chosen := r.Chosen.V
	if !chosen.wants(r.Channel, wire.NoticeDigest) {
		return false
	}
	last, next := chosen.digestAt().around(r.Now.In(chosen.zone()))
	r.dueBy(next)
	return last.After(r.DigestedAt)
}

// sendDigest lists all that needs the person, if anything does. That includes what is fresh, which gets no message of its own.
func (r *round) sendDigest(ctx context.Context, person auth.Actor, fresh []inbox.Call) error {
	today := r.Now.In(r.Chosen.V.zone())
	box, err := r.inbox.Find(ctx, person, wire.InboxQuery{Mine: true, Today: today.Format(time.DateOnly)})
	if err != nil {
		return err
	}
	if len(box.Items) > 0 {
		if err := r.send(ctx, digest(box.Items, today), fresh); err != nil {
			return err
		}
	}
	r.DigestedAt = r.Now
	return nil
}

func (r *round) sendNews(ctx context.Context, fresh []inbox.Call) error {
	for _, batch := range batches(fresh) {
		if err := r.send(ctx, compose(batch), batch); err != nil {
			return err
		}
	}
	return nil
}

// send first stores what has been told so far and renews the lease, so that no two servers send the same.
func (r *round) send(ctx context.Context, m Message, about []inbox.Call) error {
	held, err := r.db.Find(ctx, new(bool), `
		UPDATE notice_queues SET told = $4, lease_until = now() + `+leaseTime+`
		WHERE person_id = $1 AND channel = $2 AND lease = $3 RETURNING true`, r.ID, r.Channel, r.Lease, r.Told)
	if err != nil {
		return err
	}
	if !held {
		return errLeaseLost
	}
	sending, cancel := context.WithTimeout(ctx, SendTime)
	defer cancel()
	if err := r.channel.Send(sending, r.Person, m); err != nil {
		return undelivered{err}
	}
	r.Told, r.sent = append(r.Told, keysOf(about)...), true
	return nil
}

// release stores the round's progress, and ends its lease.
func (r *round) release(ctx context.Context, pause time.Duration) error {
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), recordTime)
		defer cancel()
	}
	return r.db.Exec(ctx, `
		UPDATE notice_queues SET lease = '', horizon = $4, told = $5, streak = $6, failures = $7, digested_at = $8,
			due_at = least(due_at, $9), not_before = now() + make_interval(secs => $10)
		WHERE person_id = $1 AND channel = $2 AND lease = $3`,
		r.ID, r.Channel, r.Lease, r.Horizon, r.Told, r.Streak, r.Failures, r.DigestedAt, r.next, pause.Seconds())
}

func keysOf(calls []inbox.Call) []string {
	keys := make([]string, len(calls))
	for i, call := range calls {
		keys[i] = call.Key
	}
	return keys
}
