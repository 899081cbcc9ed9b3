package runs

import (
	"context"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// holdToBudget ends a run that has just been renewed, if its task has reached its budget. It returns the run as it then stands.
func (s *Service) holdToBudget(ctx context.Context, run wire.Run) (wire.Run, error) {
	if run.Usage.CostUSD == nil || run.Verdict != nil {
		return run, nil
	}
	over, err := s.db.Find(ctx, new(bool), `SELECT true FROM tasks t WHERE t.id = $1 AND `+store.OverBudget, run.TaskID)
	if !over {
		return run, fault.While("comparing the task's cost with its budget", err)
	}
	if err := tasks.FollowBudget(ctx, s.journal, run.PlanID, run.TaskID); err != nil {
		return run, err
	}
	var stored row
	_, err = s.db.Find(ctx, &stored, selectRun, run.ID)
	ended := stored.run()
	ended.Comments, ended.Cursor = run.Comments, run.Cursor
	return ended, fault.While("reading the run", err)
}

// passOverSpent stops a task that a claim has chosen, and returns errPassedOver, if it has reached its budget. That is rare:
// its cost has risen while it had no run, and the claim is the first to see that.
func passOverSpent(tx *journal.Tx, task wire.Task) error {
	if task.BudgetUSD == nil {
		return nil
	}
	cost, err := store.CostOf(tx, task.ID)
	if err != nil || !board.OverBudget(task, cost) {
		return err
	}
	if _, err := tasks.Apply(tx, task, board.FollowBudget{}); err != nil {
		return err
	}
	return errPassedOver
}
