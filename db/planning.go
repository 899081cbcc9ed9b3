package db

import (
	"context"
	"sync/atomic"
)

// This file has all that steers Postgres's planner; the SQL elsewhere is plain.
//
// A statement is planned once and kept, perhaps while its table is tiny, and autovacuum looks at a table only once a
// minute. A scan that suited ten rows would then serve ten thousand. So scans are a last resort, and plans are made again
// as the tables grow.
//
// One habit remains: join tasks by id alone, and not by plan too. Until a table has statistics, Postgres takes a plan for
// a handful of rows, and may read it whole for each row of the join.

// preferIndexes holds for every statement. JIT would take the penalty on a scan for a reason to compile.
var preferIndexes = []string{`enable_seqscan = off`, `jit = off`}

// ByKeys is a list of expressions which, selected, make each later statement of a transaction a look-up by key that is planned
// once. A write needs that, since planning would take longer than running.
const ByKeys = `set_config('plan_cache_mode', 'force_generic_plan', true),
	set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true)`

// AsQueue is a statement for a transaction that takes rows from a queue. A bitmap scan would pass over all that were taken
// since the last vacuum, every time, where an index scan marks them as gone.
const AsQueue = `SET LOCAL enable_bitmapscan = off`

// InOrder returns a subquery that runs as it is written, where the planner would merge it into the query around it. Search
// needs that: no statistics tell how rare a word is, and it must stop at the first page of its candidates, in their order.
func InOrder(subquery string) string { return `(` + subquery + ` OFFSET 0)` }

// A connection keeps its plans while the server adds as many rows as it had added when they were made, within these bounds.
const minGrowth, maxGrowth = 100, 5000

// growth counts the rows that this server has added.
type growth struct{ rows atomic.Int64 }

// NoteGrowth says that about so many rows are being added.
func (q Querier) NoteGrowth(rows int) { q.growth.rows.Add(int64(rows)) }

// replanIfGrown drops the connection's plans, those of foreign keys too, if the tables may have outgrown them.
func (c *conn) replanIfGrown(ctx context.Context) error {
	rows := c.growth.rows.Load()
	if rows-c.plannedAt < min(max(c.plannedAt, minGrowth), maxGrowth) {
		return nil
	}
	c.plannedAt = rows
	_, err := c.pqConn.ExecContext(ctx, `DISCARD PLANS`, nil)
	return err
}
