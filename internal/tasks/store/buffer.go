package store

import (
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// buffer is the journal.Buffer of tasks.
type buffer struct {
	// These are yet to be stored. A task is in only one of moved and edited.
	added  []WrittenRow
	moved  map[string]standingRow
	edited map[string]editedRow

	// These have been read ahead.
	tasks  ahead[TaskID, TaskRow]
	places ahead[Place, placeRow]
	// ends holds, for some columns, a rank that none of their tasks is below.
	ends map[string]string
}

func bufferOf(tx *journal.Tx) *buffer {
	return journal.BufferOf(tx, func() *buffer {
		return &buffer{
			moved: map[string]standingRow{}, edited: map[string]editedRow{},
			tasks: ahead[TaskID, TaskRow]{}, places: ahead[Place, placeRow]{}, ends: map[string]string{},
		}
	})
}

// Drain implements journal.Buffer.
func (b *buffer) Drain() []db.Statement {
	statements := slices.Concat(
		storing(insertTasks, b.added),
		storing(updateEdited, slices.Collect(maps.Values(b.edited))),
		storing(updateStanding, slices.Collect(maps.Values(b.moved))),
	)
	b.added = nil
	clear(b.edited)
	clear(b.moved)
	return statements
}

// Forget implements journal.Buffer.
func (b *buffer) Forget() {
	b.tasks.drop(func(TaskID, *TaskRow) bool { return true })
	b.places.drop(func(Place, *placeRow) bool { return true })
	clear(b.ends)
}

// disturb drops whatever was read ahead that a task's change bears on.
func (b *buffer) disturb(changed wire.Task) {
	b.tasks.drop(func(id TaskID, _ *TaskRow) bool { return string(id) == changed.ID })
	b.places.drop(func(place Place, found *placeRow) bool { return place.disturbedBy(changed, found.Neighbours) })
	if end, known := b.ends[changed.ColumnID]; known {
		b.ends[changed.ColumnID] = max(end, changed.Rank)
	}
}

// ahead holds the rows that were read for later writes. Each key is read ahead once at most, and stays with no row when that
// is dropped, so that writes which keep disturbing each other do not read the whole group every time.
type ahead[Key comparable, Row any] map[Key]*Row

// take removes the row for a key, and returns it or nil. If it was not read ahead, read gets this key and those of upcoming
// that are new, and must put what it finds into the map.
func (a ahead[Key, Row]) take(key Key, upcoming func() []Key, read func(keys []Key) error) (row *Row, err error) {
	if a[key] == nil {
		keys := []Key{key}
		a[key] = nil
		for _, later := range upcoming() {
			if _, asked := a[later]; !asked {
				keys = append(keys, later)
				a[later] = nil
			}
		}
		err = read(keys)
	}
	row, a[key] = a[key], nil
	return row, err
}

func (a ahead[Key, Row]) drop(stale func(Key, *Row) bool) {
	for key, row := range a {
		if row != nil && stale(key, row) {
			a[key] = nil
		}
	}
}
