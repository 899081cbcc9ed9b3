package tasks

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Archive takes a task off the board. Unless it was done, its dependents go on waiting for it.
func (s *Service) Archive(ctx context.Context, by auth.Actor, ref Ref) (wire.Task, error) {
	return s.shelve(ctx, by, ref, archive)
}

// Restore puts an archived task back where it was.
func (s *Service) Restore(ctx context.Context, by auth.Actor, ref Ref) (wire.Task, error) {
	return s.shelve(ctx, by, ref, restore)
}

// shelve is change for a task that may be archived.
func (s *Service) shelve(ctx context.Context, by auth.Actor, ref Ref, edit func(*journal.Tx, *wire.Task) error) (wire.Task, error) {
	return write(ctx, s, by, ref, func(tx *journal.Tx, before wire.Task) (wire.Task, error) {
		after := before
		if err := edit(tx, &after); err != nil {
			return before, err
		}
		return save(tx, before, after)
	})
}

func archive(tx *journal.Tx, task *wire.Task) error {
	err := interrupt(tx, task, "archived the task")
	task.Archived = true
	return err
}

func restore(tx *journal.Tx, task *wire.Task) error {
	if !task.Archived {
		return nil
	}
	column, err := homeOf(tx, *task)
	if err != nil {
		return err
	}
	task.Archived = false
	board.Place(task, tx.Plan.Columns, column, tx.By.Name)
	// Another task may have taken its rank. It then goes just below that one.
	var ranks []string
	err = tx.Select(&ranks, `
		SELECT rank FROM tasks WHERE column_id = $1 AND NOT archived AND rank >= $2 ORDER BY rank LIMIT 2`,
		column.ID, task.Rank)
	if ranks = append(ranks, ""); ranks[0] == task.Rank {
		err = place(tx, task, gap{column.ID, ranks[0], ranks[1]})
	}
	return err
}
