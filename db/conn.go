package db

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"
)

// Statements past these bounds run unprepared, so that generated SQL cannot fill a backend's memory.
const (
	maxPrepared       = 256
	maxPreparedLength = 4096
)

// connector opens lib/pq connections that prepare each statement once, and that put a deadline on the
// socket. A context cannot do the latter: lib/pq cancels over a second connection, which frees nothing
// when the link has gone silent.
type connector struct{ cfg linkConfig }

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
	cn := &conn{pqConn: inner, socket: d.last}
	if c.cfg.BinaryParameters {
		return cn, nil
	}
	// A prepared plan outlives the size of table that it was made for, and a scan that suited ten rows
	// would be kept for ten thousand. JIT would take the penalty on scans for a reason to compile.
	cn.prepared = map[string]pqStmt{}
	if _, err := cn.ExecContext(ctx, `SET enable_seqscan = off; SET jit = off`, nil); err != nil {
		return nil, &connectError{errors.Join(err, cn.Close())}
	}
	return cn, nil
}

// connectError marks any failure to connect, whatever reason Postgres gave.
type connectError struct{ error }

func (e *connectError) Unwrap() error { return e.error }

// dialer remembers the socket that it opened last.
type dialer struct {
	tcp  net.Dialer
	last net.Conn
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
	d.last, err = d.tcp.DialContext(ctx, network, address)
	return d.last, err
}

type pqConn interface {
	driver.Conn
	driver.ConnBeginTx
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
}

// arm sets the socket's deadline for the next exchange. The context that it returns cannot be cancelled,
// which spares lib/pq a goroutine for each statement.
func (c *conn) arm(ctx context.Context) context.Context {
	deadline := time.Now().Add(patience)
	if sooner, ok := ctx.Deadline(); ok && sooner.Before(deadline) {
		deadline = sooner
	}
	_ = c.socket.SetDeadline(deadline) // fails only on a closed socket, which the exchange reports
	return context.Background()
}

// statement returns query prepared, or nil if it is to run as it is.
func (c *conn) statement(query string, args []driver.NamedValue) (pqStmt, error) {
	if stmt, ok := c.prepared[query]; ok {
		return stmt, nil
	}
	if c.prepared == nil || len(args) == 0 || len(query) > maxPreparedLength || len(c.prepared) >= maxPrepared {
		return nil, nil
	}
	fresh, err := c.Prepare(query)
	if err != nil {
		return nil, err
	}
	stmt, _ := fresh.(pqStmt)
	c.prepared[query] = stmt
	return stmt, nil
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	ctx = c.arm(ctx)
	stmt, err := c.statement(query, args)
	if err != nil {
		return nil, err
	}
	if stmt != nil {
		return stmt.QueryContext(ctx, args)
	}
	return c.pqConn.QueryContext(ctx, query, args)
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	ctx = c.arm(ctx)
	stmt, err := c.statement(query, args)
	if err != nil {
		return nil, err
	}
	if stmt != nil {
		return stmt.ExecContext(ctx, args)
	}
	return c.pqConn.ExecContext(ctx, query, args)
}

func (c *conn) BeginTx(ctx context.Context, opts driver.TxOptions) (driver.Tx, error) {
	tx, err := c.pqConn.BeginTx(c.arm(ctx), opts)
	if pq.As(err, pqerror.FeatureNotSupported) != nil {
		// A standby, which cannot be written to. A new connection may reach the primary.
		return nil, &connectError{errors.Join(err, driver.ErrBadConn)}
	}
	if err != nil {
		return nil, err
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
