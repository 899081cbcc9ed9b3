package db

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"
)

// Statements past these bounds run unprepared, so that generated SQL cannot fill a backend's memory.
const (
	maxPrepared       = 256
	maxPreparedLength = 8192
)

// A statement is ended in three ways, since each can fail. When its context ends, lib/pq cancels it over a second
// connection. Postgres ends it by itself after patience, in case this server has gone. And the socket has a deadline a
// little later, in case the link has gone silent.
const cancelGrace = time.Second

// settings hold for every statement.
var settings = append([]string{fmt.Sprint(`statement_timeout = `, patience.Milliseconds())}, preferIndexes...)

// apply returns the statements that make the settings, with "SET" or "SET LOCAL".
func apply(set string) string { return set + " " + strings.Join(settings, "; "+set+" ") }

// connector opens lib/pq connections that prepare each statement once, and that put a deadline on the socket.
type connector struct {
	cfg    linkConfig
	growth *growth
}

func (connector) Driver() driver.Driver { return pq.Driver{} }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	base, err := pq.NewConnectorConfig(c.cfg.Config)
	if err != nil {
		return nil, err
	}
	d := dialer{tcp: c.cfg.tcp}
	base.Dialer(&d)
	opened, err := base.Connect(ctx)
	if err != nil {
		return nil, &connectError{err}
	}
	inner, ok := opened.(pqConn)
	if !ok {
		return nil, fmt.Errorf("unexpected connection type %T", opened)
	}
	cn := &conn{pqConn: inner, socket: *d.last.Load(), growth: c.growth, plannedAt: c.growth.rows.Load()}
	if c.cfg.BinaryParameters {
		return cn, nil
	}
	cn.prepared = map[string]pqStmt{}
	if _, err := cn.ExecContext(ctx, apply("SET"), nil); err != nil {
		return nil, &connectError{errors.Join(err, cn.Close())}
	}
	return cn, nil
}

// connectError marks any failure to connect, whatever reason Postgres gave.
type connectError struct{ error }

func (e *connectError) Unwrap() error { return e.error }

// dialer remembers the socket that it opened last. Cancelling a statement dials too, on a goroutine of its own.
type dialer struct {
	tcp  net.Dialer
	last atomic.Pointer[net.Conn]
}

func (d *dialer) Dial(network, address string) (net.Conn, error) {
	return d.DialTimeout(network, address, patience)
}

func (d *dialer) DialTimeout(network, address string, timeout time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return d.DialContext(ctx, network, address)
}

func (d *dialer) DialContext(ctx context.Context, network, address string) (socket net.Conn, err error) {
	socket, err = d.tcp.DialContext(ctx, network, address)
	d.last.Store(&socket)
	return socket, err
}

type pqConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.QueryerContext
	driver.ExecerContext
	driver.NamedValueChecker
	driver.SessionResetter
	driver.Validator
}

type pqStmt interface {
	driver.StmtQueryContext
	driver.StmtExecContext
}

type conn struct {
	pqConn
	socket   net.Conn
	prepared map[string]pqStmt // nil when statements must not be prepared
	growth   *growth
	// plannedAt is the growth when the connection last had no plans.
	plannedAt int64
}

// arm sets the socket's deadline for the next exchange.
func (c *conn) arm(ctx context.Context) {
	deadline := time.Now().Add(patience)
	if sooner, ok := ctx.Deadline(); ok && sooner.Before(deadline) {
		deadline = sooner
	}
	_ = c.socket.SetDeadline(deadline.Add(cancelGrace)) // fails only on a closed socket, which the exchange reports
}

// statement gets the connection ready for a query. It returns the query prepared, or nil if it is to run as it is.
func (c *conn) statement(ctx context.Context, query string, args []driver.NamedValue) (pqStmt, error) {
	c.arm(ctx)
	if err := c.replanIfGrown(ctx); err != nil {
		return nil, err
	}
	if stmt, ok := c.prepared[query]; ok {
		return stmt, nil
	}
	if c.prepared == nil || len(args) == 0 || len(query) > maxPreparedLength || len(c.prepared) >= maxPrepared {
		return nil, nil
	}
	fresh, err := c.pqConn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	stmt, _ := fresh.(pqStmt)
	c.prepared[query] = stmt
	return stmt, nil
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	stmt, err := c.statement(ctx, query, args)
	if err != nil {
		return nil, err
	}
	if stmt != nil {
		return stmt.QueryContext(ctx, args)
	}
	return c.pqConn.QueryContext(ctx, query, args)
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	stmt, err := c.statement(ctx, query, args)
	if err != nil {
		return nil, err
	}
	if stmt != nil {
		return stmt.ExecContext(ctx, args)
	}
	return c.pqConn.ExecContext(ctx, query, args)
}

func (c *conn) BeginTx(ctx context.Context, opts driver.TxOptions) (driver.Tx, error) {
	c.arm(ctx)
	tx, err := c.pqConn.BeginTx(context.WithoutCancel(ctx), opts) // database/sql rolls back when the context ends
	if pq.As(err, pqerror.FeatureNotSupported) != nil {
		// A standby, which cannot be written to. A new connection may reach the primary.
		return nil, &connectError{errors.Join(err, driver.ErrBadConn)}
	}
	if err != nil {
		return nil, err
	}
	if c.prepared == nil { // a pooler keeps no settings from one transaction to the next
		if _, err := c.pqConn.ExecContext(ctx, apply("SET LOCAL"), nil); err != nil {
			return nil, errors.Join(err, tx.Rollback())
		}
	}
	return armedTx{tx, c}, nil
}

func (c *conn) Close() error {
	c.arm(context.Background())
	return c.pqConn.Close()
}

type armedTx struct {
	tx   driver.Tx
	conn *conn
}

func (t armedTx) Commit() error {
	t.conn.arm(context.Background())
	return t.tx.Commit()
}

func (t armedTx) Rollback() error {
	t.conn.arm(context.Background())
	return t.tx.Rollback()
}
