package runs

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/wire"
)

// A run has two bells, so that its runner is not woken by each step that it reports.
func stepsBell(runID string) string    { return "steps/" + runID }
func steeringBell(runID string) string { return "steering/" + runID }

// stirringTypes are the events of its task that can be news to whoever waits on a run.
var stirringTypes = []wire.EventType{wire.CommentAdded, wire.CommentEdited, wire.ThreadReplied, wire.RunEnded, wire.TaskPurged}

// await returns a run once it has news or has ended, or the wait is over. It holds no connection meanwhile.
func (s *Service) await(ctx context.Context, by auth.Actor, id, bell string, wait time.Duration, hasNews func(head) (bool, error)) (r head, err error) {
	look := func() (done bool) {
		if r, err = s.findHead(ctx, by, id); err == nil {
			done, err = hasNews(r)
		}
		return done || err != nil || r.Ended
	}
	if look() || wait <= 0 {
		return r, err
	}
	waiting, stop := context.WithTimeout(ctx, wait)
	defer stop()
	rung, stopListening := s.feed.Listen(bell)
	defer stopListening()
	stirred, err := s.watchTask(waiting, r)
	if err != nil {
		return r, err
	}
	for !look() {
		select {
		case <-rung:
		case <-stirred:
		case <-time.After(s.db.PollInterval()):
		case <-waiting.Done():
			if refusal, ok := errors.AsType[*fault.Error](context.Cause(waiting)); ok { // it has lost its access
				return r, refusal
			}
			return r, nil
		}
	}
	return r, err
}

// watchTask tells of the stirring events of a run's task, until ctx ends or the log cannot be followed.
func (s *Service) watchTask(ctx context.Context, r head) (<-chan struct{}, error) {
	follower, err := s.feed.Follow(context.WithoutCancel(ctx), auth.Server, r.PlanID, feed.Position{})
	if err != nil {
		return nil, err
	}
	stirs := func(e feed.Entry) bool { return e.TaskID == r.TaskID && slices.Contains(stirringTypes, e.Type) }
	stirred := make(chan struct{}, 1)
	go func() {
		defer follower.Close()
		_ = panics.Catch(func() error { // the waiter polls too
			for follower.SkipTo(ctx, stirs) == nil {
				signal(stirred)
			}
			return nil
		})
	}()
	return stirred, nil
}
