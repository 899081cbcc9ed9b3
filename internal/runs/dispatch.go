package runs

import (
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/feed"
)

const (
	// reviewInterval catches what no event tells of: an agent's new capability, or a new day.
	reviewInterval = 5 * time.Second
	// awayPause is the wait before another look, when the database did not answer.
	awayPause = time.Second
)

// A dispatcher looks at what a room's claims could take, without the plan's lock, and calls one claim for each task.
// It keeps no account of tasks between looks, and it looks again after every call, so no task is ever forgotten.
type dispatcher struct {
	*Service
	room *room
	news *news // nil until it follows the plan
}

// dispatch serves a room until it closes, or until an error that its claims are to get.
func (s *Service) dispatch(r *room) error {
	d := &dispatcher{Service: s, room: r}
	review := time.NewTicker(s.reviewEvery)
	defer review.Stop()
	var last outlook
	for {
		var err error
		select {
		case <-r.ctx.Done():
			return nil
		case <-r.stirred:
		case <-d.news.offers():
		case <-d.news.releases(last.heldBack):
		case <-last.alarm():
		case <-review.C:
			err = d.review()
		}
		began := time.Now()
		if err == nil {
			last, err = d.look()
		}
		switch {
		case fault.Is(err, fault.KindUnavailable):
			last = outlook{again: time.Now().Add(awayPause)}
		case err != nil:
			return err
		default:
			time.Sleep(time.Since(began)) // so that a plan whose looks are slow gets half a connection at most
		}
	}
}

// outlook is what a look has learnt about when the next is due.
type outlook struct {
	// heldBack means that a task may be ready, and yet out of every claim's reach.
	heldBack bool
	// again is when a task's rest ends, or zero.
	again time.Time
}

func (o outlook) alarm() <-chan time.Time {
	if o.again.IsZero() {
		return nil
	}
	return time.After(time.Until(o.again))
}

// look calls as many claims as there are tasks for, in their order.
func (d *dispatcher) look() (outlook, error) {
	if err := d.follow(); err != nil {
		return outlook{}, err
	}
	// Both are taken before the read, so that whatever happens after it brings another look.
	d.news.clear()
	called, asleep := d.room.waiters()
	if len(asleep) == 0 {
		return outlook{}, nil
	}
	supply, err := readSupply(d.db.With(d.room.ctx), d.room.planID, slices.Concat(called, asleep))
	if err != nil {
		return outlook{}, err
	}
	d.Looks.Add(1)
	for _, w := range called {
		supply.take(w.claimer)
	}
	for _, w := range asleep {
		// One that was called in vain, with nothing changed since, would only go round in circles.
		if w.calledAt == supply.plan.Seq {
			continue
		}
		if supply.plan.Archived || supply.take(w.claimer) { // a try tells it that the plan is archived
			w.calledAt = supply.plan.Seq
			d.room.wake(w)
		}
	}
	return supply.outlook, nil
}

// follow starts to read the plan's events, before the first look.
func (d *dispatcher) follow() error {
	if d.news != nil {
		return nil
	}
	follower, err := d.feed.Follow(d.room.ctx, auth.Server, d.room.planID, feed.Position{})
	if err != nil {
		return err
	}
	d.news = newNews()
	go func() {
		defer follower.Close()
		d.room.close(panics.Catch(func() error { return d.news.gather(d.room.ctx, follower) }))
	}()
	return nil
}

// review keeps the room's agents online, and reads their capabilities again.
func (d *dispatcher) review() error {
	all := slices.Concat(d.room.waiters())
	capabilities, err := d.agents.StillSeen(d.room.ctx, namesOf(all))
	if err != nil {
		return err
	}
	for _, w := range all {
		w.Capabilities, w.calledAt = capabilities[w.Name], 0
	}
	return nil
}

func namesOf(waiters []*waiter) []string {
	names := make([]string, len(waiters))
	for i, w := range waiters {
		names[i] = w.Name
	}
	return names
}
