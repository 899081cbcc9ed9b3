package store

import (
	"maps"
	"slices"

	"github.com/lib/pq"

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
	// unstored has the tasks of all three, as they now stand.
	unstored map[string]wire.Task

	// These have been read ahead.
	tasks  ahead[string, TaskRow]
	places ahead[Place, placeRow]
	// ends holds, for some columns, a rank that none of their tasks is below.
	ends map[string]string
}

func bufferOf(tx *journal.Tx) *buffer {
	return journal.BufferOf(tx, func() *buffer {
		return &buffer{
			moved: map[string]standingRow{}, edited: map[string]editedRow{}, unstored: map[string]wire.Task{},
			tasks: ahead[string, TaskRow]{}, places: ahead[Place, placeRow]{}, ends: map[string]string{},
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
	clear(b.unstored)
	return statements
}

// Forget implements journal.Buffer.
func (b *buffer) Forget() {
	b.tasks.drop(func(string, *TaskRow) bool { return true })
	b.places.drop(func(Place, *placeRow) bool { return true })
	clear(b.ends)
}

// hold notes that a task has changed, and drops whatever was read ahead that this bears on.
func (b *buffer) hold(changed wire.Task) {
	b.unstored[changed.ID] = changed
	b.tasks.drop(func(id string, _ *TaskRow) bool { return id == changed.ID })
	b.dropPlacesOf(changed)
	if end, known := b.ends[changed.ColumnID]; known {
		b.ends[changed.ColumnID] = max(end, changed.Rank)
	}
}

func (b *buffer) holds(id string) bool {
	_, held := b.unstored[id]
	return held
}

// selectByID reads the rows of some tasks. It empties the buffer first only if that holds one which is needed.
func selectByID(tx *journal.Tx, query string, ids []string, needed ...string) (rows []TaskRow, err error) {
	read := tx.Glance
	if slices.ContainsFunc(needed, bufferOf(tx).holds) {
		read = tx.Select
	}
	err = read(&rows, query, pq.StringArray(ids))
	return rows, err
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
