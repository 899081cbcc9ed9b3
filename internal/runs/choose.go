package runs

import (
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

func choose(tx *journal.Tx, worker board.Worker, in wire.Claim) (task wire.Task, err error) {
	situation, err := situationOf(tx.Plan, tx.Now, tx)
	if err != nil {
		return task, err
	}
	if in.Kind == wire.RunLand {
		return chooseLanding(tx, situation, worker, in.TaskID)
	}
	if in.Kind == wire.RunReview {
		return chooseReview(tx, situation, worker, in.TaskID)
	}
	if in.Kind == wire.RunAnswer {
		return chooseAnswer(tx, situation, worker, in.TaskID)
	}
	if in.Kind == wire.RunUpdate {
		return chooseUpdate(tx, situation, worker, in.TaskID)
	}
	if in.Kind == wire.RunWhole { // claim turns to those when there is nothing else
		return task, errNothing
	}
	if in.TaskID != "" {
		if situation.Exhausted, err = exhausted(tx.Plan.ID, tx); err != nil {
			return task, err
		}
		return named(tx, in.TaskID, worker, situation.Stops)
	}
	if situation.Closed() != nil {
		return task, errNothing
	}
	task, err = firstInLine(tx, worker, &situation)
	if err != nil {
		return task, err
	}
	if task.ID == "" || situation.Stops(task, worker) != nil {
		return task, errNothing
	}
	return avoidOverlap(tx, worker, situation, task)
}

// firstInLine looks at the resources only if the first task needs one, so that other claims do not pay for them.
func firstInLine(tx *journal.Tx, worker board.Worker, situation *board.Situation) (wire.Task, error) {
	task, err := firstToWork(tx, worker, *situation)
	if err != nil || len(task.Resources) == 0 {
		return task, err
	}
	if situation.Exhausted, err = exhausted(tx.Plan.ID, tx); err != nil || situation.Stops(task, worker) == nil {
		return task, err
	}
	return firstToWork(tx, worker, *situation)
}

func named(tx *journal.Tx, id string, worker board.Worker, stops func(wire.Task, board.Worker) *board.Obstacle) (wire.Task, error) {
	task, err := tasks.LoadNamed(tx, "task_id", id)
	if obstacle := stops(task, worker); err == nil && obstacle != nil {
		err = obstacle.Refusal(task)
	}
	return task, err
}

func chooseLanding(tx *journal.Tx, situation board.Situation, worker board.Worker, id string) (wire.Task, error) {
	if id == "" {
		task, err := firstToLand(tx, tx.Plan.ID, worker.Repos, tx.Now)
		if err == nil && situation.StopsLanding(task, worker) != nil {
			err = errNothing
		}
		return task, err
	}
	task, err := named(tx, id, worker, situation.StopsLanding)
	if err != nil {
		return task, err
	}
	var lander string
	busy, err := tx.Find(&lander, `SELECT agent FROM runs WHERE plan_id = $1 AND repo = $2 AND outcome IS NULL AND kind = 'land'`, tx.Plan.ID, task.Repo())
	if busy {
		err = fault.Conflict("landing_busy", "task #%d cannot be claimed: %s is landing another in %s; wait for that run to end", task.Number, lander, task.Repo())
	}
	return task, err
}
