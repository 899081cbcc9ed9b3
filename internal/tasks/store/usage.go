package store

import (
	"fmt"

	"github.com/planboard-dev/planboard/wire"
)

// RaiseUsage is the part of an UPDATE of runs that stores a report of usage. Figures only grow, since reports are totals
// and may come out of order. A cost that was ever reported wins over an estimate. Its arguments come from WithUsage, and
// start at the number first.
func RaiseUsage(first int) string {
	return fmt.Sprintf(`
		usage_incomplete = coalesce($%d, usage_incomplete),
		(input_tokens, output_tokens, cached_tokens, model, cost_usd, cost_estimated) = (
			SELECT r.input_tokens, r.output_tokens, r.cached_tokens, r.model, coalesce(r.reported, estimate.usd),
			       r.reported IS NULL AND estimate.usd IS NOT NULL
			FROM (SELECT greatest(runs.input_tokens, $%d) AS input_tokens, greatest(runs.output_tokens, $%d) AS output_tokens,
			             greatest(runs.cached_tokens, $%d) AS cached_tokens, coalesce(nullif($%d, ''), runs.model) AS model,
			             greatest(CASE WHEN NOT runs.cost_estimated THEN runs.cost_usd END, $%d) AS reported) r,
			LATERAL (SELECT `+Estimate+` AS usd) estimate)`, first, first+1, first+2, first+3, first+4, first+5)
}

// WithUsage returns a statement's arguments, followed by those of RaiseUsage.
func WithUsage(usage wire.Usage, args ...any) []any {
	if usage.Estimated { // it has been copied from an answer
		usage.CostUSD, usage.Estimated = nil, false
	}
	var incomplete *bool
	if usage != (wire.Usage{Model: usage.Model}) {
		incomplete = &usage.Incomplete
	}
	return append(args, incomplete, usage.InputTokens, usage.OutputTokens, usage.CachedTokens, usage.Model, usage.CostUSD)
}

// CallsModel is SQL for a run whose kind does, as wire.RunKind says.
const CallsModel = `kind IN ('work', 'review', 'answer')`

// Failed is SQL for a run that went wrong. One that was stopped, was rate limited or asked for a person did not.
const Failed = `outcome NOT IN ('completed', 'blocked', 'cancelled', 'rate_limited')`
