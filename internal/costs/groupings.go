package costs

import (
	"cmp"

	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// counted is SQL for the runs r of the plan $1 that count, since $2 unless that is null.
const counted = `r.plan_id = $1 AND r.` + store.CallsModel + ` AND r.started_at >= coalesce($2::timestamptz, '-infinity')`

// sums selects a sumsRow.
var sums = store.TotalCost + ` AS cost, ` + store.SumCost(store.Failed) + ` AS wasted`

// A grouping is the SQL that sorts the runs r of the tasks t into groups.
type grouping struct {
	// with and join bring in what key needs. A join may put a run in several groups.
	with, join string
	// key is null for a run that has none.
	key string
	// names selects the name and the number of the group g, unless its key is its name.
	names string
	// order is the dearest first, unless it is given.
	order string
}

// withLineage pairs each task with itself, and with each task above it.
const withLineage = `
	WITH RECURSIVE lineage AS (
		SELECT id AS task_id, id, parent_id, doc, 0 AS height FROM tasks WHERE plan_id = $1
		UNION ALL
		SELECT l.task_id, p.id, p.parent_id, p.doc, l.height + 1 FROM lineage l JOIN tasks p ON p.id = l.parent_id)`

const taskNames = `SELECT title AS name, number FROM tasks WHERE id = g.key`

var groupings = map[wire.CostGrouping]grouping{
	wire.CostsByTask: {key: `r.task_id`, names: taskNames},
	// A parent has its own runs and those of all beneath it, as its feature does.
	wire.CostsByParent: {
		with: withLineage,
		join: `LEFT JOIN (SELECT task_id, id FROM lineage WHERE id IN (SELECT parent_id FROM lineage)) above ON above.task_id = t.id`,
		key:  `above.id`, names: taskNames,
	},
	// A subtask that came from no document counts for that of the nearest task above it.
	wire.CostsByDoc: {
		with: withLineage,
		join: `LEFT JOIN (SELECT DISTINCT ON (task_id) task_id, doc FROM lineage WHERE doc IS NOT NULL ORDER BY task_id, height) nearest
			ON nearest.task_id = t.id`,
		key:   `nearest.doc`,
		names: `SELECT nullif(title, '') AS name, 0 AS number FROM docs WHERE plan_id = $1 AND name = g.key AND name NOT LIKE 'session.%' LIMIT 1`,
	},
	wire.CostsByLabel:     {join: `LEFT JOIN LATERAL unnest(t.labels) AS label ON true`, key: `label`},
	wire.CostsByMilestone: {key: `t.milestone_id`, names: `SELECT name, 0 AS number FROM milestones WHERE plan_id = $1 AND id = g.key`},
	wire.CostsByAgent:     {key: `r.agent`},
	wire.CostsByModel:     {key: `r.model`},
	wire.CostsByDay:       {key: `to_char(r.started_at AT TIME ZONE 'UTC', 'YYYY-MM-DD')`, order: `g.key DESC`},
}

// query selects groupRows. After the arguments of counted, it takes how many to skip, and how many to read.
func (g grouping) query() string {
	names := cmp.Or(g.names, `SELECT g.key AS name, 0 AS number`)
	order := cmp.Or(g.order, `(cost ->> 'cost_usd')::numeric DESC NULLS LAST, (cost ->> 'tokens')::numeric DESC, number, g.key`)
	return g.with + `
		SELECT g.*, coalesce(named.name, g.key) AS name, coalesce(named.number, 0) AS number
		FROM (SELECT coalesce(` + g.key + `, '') AS key, ` + sums + `
		      FROM runs r JOIN tasks t ON t.id = r.task_id ` + g.join + `
		      WHERE ` + counted + ` GROUP BY 1) g
		LEFT JOIN LATERAL (` + names + `) named ON true
		ORDER BY ` + order + ` OFFSET $3 LIMIT $4`
}
