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

// EditMany changes several tasks in the same way, all or none. It returns those that it changed.
func (s *Service) EditMany(ctx context.Context, by auth.Actor, planID string, in wire.BulkEdit) (wire.List[wire.Task], error) {
	access := journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (list wire.List[wire.Task], err error) {
		if err := checkCount("task_ids", len(in.TaskIDs)); err != nil {
			return list, err
		}
		list.Items = []wire.Task{}
		for _, id := range in.TaskIDs {
			before, err := lockNamed(tx, "task_ids", id)
			if err := cmp.Or(err, checkLive(before)); err != nil {
				return list, err
			}
			after, err := editOne(tx, before, in)
			if err != nil {
				return list, err
			}
			if after.Version != before.Version {
				list.Items = append(list.Items, after)
			}
		}
		return list, nil
	})
}

func editOne(tx *journal.Tx, before wire.Task, in wire.BulkEdit) (wire.Task, error) {
	after, fields := before, in.Set
	if len(in.AddLabels)+len(in.RemoveLabels) > 0 {
		labels := slices.Concat(fields.Labels.Or(before.Labels), in.AddLabels)
		fields.Labels = wire.Set(slices.DeleteFunc(labels, func(label string) bool { return slices.Contains(in.RemoveLabels, label) }))
	}
	if err := update(tx, &after, fields); err != nil {
		return before, err
	}
	if in.Archive {
		if err := archive(tx, &after); err != nil {
			return before, err
		}
	}
	return save(tx, before, after)
}

func checkCount(field string, n int) error {
	switch {
	case n == 0:
		return fault.Invalid(field, "required", "is required; choose at least one task")
	case n > board.MaxBatch:
		return fault.Invalid(field, "too_many", "has %d entries; send up to %d at once", n, board.MaxBatch)
	}
	return nil
}

func lockNamed(tx *journal.Tx, field, id string) (wire.Task, error) {
	task, err := Lock(tx, id)
	if err == nil && task.ID == "" {
		err = board.UnknownTask(field, id)
	}
	return task, err
}
