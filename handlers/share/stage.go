package share

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/views/kit"
)

const (
	// After each read a stage rests for leastRest, or for restFactor times as long as the read took. That
	// bounds its share of the server, however large and busy its plans are.
	leastRest   = 200 * time.Millisecond
	restFactor  = 20
	longestRest = 5 * time.Second
	// idleRead lets done cards grow old in a plan where nothing happens.
	idleRead = 10 * time.Minute
	// lookEvery is how soon a stage finds that its share was edited.
	lookEvery = time.Second
)

type stageKey struct {
	shareID, settings string
	extent            shares.Extent
}

// stage keeps one share's scene current for all who are watching it on this server.
type stage struct {
	viewers int // guarded by the stages' lock
	stop    context.CancelFunc

	mu      sync.Mutex
	scene   *scene
	stale   bool          // a read is due, so a page that has just loaded may be ahead of the scene
	err     error         // why it has stopped
	changed chan struct{} // closed, and replaced, after each read
}

type stages struct {
	mu   sync.Mutex
	open map[stageKey]*stage
}

// join returns the share's stage, with one more viewer until leave is called.
func (d *door) join(share shares.Opened, extent shares.Extent) (_ *stage, leave func()) {
	key, all := stageKey{share.ID, share.Settings(), extent}, &d.stages
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.open[key]
	forget := func() {
		if all.open[key] == s {
			delete(all.open, key)
		}
	}
	if s == nil {
		ctx, stop := context.WithCancel(kit.WithPrefix(context.Background(), d.gate.Prefix()))
		s = &stage{stop: stop, stale: true, changed: make(chan struct{})}
		all.open[key] = s
		go func() {
			err := d.catch(func() error { return d.play(ctx, s, share, extent) })
			all.mu.Lock()
			defer all.mu.Unlock()
			forget()
			s.publish(nil, err)
		}()
	}
	s.viewers++
	return s, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		if s.viewers--; s.viewers == 0 {
			forget()
			s.stop()
		}
	}
}

// catch runs one of a stage's goroutines. A panic there ends the stage, whose pages then connect again.
func (d *door) catch(work func() error) (err error) {
	if panics.Log(d.app.Log, "a share's reader", func() { err = work() }) {
		return errors.New("the share's reader panicked")
	}
	return err
}

func (s *stage) publish(next *scene, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scene, s.err, s.stale = next, err, false
	close(s.changed)
	s.changed = make(chan struct{})
}

// play reads the board again whenever one of its plans has changed, until it cannot.
func (d *door) play(ctx context.Context, s *stage, share shares.Opened, extent shares.Extent) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	wake := make(chan struct{}, 1)
	for _, planID := range share.PlanIDs {
		follower, err := d.app.Feed.Follow(ctx, share.Viewer, planID, feed.Position{})
		if err != nil {
			return err
		}
		go func() { fail(d.catch(func() error { return listen(ctx, follower, wake) })) }()
	}
	go func() { fail(d.catch(func() error { return d.awaitChange(ctx, share) })) }()
	for last := (*scene)(nil); ; {
		began := time.Now()
		shared, err := d.app.Shares.Board(ctx, share, extent)
		if err != nil {
			return err
		}
		if last, err = newScene(ctx, last, shared); err != nil {
			return err
		}
		s.publish(last, nil)
		rested := time.After(min(max(leastRest, restFactor*time.Since(began)), longestRest))
		select {
		case <-wake:
		case <-time.After(idleRead):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		s.mu.Lock()
		s.stale = true
		s.mu.Unlock()
		select {
		case <-rested:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// awaitChange returns once the share has been edited, on any server. Its pages then connect again, under its new settings.
func (d *door) awaitChange(ctx context.Context, share shares.Opened) error {
	for tick := time.Tick(lookEvery); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if outdated, _ := d.app.Shares.Outdated(ctx, share); outdated { // after an error, the next look asks again
			return fault.TooFast(0, "share_changed", "the share has changed; connect again")
		}
	}
}

func listen(ctx context.Context, follower *feed.Follower, wake chan<- struct{}) error {
	defer follower.Close()
	for {
		if _, err := follower.Next(ctx); err != nil {
			return err
		}
		select {
		case wake <- struct{}{}:
		default:
		}
	}
}
