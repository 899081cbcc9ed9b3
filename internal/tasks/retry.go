package tasks

import (
	"context"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Retry unblocks several tasks, all or none, and may give them another model or agent, or have those in git start again
// from the base.
func (s *Service) Retry(ctx context.Context, by auth.Actor, planID string, in wire.BulkRetry) (wire.List[wire.Task], error) {
	return journal.Write(ctx, s.journal, asMember(by, planID), func(tx *journal.Tx) (list wire.List[wire.Task], err error) {
		ids, err := toRetry(tx, in.TaskIDs)
		if err != nil {
			return list, err
		}
		stopped, err := stoppedFromBelow(tx, ids)
		if err != nil {
			return list, err
		}
		list.Items = make([]wire.Task, len(ids))
		// Those that were stopped from below come second, since the others may be what they wait for.
		for _, second := range []bool{false, true} {
			// Each goes to the top of the queue, so the last goes first.
			for i, id := range slices.Backward(ids) {
				if stopped[id] != second {
					continue
				}
				if list.Items[i], err = retry(tx, id, in, stopped[id]); err != nil {
					return list, err
				}
			}
		}
		return list, nil
	})
}

func stoppedFromBelow(tx *journal.Tx, ids []string) (map[string]bool, error) {
	named, err := store.LoadBrief(tx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !ident.Valid(id) }))
	stopped := make(map[string]bool, len(named))
	for _, task := range named {
		stopped[task.ID] = board.IsStoppedFromBelow(task)
	}
	return stopped, err
}

func toRetry(tx *journal.Tx, given wire.Optional[[]string]) (ids []string, err error) {
	named := given.Value
	if len(named) > board.MaxBatch {
		return nil, fault.Invalid("task_ids", "too_many", "has %d entries; send up to %d at once", len(named), board.MaxBatch)
	}
	for _, id := range named {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if !given.Given || given.Null {
		err = tx.Select(&ids, `
			SELECT id FROM tasks t
			WHERE plan_id = $1 AND state = 'blocked' AND NOT archived AND blocked ->> 'gave_up' = 'true' AND NOT `+store.OverBudget+`
			ORDER BY number LIMIT $2`, tx.Plan.ID, board.MaxBatch)
	}
	return ids, fault.While("listing the tasks that gave up", err)
}

func retry(tx *journal.Tx, id string, in wire.BulkRetry, wasStopped bool) (wire.Task, error) {
	task, err := LoadNamed(tx, "task_ids", id)
	if err != nil {
		return task, err
	}
	return changeTask(tx, task, func(c *change) error {
		if freed := wasStopped && task.Blocked == nil && !in.Discard; !freed {
			if err := c.apply(board.Unblock{Discard: in.Discard}); err != nil {
				return err
			}
		}
		if !in.Model.Given && !in.Assignee.Given {
			return nil
		}
		return c.update(wire.TaskFields{Model: in.Model, Assignee: in.Assignee})
	})
}
