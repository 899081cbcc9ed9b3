package tasks

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// loadSpending reads what the rules need of those tasks that have a budget, by task.
func loadSpending(q db.Reader, tasks ...wire.Task) (map[string]board.Spending, error) {
	var ids []string
	for _, task := range tasks {
		if task.BudgetUSD != nil {
			ids = append(ids, task.ID)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	var rows []struct {
		TaskID     string             `db:"task_id"`
		Cost       db.JSON[wire.Cost] `db:"cost"`
		HasVerdict bool               `db:"has_verdict"`
	}
	err := q.Select(&rows, `
		SELECT task_id, `+store.TotalCost+` AS cost, bool_or(outcome IS NULL AND verdict ->> 'outcome' IS NOT NULL) AS has_verdict
		FROM runs WHERE task_id = ANY ($1) GROUP BY task_id`, ids)
	spending := make(map[string]board.Spending, len(rows))
	for _, r := range rows {
		spending[r.TaskID] = board.Spending{Cost: r.Cost.V, HasVerdict: r.HasVerdict}
	}
	return spending, fault.While("adding up what the task has spent", err)
}

// followBudget comes after an action that the rules decided without the latest figures: one that stored a run's last
// report, or that set the budget.
func (c *change) followBudget(was wire.Task) error {
	now := c.task
	if now.BudgetUSD == nil || now.Archived {
		return nil
	}
	ended := was.Run != nil && now.Run == nil
	if ended || was.BudgetUSD == nil || *was.BudgetUSD != *now.BudgetUSD {
		return c.apply(board.FollowBudget{})
	}
	return nil
}

// maySpend is SQL for a task t that has a run which calls a model, or waits for one.
const maySpend = `NOT t.archived AND (
	t.state IN ('ready', 'waiting') OR t.run ->> 'kind' IN ('work', 'review', 'answer') OR ` + store.ReviewClaimable + `)`

// StopOverBudget stops the tasks of every plan that a change of prices has taken to their budgets.
func (s *Service) StopOverBudget(ctx context.Context) error {
	var over []struct {
		ID     string `db:"id"`
		PlanID string `db:"plan_id"`
	}
	err := s.db.Select(ctx, &over, `SELECT id, plan_id FROM tasks t WHERE budget_usd IS NOT NULL AND `+maySpend+` AND `+store.OverBudget)
	if err != nil {
		return fault.While("looking for tasks that have reached their budgets", err)
	}
	for _, task := range over {
		if err := FollowBudget(ctx, s.journal, task.PlanID, task.ID); err != nil {
			return err
		}
	}
	return nil
}

// FollowBudget has the server stop a task that has reached its budget. If the plan is locked elsewhere, that is left to
// the task's next heartbeat or claim.
func FollowBudget(ctx context.Context, j *journal.Journal, planID, id string) error {
	ctx = journal.WithKey(ctx, "", nil) // it is no request's answer
	return journal.TryAsServer(ctx, j, planID, func(tx *journal.Tx) error {
		task, err := Load(tx, id)
		if err == nil && task.ID != "" && !task.Archived {
			_, err = Apply(tx, task, board.FollowBudget{})
		}
		return err
	})
}
