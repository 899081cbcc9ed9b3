package tasks

import (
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
	return journal.Write(ctx, s.journal, asMember(by, planID), func(tx *journal.Tx) (list wire.List[wire.Task], err error) {
		if err := checkCount("task_ids", len(in.TaskIDs)); err != nil {
			return list, err
		}
		list.Items = []wire.Task{}
		for _, id := range in.TaskIDs {
			before, err := LoadNamed(tx, "task_ids", id)
			if err != nil {
				return list, err
			}
			after, err := changeTask(tx, before, func(c *change) error { return c.editInBulk(in) })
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

func (c *change) editInBulk(in wire.BulkEdit) error {
	c.seen = in.Commits[c.task.ID]
	fields := in.Set
	if len(in.AddLabels)+len(in.RemoveLabels) > 0 {
		labels := slices.Concat(fields.Labels.Or(c.task.Labels), in.AddLabels)
		fields.Labels = wire.Set(without(labels, in.RemoveLabels...))
	}
	if err := c.update(fields); err != nil || !in.Archive {
		return err
	}
	return c.apply(board.Archive{})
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
