package runs

import (
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// checkoutOf says where a task that has just been claimed goes on from. It does not read the context's attempts,
// which may be cut short.
func checkoutOf(tx *journal.Tx, task wire.Task, run startedRow) (*wire.Checkout, error) {
	checkout := &wire.Checkout{BaseBranch: tx.Plan.Policy.BaseBranch, AsPushed: board.AsPushed(task), Stack: run.stack}
	ordinal := run.Ordinal
	if ordinal == 1 {
		return checkout, nil
	}
	var earlier []row
	err := tx.Select(&earlier, `
		SELECT kind, outcome, commit_id, base_commit FROM runs
		WHERE task_id = $1 AND attempt >= $2 AND ordinal < $3 AND kind IN ('work', 'land', 'update') ORDER BY attempt, ordinal`,
		task.ID, task.FreshFrom, ordinal)
	for _, r := range earlier {
		switch {
		case r.Kind == wire.RunLand:
			sentBack := *r.Outcome == wire.Conflict || *r.Outcome == wire.CheckFailed
			checkout.MergeBase = sentBack && checkout.Commit != "" && !checkout.AsPushed
		case r.Commit != "":
			checkout.Commit, checkout.BaseCommit = r.Commit, r.BaseCommit
			if *r.Outcome == wire.Completed {
				checkout.ReviewedCommit, checkout.MergeBase = r.Commit, false
			}
		}
	}
	if board.MustMergeBase(task) && !checkout.AsPushed {
		checkout.MergeBase = true
	}
	return checkout, err
}
