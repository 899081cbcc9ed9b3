// Package feed is the read path of the log: catch up from the table, then follow. A server reads each new
// event once, however many follow it, and a follower that is slow holds up nobody.
package feed

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/ident"
)

const (
	channel = "planboard_events"
	// notifyPause gathers a busy plan's commits into one notification.
	notifyPause = 10 * time.Millisecond
)

// Feed hands plans' events to their readers.
type Feed struct {
	db     *db.DB
	log    *slog.Logger
	server string // tells this server's notifications from the others'

	planReads singleflight.Group

	mu        sync.Mutex
	topics    map[string]*topic
	followers int
	ears      map[string]map[chan struct{}]struct{} // by bell
	unsent    map[string]struct{}                   // plans whose growth, and bells whose rings, the other servers have not been told of
	toSend    chan struct{}
}

// New returns a Feed. It hears of other servers' writes only while Run runs.
func New(database *db.DB, log *slog.Logger) *Feed {
	return &Feed{
		db: database, log: log, server: ident.New(),
		topics: map[string]*topic{}, unsent: map[string]struct{}{}, toSend: make(chan struct{}, 1),
		ears: map[string]map[chan struct{}]struct{}{},
	}
}

// Committed wakes a plan's followers, here and on the other servers.
func (f *Feed) Committed(planID string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if t := f.topics[planID]; t != nil {
		signal(t.wake)
	}
	f.unsent[planID] = struct{}{}
	signal(f.toSend)
}

// Run exchanges news with the other servers until ctx ends.
func (f *Feed) Run(ctx context.Context) {
	listen := func(ctx context.Context) { f.db.Listen(ctx, channel, f.heard) }
	panics.Together(ctx, listen, f.notify, f.keepPolling)
}

func (f *Feed) keepPolling(ctx context.Context) {
	for tick := time.Tick(f.db.PollInterval()); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			f.poll(ctx)
		}
	}
}

// notify runs apart from the writes: in their transactions, NOTIFY would put every plan's commits behind
// one lock.
func (f *Feed) notify(ctx context.Context) {
	for !f.db.Pooled() {
		select {
		case <-ctx.Done():
			return
		case <-f.toSend:
		}
		f.mu.Lock()
		var payloads []string
		for planID := range f.unsent {
			payloads = append(payloads, f.server+" "+planID)
		}
		clear(f.unsent)
		f.mu.Unlock()
		_ = f.db.Notify(ctx, channel, payloads...) // the others also poll
		time.Sleep(notifyPause)
	}
}

func (f *Feed) heard(payload string) {
	server, planID, _ := strings.Cut(payload, " ")
	f.mu.Lock()
	defer f.mu.Unlock()
	if payload == "" {
		for _, t := range f.topics {
			signal(t.wake)
		}
	} else if t := f.topics[planID]; t != nil && server != f.server {
		signal(t.wake)
	} else if server != f.server {
		f.heardBell(planID)
	}
}

// poll finds what no notification told of: a log that has grown, or one that was put back.
func (f *Feed) poll(ctx context.Context) {
	f.mu.Lock()
	topics := maps.Clone(f.topics)
	f.mu.Unlock()
	if len(topics) == 0 {
		return
	}
	// Taken first, since a head that is read later may rightly be past the query's answer.
	heads := map[string]int64{}
	for id, t := range topics {
		heads[id] = t.currentHead()
	}
	var plans []struct {
		ID    string `db:"id"`
		Seq   int64  `db:"seq"`
		Epoch int    `db:"epoch"`
	}
	err := f.db.Select(ctx, &plans, `SELECT id, seq, epoch FROM plans WHERE id = ANY ($1)`, slices.Collect(maps.Keys(topics)))
	if err != nil {
		return // the next tick asks again
	}
	for _, plan := range plans {
		t := topics[plan.ID]
		if plan.Epoch != t.epoch || plan.Seq < heads[plan.ID] {
			continue
		}
		delete(topics, plan.ID)
		if plan.Seq > heads[plan.ID] {
			signal(t.wake)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, t := range topics {
		f.retire(t)
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
