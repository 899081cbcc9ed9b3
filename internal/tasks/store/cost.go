package store

import (
	"fmt"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// SumCost is the one rule for adding up what runs have cost. It is an aggregate over the rows of runs for which a
// condition holds, and gives a wire.Cost as JSON. Money is summed as decimals, in which ten times 0.10 is 1.
func SumCost(condition string) string {
	return fmt.Sprintf(`json_build_object(
		'cost_usd', sum(cost_usd::numeric) FILTER (WHERE %[1]s),
		'tokens', least(coalesce(sum(input_tokens + output_tokens) FILTER (WHERE %[1]s), 0), 9e18),
		'runs', count(*) FILTER (WHERE %[1]s),
		'unpriced', count(*) FILTER (WHERE %[1]s AND cost_usd IS NULL),
		'estimated', count(*) FILTER (WHERE %[1]s AND cost_estimated),
		'incomplete', count(*) FILTER (WHERE %[1]s AND usage_incomplete))`, CallsModel+` AND `+condition)
}

var (
	// TotalCost is SumCost for all the rows.
	TotalCost = SumCost(`true`)
	// TaskCost is SQL for the cost of all the runs of a task t.
	TaskCost = `(SELECT ` + TotalCost + ` FROM runs WHERE task_id = t.id)`
	// OverBudget is SQL for a task t of which board.OverBudget holds.
	OverBudget = `(t.budget_usd IS NOT NULL AND coalesce((` + TaskCost + ` ->> 'cost_usd')::float8 >= t.budget_usd, false))`
)

// CostOf returns the cost of all the runs of some tasks.
func CostOf(q db.Reader, taskIDs ...string) (wire.Cost, error) {
	var cost db.JSON[wire.Cost]
	_, err := q.Find(&cost, `SELECT `+TotalCost+` FROM runs WHERE task_id = ANY ($1)`, taskIDs)
	return cost.V, fault.While("adding up the cost of runs", err)
}

// Estimate is SQL for what the tokens of a run r cost at its model's price. It is null with no price, or no tokens.
const Estimate = `(
	SELECT round(((r.input_tokens - r.cached_tokens) * p.input_usd + r.cached_tokens * coalesce(p.cached_usd, p.input_usd)
	              + r.output_tokens * p.output_usd) * 0.000001, 12)::float8
	FROM prices p WHERE p.model = r.model AND r.input_tokens + r.output_tokens > 0)`

// Mispriced is SQL for a run r that has reported no cost, and whose estimate is not the one that prices now give.
const Mispriced = `(r.cost_usd IS NULL OR r.cost_estimated) AND r.cost_usd IS DISTINCT FROM ` + Estimate

// Reprice is the start of a statement that gives the Mispriced runs r their estimates. A condition follows it.
const Reprice = `
	UPDATE runs r SET cost_usd = ` + Estimate + `, cost_estimated = ` + Estimate + ` IS NOT NULL
	WHERE ` + Mispriced + ` AND `

// HasPrice is SQL for a run r whose model has one.
const HasPrice = `r.model IN (SELECT model FROM prices)`
