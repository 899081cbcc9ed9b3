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
	lines map[string]*line
}

// line is those of a crowd who do the same kind of work.
type line struct {
	size  int
	seats chan struct{}
}

// enter waits until a kind of work may take a connection. The kind is a statement's text, or a kind of transaction.
func (c *crowd) enter(ctx context.Context, kind string) (leave func(), err error) {
	own := c.join(kind)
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

// join returns the line for a kind of work, or nil if the crowd is full.
func (c *crowd) join(kind string) *line {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size == maxCrowd {
		return nil
	}
	own := c.lines[kind]
	if own == nil {
		own = &line{seats: make(chan struct{}, maxAlike)}
		c.lines[kind] = own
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
