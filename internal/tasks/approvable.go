package tasks

import (
	"cmp"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// CheckMayReview refuses a writer who gives no verdicts in the locked plan.
func CheckMayReview(tx *journal.Tx) error { return Rules(tx).CheckMayReview(actorOf(tx.By)) }

// WhyNotApprovable returns, for each task, what would refuse the actor's approval now, or nil. It takes no lock.
func WhyNotApprovable(q db.Reader, plan journal.Plan, by auth.Actor, tasks []wire.Task) ([]error, error) {
	runs, err := loadRuns(q, plan.Policy, tasks...)
	if err != nil {
		return nil, err
	}
	by = by.On(plan.ID)
	rules, refusals := board.Rules{Columns: plan.Columns, Policy: plan.Policy, Now: time.Now()}, make([]error, len(tasks))
	for i, task := range tasks {
		refusals[i] = cmp.Or(by.Has(wire.RoleMember), board.CheckApprovable(rules, board.Task{Task: task, Runs: runs[task.ID]}, actorOf(by)))
	}
	return refusals, nil
}
