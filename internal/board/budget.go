package board

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// editBudget refuses 0, which some would mean as no budget, and others as no spending.
func editBudget(err *error, task *wire.Task, in wire.Optional[float64]) {
	edit(err, &task.BudgetUSD, in, 0, func(usd float64) (*float64, error) {
		switch {
		case in.Null:
			return nil, nil
		case usd > 0 && usd <= MaxMagnitude:
			return &usd, nil
		}
		return nil, fault.Invalid("budget_usd", "invalid_value", "must be a number of dollars above 0, and up to %d; clear it for no budget", MaxMagnitude)
	})
}
