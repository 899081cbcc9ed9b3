package store

import (
	"fmt"

	"github.com/planboard-dev/planboard/wire"
)

// RaiseUsage is the part of an UPDATE of runs that stores a report of usage. Figures only grow, since reports are totals
// and may come out of order. Its arguments come from WithUsage, and start at the number first.
func RaiseUsage(first int) string {
	return fmt.Sprintf(`input_tokens = greatest(input_tokens, $%d), output_tokens = greatest(output_tokens, $%d),
		cost_usd = greatest(cost_usd, $%d), usage_incomplete = coalesce($%d, usage_incomplete)`, first, first+1, first+2, first+3)
}

// WithUsage returns a statement's arguments, followed by those of RaiseUsage.
func WithUsage(usage wire.Usage, args ...any) []any {
	var incomplete *bool
	if usage != (wire.Usage{}) {
		incomplete = &usage.Incomplete
	}
	return append(args, usage.InputTokens, usage.OutputTokens, usage.CostUSD, incomplete)
}

// CallsModel is SQL for a run whose kind does, as wire.RunKind says.
const CallsModel = `kind IN ('work', 'review', 'answer')`
