package db

import (
	"context"
	"sync"

	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	maxCrowd = 1024 // more would only wait longer
	// maxAlike is how many of the pool's connections one kind of work may hold, so that a statement which is stuck behind a
	// lock leaves some for the rest.
	maxAlike = 12
)

// crowd is those who have a connection of the pool, or wait for one.
type crowd struct {
	mu    sync.Mutex
	size  int
	lines map[string]*waiters
}

// waiters are those of a crowd who do the same kind of work.
type waiters struct {
	size  int
	seats chan struct{}
}

// Line is a kind of work that may get stuck behind a lock, and how many connections it may hold.
type Line struct {
	Kind  string
	Seats int
}

// TakeSeat waits until work of a line may go on. It must come before the work takes its connection.
func (d *DB) TakeSeat(ctx context.Context, in Line) (leave func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return d.crowd.seat(ctx, in)
}

// enter waits until a kind of work may take a connection. The kind is a statement's text, or a kind of transaction.
func (c *crowd) enter(ctx context.Context, kind string) (leave func(), err error) {
	return c.seat(ctx, Line{kind, maxAlike})
}

func (c *crowd) seat(ctx context.Context, in Line) (leave func(), err error) {
	kind := in.Kind
	own := c.join(in)
	if own == nil {
		return nil, fault.Overloaded("too many requests are waiting for the database")
	}
	select {
	case own.seats <- struct{}{}:
		return func() { <-own.seats; c.quit(kind) }, nil
	case <-ctx.Done():
		c.quit(kind)
		return nil, classify(ctx, ctx.Err())
	}
}

// join returns those who are in a line, or nil if the crowd is full.
func (c *crowd) join(in Line) *waiters {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size == maxCrowd {
		return nil
	}
	own := c.lines[in.Kind]
	if own == nil {
		own = &waiters{seats: make(chan struct{}, in.Seats)}
		c.lines[in.Kind] = own
	}
	c.size++
	own.size++
	return own
}

func (c *crowd) quit(kind string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.size--
	if c.lines[kind].size--; c.lines[kind].size == 0 {
		delete(c.lines, kind)
	}
}
