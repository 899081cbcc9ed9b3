package feed

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const maxFollowers = 20_000

// Position is where a reader stands in a log.
type Position struct {
	// Since is the last event that the reader has. Absent, it starts from now.
	Since wire.Optional[int64]
	// Epoch is the plan's epoch as the reader knows it, or 0.
	Epoch int
}

func errReset() error {
	return fault.Conflict("log_reset", "the plan's log no longer matches your position, as after a restore; read the board again, and follow from its seq")
}

// seq returns the position in the plan's log as it is now.
func (p Position) seq(plan journal.Plan) (int64, error) {
	since := p.Since.Or(plan.Seq)
	switch {
	case since < 0:
		return 0, fault.Invalid("since", "invalid_value", "must be 0 or more")
	case since > plan.Seq, p.Epoch != 0 && p.Epoch != plan.Epoch:
		return 0, errReset()
	}
	return since, nil
}

// Follower reads one plan's events, each once and in order. It is for one goroutine.
type Follower struct {
	feed  *Feed
	topic *topic
	seq   int64
}

// Follow starts to read a plan's log. Close the Follower when done.
func (f *Feed) Follow(ctx context.Context, by auth.Actor, planID string, from Position) (*Follower, error) {
	plan, err := f.planFor(ctx, by, planID, from)
	if err != nil {
		return nil, err
	}
	seq, err := from.seq(plan)
	if err != nil {
		return nil, err
	}
	return f.follow(plan, seq)
}

// planFor reads a plan for a new follower. Those who resume together share one read, or thousands would be refused for
// want of a connection, and their retries would starve the rest. That read may have begun before this call, so it
// serves only a position that it confirms.
func (f *Feed) planFor(ctx context.Context, by auth.Actor, planID string, from Position) (journal.Plan, error) {
	if from.Since.Given && by.Can(wire.RoleViewer, planID) == nil {
		shared, err, _ := f.planReads.Do(planID, func() (any, error) {
			return journal.ReadPlan(context.WithoutCancel(ctx), f.db.Querier, by, planID)
		})
		plan, _ := shared.(journal.Plan)
		if _, misfit := from.seq(plan); err == nil && misfit == nil || fault.Is(err, fault.KindUnavailable) {
			return plan, err
		}
	}
	return journal.ReadPlan(ctx, f.db.Querier, by, planID)
}

func (f *Feed) follow(plan journal.Plan, seq int64) (*Follower, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.count(); err != nil {
		return nil, err
	}
	return &Follower{feed: f, topic: f.join(plan), seq: seq}, nil
}

// count admits one more follower. The caller holds f.mu.
func (f *Feed) count() error {
	if f.followers >= maxFollowers {
		return fault.TooFast(5*time.Second, "busy", "this server has %d followers already; try again, or use another server", maxFollowers)
	}
	f.followers++
	return nil
}

// Seat counts a viewer that shares another's Follower against the limit on followers, until leave is called.
func (f *Feed) Seat() (leave func(), err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.followers--
	}, f.count()
}

// Followers returns how many sockets and long polls are open.
func (f *Feed) Followers() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.followers
}

// PlanID returns the plan that is followed.
func (fl *Follower) PlanID() string { return fl.topic.planID }

// Seq returns the last event that the follower was given.
func (fl *Follower) Seq() int64 { return fl.seq }

// Behind returns how many events are waiting for the follower.
func (fl *Follower) Behind() int64 { return max(0, fl.topic.currentHead()-fl.seq) }

// Next waits for the next batch. It may begin with events that the follower has had: those that are new
// come after the Seq from before the call.
func (fl *Follower) Next(ctx context.Context) (*Batch, error) {
	t := fl.topic
	for ctx.Err() == nil {
		batch, grown := t.after(fl.seq)
		if batch == nil && grown == nil {
			var err error
			if batch, err = t.older(fl.feed.db, fl.seq); err != nil {
				return nil, err
			}
		}
		if batch != nil {
			fl.seq = batch.Last()
			return batch, nil
		}
		select {
		case <-grown:
		case <-ctx.Done():
		case <-t.retired:
			return nil, errReset()
		}
	}
	return nil, context.Cause(ctx)
}

// Close releases the follower.
func (fl *Follower) Close() {
	f := fl.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	f.followers--
	if fl.topic.followers--; fl.topic.followers == 0 {
		f.retire(fl.topic)
	}
}
