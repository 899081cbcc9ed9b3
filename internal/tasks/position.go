package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// position is a place in a column, between two ranks. An empty one is that end of the column.
type position struct {
	columnID, low, high string
	// rank, if not empty, is the rank between them that the task is to have.
	rank string
}

// endOf returns the position below a column's last task.
func endOf(tx *journal.Tx, columnID string) (position, error) {
	last, err := store.LastRank(tx, columnID)
	return position{columnID: columnID, low: last}, err
}

// startOf returns the position above a column's first task.
func startOf(tx *journal.Tx, columnID string) (position, error) {
	start := position{columnID: columnID}
	_, err := tx.Find(&start.high, `SELECT rank FROM tasks WHERE column_id = $1 AND NOT archived ORDER BY rank LIMIT 1`, columnID)
	return start, fault.While("finding the start of a column", err)
}

// oldPosition returns the position that a task had, with its old rank unless another has taken that. It then goes just
// below that one. So several tasks come back in their old order.
func oldPosition(tx *journal.Tx, taskID, columnID, rank string) (position, error) {
	var around struct {
		Low  string `db:"low"`
		High string `db:"high"`
	}
	const others = `SELECT rank FROM tasks WHERE column_id = $1 AND NOT archived AND id <> $3`
	_, err := tx.Find(&around, `
		SELECT coalesce((`+others+` AND rank <= $2 ORDER BY rank DESC LIMIT 1), '') AS low,
		       coalesce((`+others+` AND rank > $2 ORDER BY rank LIMIT 1), '') AS high`, columnID, rank, taskID)
	old := position{columnID: columnID, low: around.Low, high: around.High}
	if around.Low != rank {
		old.rank = rank
	}
	return old, fault.While("finding where the task was", err)
}

// Ends hands out ranks at the ends of a plan's columns. It holds the last that it gave in each.
type Ends map[string]string

// Next returns a rank below all others of a column.
func (e Ends) Next(tx *journal.Tx, columnID string) (string, error) {
	last, known := e[columnID]
	if !known {
		end, err := endOf(tx, columnID)
		if err != nil {
			return "", err
		}
		last = end.low
	}
	e[columnID] = board.RankBetween(last, "")
	return e[columnID], nil
}

// rankAt returns the rank that puts a task at a position in its column.
func rankAt(tx *journal.Tx, task wire.Task, at position) (string, error) {
	if at.rank != "" {
		return at.rank, nil
	}
	if rank := board.RankBetween(at.low, at.high); len(rank) <= board.MaxRankBytes {
		return rank, nil
	}
	return respace(tx, task, at.low)
}

// respace gives shorter ranks to the tasks around a crowded position, and returns one for the task that is
// moving into it, after low. It widens its reach only until there is room, so that its cost follows
// the crowd and not the column.
func respace(tx *journal.Tx, moving wire.Task, low string) (string, error) {
	for reach := 4; ; reach *= 4 {
		above, floor, err := crowd(tx, moving, low, reach, `t.rank <= $3 ORDER BY t.rank DESC`)
		if err != nil {
			return "", err
		}
		below, ceiling, err := crowd(tx, moving, low, reach, `t.rank > $3 ORDER BY t.rank`)
		if err != nil {
			return "", err
		}
		ranks := board.SpreadRanks(floor, ceiling, len(above)+1+len(below))
		if !board.Roomy(ranks) {
			continue
		}
		slices.Reverse(above)
		own := ranks[len(above)]
		ranks = slices.Delete(ranks, len(above), len(above)+1)
		updateStates(tx, append(above, below...), func(i int, task *wire.Task) { task.Rank = ranks[i] })
		return own, nil
	}
}

// crowd returns up to reach tasks on one side of a rank, nearest first, and the rank of the next.
func crowd(tx *journal.Tx, moving wire.Task, rank string, reach int, side string) (near []wire.Task, bound string, err error) {
	near, err = store.Select(tx, store.BriefFields, `t.column_id = $1 AND NOT t.archived AND t.id <> $2 AND `+side+` LIMIT $4`,
		moving.ColumnID, moving.ID, rank, reach+1)
	if len(near) > reach {
		return near[:reach], near[reach].Rank, err
	}
	return near, "", err
}
