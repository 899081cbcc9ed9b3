package tasks

import (
	"cmp"
	"context"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Retry unblocks several tasks, all or none, and may have those in git start again from the base.
func (s *Service) Retry(ctx context.Context, by auth.Actor, planID string, in wire.BulkRetry) (wire.List[wire.Task], error) {
	access := journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (list wire.List[wire.Task], err error) {
		if in.Discard && !tx.By.Trusted() {
			return list, fault.Forbidden("forbidden", "only people and admin tokens may discard work; leave it out, or ask one").On("discard")
		}
		ids, err := toRetry(tx, in.TaskIDs)
		if err != nil {
			return list, err
		}
		list.Items = make([]wire.Task, len(ids))
		// Each goes to the top of the queue, so the last goes first.
		for i, id := range slices.Backward(ids) {
			if list.Items[i], err = retry(tx, id, in.Discard); err != nil {
				return list, err
			}
		}
		return list, nil
	})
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
			SELECT id FROM tasks WHERE plan_id = $1 AND state = 'blocked' AND NOT archived AND blocked ->> 'gave_up' = 'true'
			ORDER BY number LIMIT $2`, tx.Plan.ID, board.MaxBatch)
	}
	return ids, err
}

func retry(tx *journal.Tx, id string, discard bool) (wire.Task, error) {
	before, err := lockNamed(tx, "task_ids", id)
	if err := cmp.Or(err, checkLive(before), checkHeld(tx, before)); err != nil {
		return before, err
	}
	after := before
	if discard && before.InGit() {
		after.Landing = nil
		if _, err := tx.Find(&after.FreshFrom, `SELECT coalesce(max(attempt) + 1, 0) FROM runs WHERE task_id = $1`, id); err != nil {
			return before, err
		}
	}
	if err := meet(tx, &after, board.Requeue(after)); err != nil {
		return before, err
	}
	return save(tx, before, after)
}
