package feed

import (
	"context"
	"slices"
)

// A sleeper is a follower that is to be woken only for some events.
type sleeper struct {
	seq    int64 // the last event that it has passed
	wanted func(Entry) bool
	woken  chan struct{}
}

// SkipTo waits for an event that is wanted, and moves the follower past that event's batch. Other events do not wake
// it, so a write costs little however many wait like this. wanted must be quick: it runs on the plan's one reader.
func (fl *Follower) SkipTo(ctx context.Context, wanted func(Entry) bool) error {
	t := fl.topic
	s := &sleeper{seq: fl.seq, wanted: wanted, woken: make(chan struct{})}
	for !t.putToSleep(s) { // it is behind
		batch, err := fl.Next(ctx)
		if err != nil || s.pass(batch) {
			return err
		}
	}
	defer t.forget(s)
	select {
	case <-s.woken:
		fl.seq = s.seq
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-t.retired:
		return errReset()
	}
}

// pass moves the sleeper past a batch, and reports whether it wants any event of it.
func (s *sleeper) pass(batch *Batch) bool {
	if batch.Last() <= s.seq {
		return false
	}
	news := batch.After(s.seq)
	s.seq = batch.Last()
	return slices.ContainsFunc(news, s.wanted)
}

// putToSleep takes a sleeper only if it has passed all that the topic has read.
func (t *topic) putToSleep(s *sleeper) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s.seq < t.head {
		return false
	}
	t.sleepers[s] = struct{}{}
	return true
}

func (t *topic) forget(s *sleeper) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.sleepers, s)
}

// wakeSleepers wakes those that want an event of a new batch. The caller holds t.mu.
func (t *topic) wakeSleepers(batch *Batch) {
	for s := range t.sleepers {
		if s.pass(batch) {
			delete(t.sleepers, s)
			close(s.woken)
		}
	}
}
