package store

import (
	"slices"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Side says where a task goes. The first two are also the fields of a move that name its neighbour.
type Side string

// The sides.
const (
	After  Side = "after"
	Before Side = "before"
	Last   Side = "last"
)

// Place is where a task is to go.
type Place struct {
	TaskID string
	Side   Side
	// Of is the id of the neighbour or, for the last place, of the column.
	Of string
}

// Neighbours are the task that a place names, and the one adjacent to it: on the first one's far side, or last in the column.
type Neighbours struct {
	Number       int    `db:"neighbour_number"` // 0 if the plan has no such task
	ColumnID     string `db:"neighbour_column_id"`
	Rank         string `db:"neighbour_rank"`
	Archived     bool   `db:"neighbour_archived"`
	AdjacentID   string `db:"adjacent_id"`
	AdjacentRank string `db:"adjacent_rank"`
	// Awaited means that others depend on the task that is moving.
	Awaited bool `db:"awaited"`
}

// Gap returns the column of a place, and the ranks above and below it. An empty one is that end of the column.
func (p Place) Gap(found Neighbours) (columnID, low, high string) {
	switch p.Side {
	case After:
		return found.ColumnID, found.Rank, found.AdjacentRank
	case Before:
		return found.ColumnID, found.AdjacentRank, found.Rank
	default:
		return p.Of, found.AdjacentRank, ""
	}
}

// disturbedBy reports whether a changed task was among those found, or has come between them.
func (p Place) disturbedBy(changed wire.Task, found Neighbours) bool {
	columnID, low, high := p.Gap(found)
	between := changed.ColumnID == columnID && changed.Rank >= low && (high == "" || changed.Rank <= high)
	return between || changed.ID == p.TaskID || changed.ID == p.Of || changed.ID == found.AdjacentID
}

type placeRow struct {
	TaskRow
	Neighbours
	Of string `db:"place_of"`
}

var selectPlaces = map[Side]string{
	After:  selectBeside(`column_id = n.column_id AND rank > n.rank ORDER BY rank`),
	Before: selectBeside(`column_id = n.column_id AND rank < n.rank ORDER BY rank DESC`),
	Last:   selectBeside(`column_id = place.of ORDER BY rank DESC`),
}

func selectBeside(adjacent string) string {
	return `
		SELECT ` + AllFields + `, place.of AS place_of,
		       CASE WHEN n.plan_id = t.plan_id THEN n.number ELSE 0 END AS neighbour_number, coalesce(n.column_id, '') AS neighbour_column_id,
		       coalesce(n.rank, '') AS neighbour_rank, coalesce(n.archived, false) AS neighbour_archived,
		       coalesce(a.id, '') AS adjacent_id, coalesce(a.rank, '') AS adjacent_rank,
		       (SELECT true FROM task_deps WHERE dep_id = t.id LIMIT 1) IS NOT NULL AS awaited
		FROM unnest($1::text[], $2::text[]) AS place (task_id, of)
		JOIN tasks t ON t.id = place.task_id
		LEFT JOIN tasks n ON n.id = place.of
		LEFT JOIN LATERAL (SELECT id, rank FROM tasks WHERE NOT archived AND ` + adjacent + ` LIMIT 1) a ON true`
}

// LoadAt returns a task, or the zero task, and the neighbours that it would have at a place. It also reads those of the upcoming
// places, which are the next writes'.
func LoadAt(tx *journal.Tx, place Place, upcoming func() []Place) (wire.Task, Neighbours, error) {
	b := bufferOf(tx)
	sameSide := func() []Place {
		return slices.DeleteFunc(upcoming(), func(other Place) bool { return other.Side != place.Side })
	}
	_, disturbed := b.places[place] // if it has to be read at all, this is the second time
	row, err := b.places.take(place, sameSide, func(places []Place) error {
		if !disturbed {
			if err := b.readPlaces(tx.Glance, places); err != nil || b.places[place] != nil {
				return err
			}
		}
		return b.readPlaces(tx.Select, places)
	})
	if row == nil || err != nil {
		return wire.Task{}, Neighbours{}, fault.While("reading the task and its new neighbours", err)
	}
	return row.Task(), row.Neighbours, nil
}

// readPlaces reads some places on one side, and keeps those that no unstored task disturbs.
func (b *buffer) readPlaces(read func(dest any, query string, args ...any) error, places []Place) error {
	side := places[0].Side
	var taskIDs, others pq.StringArray
	for _, p := range places {
		taskIDs, others = append(taskIDs, p.TaskID), append(others, p.Of)
	}
	rows := make([]placeRow, 0, len(places))
	err := read(&rows, selectPlaces[side], taskIDs, others)
	for i, row := range rows {
		b.places[Place{row.ID, side, row.Of}] = &rows[i]
	}
	for _, changed := range b.unstored {
		b.dropPlacesOf(changed)
	}
	return err
}

func (b *buffer) dropPlacesOf(changed wire.Task) {
	b.places.drop(func(place Place, found *placeRow) bool { return place.disturbedBy(changed, found.Neighbours) })
}
