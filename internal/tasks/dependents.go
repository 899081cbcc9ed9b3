package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// RefreshDependents works out again what waits for the given tasks, or stands on them. Only in a stack does that go further
// than their own dependents: whether a task is done does not depend on what it waits for.
func RefreshDependents(tx *journal.Tx, ids ...string) error {
	for len(ids) > 0 {
		var dependents []string
		err := tx.Glance(&dependents, `SELECT task_id FROM task_deps WHERE dep_id = ANY ($1)`, ids) // no edge waits in the buffer
		if err != nil {
			return fault.While("listing what waits for the task", err)
		}
		if ids, err = refresh(tx, dependents); err != nil {
			return err
		}
	}
	return nil
}

// refresh brings some tasks in line with their dependencies. It returns the ids of those whose own dependents must follow.
func refresh(tx *journal.Tx, ids []string) (awaited []string, _ error) {
	slices.Sort(ids)
	for chunk := range slices.Chunk(slices.Compact(ids), board.MaxBatch) {
		all, err := store.LoadBrief(tx, chunk)
		if err != nil {
			return nil, err
		}
		var plain, stacked []wire.Task
		for _, task := range all {
			if task.Stack == nil {
				plain = append(plain, task)
			} else {
				stacked = append(stacked, task)
			}
		}
		deps, err := LookUp(tx, depIDs(plain...))
		if err != nil {
			return nil, err
		}
		updateStates(tx, plain, func(_ int, task *wire.Task) { Rules(tx).Await(task, deps) })
		followed, err := applyToAll(tx, stacked, Ends{}, board.FollowDeps{})
		if err != nil {
			return nil, err
		}
		awaited = append(awaited, followed.awaited...)
	}
	return awaited, nil
}

// FollowStacks is for a plan that has changed whether it stacks, how deep, or whether it lands.
func FollowStacks(tx *journal.Tx) error {
	var ids []string
	err := tx.Select(&ids, `
		SELECT id FROM tasks
		WHERE plan_id = $1 AND workspace LIKE 'repo:%' AND state <> 'done' AND (deps <> '{}' OR stack ->> 'status' IS NOT NULL)`, tx.Plan.ID)
	if err != nil {
		return fault.While("listing the tasks that could stand on others", err)
	}
	awaited, err := refresh(tx, ids)
	if err != nil {
		return err
	}
	return RefreshDependents(tx, awaited...)
}

// followDeps is for a change that has written a task's dependencies or its workspace without an action.
func (c *change) followDeps() error {
	if c.task.Stack == nil {
		return nil
	}
	did := c.did
	err := c.apply(board.FollowDeps{})
	c.did = did
	return err
}
