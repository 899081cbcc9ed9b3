package feed

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxRecentBatches = 256
	maxRecentBytes   = 2 << 20
	// readPause gathers a busy plan's events into fewer, larger batches.
	readPause = 5 * time.Millisecond
)

var batchPage = db.Page{Rows: 500, Bytes: maxBatchBytes}

// topic is the end of one plan's log, kept in memory while the plan has followers.
type topic struct {
	planID    string
	epoch     int
	followers int // guarded by the Feed's lock
	wake      chan struct{}
	retired   chan struct{}
	catchUps  singleflight.Group

	renderTurn chan struct{} // holds a value while a view is rendered
	rendered   renderings

	mu       sync.Mutex
	head     int64
	recent   []*Batch // consecutive, up to head
	bytes    int
	grown    chan struct{} // closed, and replaced, when head moves
	sleepers map[*sleeper]struct{}
}

// join returns the plan's topic, with one more follower. The caller holds f.mu.
func (f *Feed) join(plan journal.Plan) *topic {
	t := f.topics[plan.ID]
	if t != nil && t.epoch != plan.Epoch {
		f.retire(t)
		t = nil
	}
	if t == nil {
		t = &topic{
			planID: plan.ID, epoch: plan.Epoch, head: plan.Seq,
			wake: make(chan struct{}, 1), retired: make(chan struct{}), grown: make(chan struct{}),
			renderTurn: make(chan struct{}, 1), rendered: renderings{byView: map[string][]*Rendering{}},
			sleepers: map[*sleeper]struct{}{},
		}
		f.topics[plan.ID] = t
		signal(t.wake) // the log may have grown since the plan was read
		go panics.Restart(context.Background(), f.log, func(ctx context.Context) { t.run(ctx, f.db) })
	}
	t.followers++
	return t
}

// retire ends a topic. Any follower that it still has is told to start again. The caller holds f.mu.
func (f *Feed) retire(t *topic) {
	if f.topics[t.planID] == t {
		delete(f.topics, t.planID)
		close(t.retired)
	}
}

func (t *topic) run(ctx context.Context, database *db.DB) {
	for {
		select {
		case <-t.retired:
			return
		case <-t.wake:
		}
		// After an error, the Feed's poll sees that the head is behind, and wakes this again.
		entries, more, _ := ReadAfter(ctx, database.Querier, t.planID, t.epoch, t.currentHead(), batchPage)
		if len(entries) == 0 {
			continue
		}
		t.add(&Batch{Entries: entries})
		if more {
			signal(t.wake)
		} else {
			time.Sleep(readPause)
		}
	}
}

func (t *topic) add(batch *Batch) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(batch.Entries, func(e Entry) bool { return e.Type == wire.TaskPurged }) {
		t.recent, t.bytes = nil, 0 // they may hold what has been blanked in the table
		t.rendered.notePurge(batch.Last())
	}
	t.head, t.recent, t.bytes = batch.Last(), append(t.recent, batch), t.bytes+batch.size()
	for len(t.recent) > maxRecentBatches || t.bytes > maxRecentBytes && len(t.recent) > 1 {
		t.bytes -= t.recent[0].size()
		t.recent = dropFirst(t.recent)
	}
	t.wakeSleepers(batch)
	close(t.grown)
	t.grown = make(chan struct{})
}

func (t *topic) currentHead() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.head
}

// after returns the batch that holds the event after seq or, if there is no such event yet, a channel to
// wait on. It returns neither if that event is too old to be in memory.
func (t *topic) after(seq int64) (*Batch, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if seq >= t.head {
		return nil, t.grown
	}
	if len(t.recent) == 0 || seq+1 < t.recent[0].Entries[0].Seq {
		return nil, nil
	}
	i, _ := slices.BinarySearchFunc(t.recent, seq+1, func(b *Batch, seq int64) int { return int(b.Last() - seq) })
	return t.recent[i], nil
}

// older reads the batch after seq from the table, once for all the followers that ask for it meanwhile.
func (t *topic) older(database *db.DB, seq int64) (*Batch, error) {
	shared, err, _ := t.catchUps.Do(strconv.FormatInt(seq, 10), func() (any, error) {
		entries, _, err := ReadAfter(context.Background(), database.Querier, t.planID, t.epoch, seq, batchPage)
		if err == nil && len(entries) == 0 {
			err = errReset()
		}
		return &Batch{Entries: entries}, err
	})
	batch, _ := shared.(*Batch)
	return batch, err
}
