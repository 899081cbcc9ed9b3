package runs

import (
	"context"
	"errors"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// reviewOverdue is SQL for a task that its review agent has had a moment to claim. Most are claimed by then.
	reviewOverdue = store.ReviewWaiting + ` AND (review -> 'agent' ->> 'since')::timestamptz < now() - interval '3 seconds'`

	maxLateAtOnce = 250
)

// errPassedOver is a claim that found only tasks that it may not have, such as its own work, and has said so on them.
var errPassedOver = errors.New("the tasks that were found have been passed over")

var selectFirstToReview = `
	SELECT ` + store.AllFields + ` FROM tasks t
	WHERE plan_id = $1 AND ` + store.ReviewClaimable + ` AND run ->> 'id' IS NULL
	  AND ($2 OR workspace NOT LIKE 'repo:%' OR substr(workspace, 6) = ANY ($3))
	ORDER BY priority DESC, review -> 'agent' ->> 'status' = 'late', (review -> 'agent' ->> 'since')::timestamptz, number
	LIMIT 1`

// firstToReview returns the task that a worker can review next, or the zero task. Those that no person has been called to come first.
func firstToReview(q db.Reader, planID string, w board.Worker, s board.Situation) (wire.Task, error) {
	if w.Name != s.Policy.ReviewAgent {
		return wire.Task{}, nil
	}
	task, err := findTask(q, selectFirstToReview, planID, w.AnyRepo(), store.OrEmpty(w.Repos))
	if err != nil || s.StopsReview(task, w) != nil {
		return wire.Task{}, err
	}
	return task, nil
}

func chooseReview(tx *journal.Tx, situation board.Situation, worker board.Worker, id string) (wire.Task, error) {
	if id != "" {
		return named(tx, id, worker, situation.StopsReview)
	}
	for none := errNothing; ; none = errPassedOver {
		task, err := firstToReview(tx, tx.Plan.ID, worker, situation)
		if err != nil {
			return task, err
		}
		if task.ID == "" {
			return task, none
		}
		if task, err = tasks.Apply(tx, task, board.PassOverOwnWork{}); err != nil || task.AgentReview().Claimable() {
			return task, err
		}
	}
}

// PlansAwaitingReview lists the plans in which a task has waited a while for the review agent.
func (s *Service) PlansAwaitingReview(ctx context.Context) (planIDs []string, err error) {
	err = s.db.Select(ctx, &planIDs, `SELECT DISTINCT plan_id FROM tasks WHERE `+reviewOverdue)
	return planIDs, fault.While("looking for tasks that wait for a review agent", err)
}

// CallPeople stops a plan's tasks from waiting for a review agent that is not coming. It locks the plan only if there are any.
func (s *Service) CallPeople(ctx context.Context, planID string) error {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, auth.Server, planID)
	if fault.Is(err, fault.KindNotFound) { // it has been purged
		return nil
	}
	if err != nil {
		return err
	}
	agent, err := s.agents.Worker(ctx, planID, plan.Policy.ReviewAgent)
	if err != nil {
		return err
	}
	if late, err := lateReviews(s.db.With(ctx), plan, agent, time.Now()); err != nil || len(late) == 0 {
		return err
	}
	return journal.TryAsServer(ctx, s.journal, planID, func(tx *journal.Tx) error {
		if tx.Plan.Policy.ReviewAgent != agent.Name {
			return nil
		}
		late, err := lateReviews(tx, tx.Plan, agent, tx.Now)
		for _, l := range late {
			if _, err := tasks.Apply(tx, l.task, board.StopWaitingForAgent{Why: l.why}); err != nil {
				return err
			}
		}
		return err
	})
}

type lateReview struct {
	task wire.Task
	why  string
}

func lateReviews(q db.Reader, plan journal.Plan, agent board.Worker, now time.Time) (late []lateReview, _ error) {
	situation, err := situationOf(plan, now, q)
	if err != nil {
		return nil, err
	}
	waiting, err := store.Select(q, store.BriefFields,
		`t.plan_id = $1 AND `+reviewOverdue+` ORDER BY (review -> 'agent' ->> 'since')::timestamptz LIMIT $2`, plan.ID, maxLateAtOnce)
	for _, task := range waiting {
		if delay := situation.DelaysReview(task, agent); delay != nil {
			late = append(late, lateReview{task, delay.Detail})
		}
	}
	return late, err
}
