package feed

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	maxRenderedBytes = 4 << 20
	renderWait       = 20 * time.Second
)

// Rendering is a run of events, and what they look like in one view. Followers share it, so it must not be changed.
type Rendering struct {
	*Batch
	Text []byte

	view string
}

// follows reports whether the rendering holds the event after seq.
func (r *Rendering) follows(seq int64) bool { return r.Entries[0].Seq <= seq+1 && seq < r.Last() }

func (r *Rendering) size() int { return r.Batch.size() + len(r.Text) + len(r.view) }

// Render says what a batch looks like. It works for every follower with the same view.
type Render func(context.Context, *Batch) ([]byte, error)

// NextRendered is Next for a follower that needs its events rendered. Of those who name the same view, the first to
// ask renders them for all.
func (fl *Follower) NextRendered(ctx context.Context, view string, render Render) (*Rendering, error) {
	had, t := fl.seq, fl.topic
	batch, err := fl.Next(ctx)
	if err != nil {
		return nil, err
	}
	found := t.rendered.find(view, had)
	for found == nil || !found.follows(had) {
		shared, err, _ := t.rendered.underWay.Do(view, func() (any, error) {
			if meanwhile := t.rendered.find(view, had); meanwhile != nil {
				return meanwhile, nil
			}
			return t.render(context.WithoutCancel(ctx), batch, view, render)
		})
		if err != nil {
			fl.seq = had
			return nil, err
		}
		found, _ = shared.(*Rendering)
	}
	fl.seq = found.Last()
	return found, nil
}

// render renders a batch and the events that have come since. A plan's views take turns, so together they hold one
// connection, and the more of them there are, the more events each rendering covers.
func (t *topic) render(ctx context.Context, batch *Batch, view string, render Render) (*Rendering, error) {
	ctx, stop := context.WithTimeout(ctx, renderWait)
	defer stop()
	select {
	case t.renderTurn <- struct{}{}:
		defer func() { <-t.renderTurn }()
	case <-ctx.Done():
		return nil, fault.Unavailable(ctx.Err())
	}
	batch = t.extend(batch)
	text, err := render(ctx, batch)
	if err != nil {
		return nil, err
	}
	rendering := &Rendering{Batch: batch, Text: text, view: view}
	t.rendered.keep(rendering)
	return rendering, nil
}

// extend returns a batch with the later events that are in memory, until it is a page long.
func (t *topic) extend(batch *Batch) *Batch {
	longer := &Batch{Entries: slices.Clip(batch.Entries)}
	for len(longer.Entries) < batchPage.Rows {
		next, _ := t.after(longer.Last())
		if next == nil {
			break
		}
		longer.Entries = append(longer.Entries, next.After(longer.Last())...)
	}
	return longer
}

// renderings keeps a plan's latest renderings.
type renderings struct {
	underWay singleflight.Group

	mu     sync.Mutex
	all    []*Rendering            // the oldest first
	byView map[string][]*Rendering // likewise
	bytes  int
	purged int64 // a rendering that ends before this seq may show a task that has been purged
}

// find returns a rendering that holds the event after seq, or nil.
func (rs *renderings) find(view string, seq int64) *Rendering {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for _, r := range slices.Backward(rs.byView[view]) {
		if r.follows(seq) && r.Last() >= rs.purged {
			return r
		}
	}
	return nil
}

func (rs *renderings) keep(r *Rendering) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.all = append(rs.all, r)
	rs.byView[r.view] = append(rs.byView[r.view], r)
	rs.bytes += r.size()
	for rs.bytes > maxRenderedBytes {
		oldest := rs.all[0]
		rs.all = dropFirst(rs.all)
		rs.byView[oldest.view] = dropFirst(rs.byView[oldest.view])
		if len(rs.byView[oldest.view]) == 0 {
			delete(rs.byView, oldest.view)
		}
		rs.bytes -= oldest.size()
	}
}

// notePurge withdraws the renderings from before a purge.
func (rs *renderings) notePurge(seq int64) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.purged = seq
}

// dropFirst also lets go of what it drops, which the slice's array would otherwise keep.
func dropFirst[T any](queue []*T) []*T {
	queue[0] = nil
	return queue[1:]
}
