package db

import (
	"context"
	"time"

	"github.com/lib/pq"
)

// Listen calls heard with the payload of each notification on channel, until ctx ends. After a
// reconnect, when some may have been missed, it calls heard with "". Notifications only hurry things
// up: a listener must also poll, and behind a pooler it hears nothing.
func (d *DB) Listen(ctx context.Context, channel string, heard func(payload string)) {
	if d.pooled {
		return
	}
	listener := pq.NewDialListener(&dialer{tcp: d.tcp}, d.dsn, 100*time.Millisecond, 2*time.Second, nil)
	// Both calls can wait on a database that is away, so neither may hold up the caller.
	go func() {
		if listener.Listen(channel) != nil {
			return
		}
		heard("")
	}()
	defer func() {
		go listener.Close()
		go func() {
			for range listener.Notify { //nolint:revive // the listener stops only once it is drained
			}
		}()
	}()
	for {
		select {
		case <-ctx.Done():
			return
		case n := <-listener.Notify:
			if n == nil {
				heard("")
			} else {
				heard(n.Extra)
			}
		}
	}
}

// Notify sends one notification on channel for each payload.
func (d *DB) Notify(ctx context.Context, channel string, payloads ...string) error {
	return d.Exec(ctx, `SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload`, channel, payloads)
}

// PollInterval is how often to look for what a notification would have told.
func (d *DB) PollInterval() time.Duration {
	if d.pooled {
		return 200 * time.Millisecond
	}
	return 2 * time.Second
}
