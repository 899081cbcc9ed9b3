// Package db is planboard's link to Postgres: the pool, transactions, notifications and migrations.
package db

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"time"

	"github.com/jmoiron/sqlx"
)

const (
	poolSize = 16
	// patience is how long one statement, or the wait for a connection, may take before the database
	// counts as away.
	patience = 10 * time.Second
)

// DB is a pool of connections. Its statements each run on their own.
type DB struct {
	Querier
	pool   *sqlx.DB
	dsn    string
	tcp    net.Dialer
	pooled bool
}

// Open connects to the database at url, which may be a URL or a list of key=value settings.
func Open(ctx context.Context, url string) (*DB, error) {
	dsn, cfg, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	pooled, err := behindPooler(ctx, cfg)
	if err != nil {
		return nil, unreachable(cfg, err)
	}
	// A transaction pooler may run each message on another backend. With binary parameters, lib/pq
	// sends a whole statement at once and prepares nothing.
	cfg.BinaryParameters = cfg.BinaryParameters || pooled

	grown := new(growth)
	pool := sqlx.NewDb(sql.OpenDB(connector{cfg, grown}), "postgres")
	pool.SetMaxOpenConns(poolSize)
	pool.SetMaxIdleConns(poolSize)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	onPool := Querier{on: pool, crowd: &crowd{lines: map[string]*waiters{}}, growth: grown}
	return &DB{Querier: onPool, pool: pool, dsn: dsn, tcp: cfg.tcp, pooled: cfg.BinaryParameters}, nil
}

// Pooled reports whether a transaction pooler stands before Postgres, so that notifications do not arrive.
func (d *DB) Pooled() bool { return d.pooled }

// Ping reports whether the database answers.
func (d *DB) Ping(ctx context.Context) error {
	return d.Exec(ctx, `SELECT 1`)
}

// Stats describes the pool.
func (d *DB) Stats() sql.DBStats { return d.pool.Stats() }

// Close ends every connection.
func (d *DB) Close() error { return d.pool.Close() }

// Write runs fn in a transaction, and commits if it returns nil.
func (d *DB) Write(ctx context.Context, fn func(Querier) error) error {
	// Named, so that a database's stricter default cannot turn a wait for a row lock into an error.
	return d.transact(ctx, "write", &sql.TxOptions{Isolation: sql.LevelReadCommitted}, fn)
}

// Snapshot runs fn in a read-only transaction, in which every statement sees the same moment.
func (d *DB) Snapshot(ctx context.Context, fn func(Querier) error) error {
	return d.transact(ctx, "snapshot", &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, fn)
}

func (d *DB) transact(ctx context.Context, kind string, opts *sql.TxOptions, fn func(Querier) error) error {
	// The context that begins a transaction also ends it, so the timer covers only the beginning.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	timer := time.AfterFunc(patience, cancel)
	defer timer.Stop()
	leave, err := d.crowd.enter(ctx, kind)
	if err != nil {
		return err
	}
	defer leave()
	tx, err := d.pool.BeginTxx(ctx, opts)
	timer.Stop()
	if err != nil {
		return classify(ctx, err)
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit; otherwise fn's error matters more
	if err := fn(Querier{on: tx, growth: d.growth}); err != nil {
		return err
	}
	return classify(ctx, tx.Commit())
}

// behindPooler connects twice and asks who answers. Postgres gives each connection one backend of its
// own; a transaction pooler shares them.
func behindPooler(ctx context.Context, cfg linkConfig) (bool, error) {
	cfg.BinaryParameters = true // leaves nothing behind on a backend that others will get
	pool := sql.OpenDB(connector{cfg, new(growth)})
	defer pool.Close()
	var conns [2]*sql.Conn
	for i := range conns {
		conn, err := pool.Conn(ctx)
		if err != nil {
			return false, err
		}
		defer conn.Close()
		conns[i] = conn
	}
	var pids [6]int
	for i := range pids {
		if err := conns[i%2].QueryRowContext(ctx, `SELECT pg_backend_pid()`).Scan(&pids[i]); err != nil {
			return false, err
		}
		if i > 0 && pids[i] == pids[i-1] || i > 1 && pids[i] != pids[i-2] {
			return true, nil
		}
	}
	return false, nil
}

func unreachable(cfg linkConfig, err error) error {
	return fmt.Errorf("cannot reach database %q at %s, port %d: %w", cfg.Database, cfg.Host, cfg.Port, err)
}
