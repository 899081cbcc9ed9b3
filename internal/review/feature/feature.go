// Package feature reads which cards a feature has, and how far its wholes have got. Package review shows that, and
// package runs hands a whole to a runner.
package feature

import (
	"cmp"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Ref names a feature: by its plan and its document, or by its parent card.
type Ref struct {
	PlanID   string `db:"plan_id"`
	Doc      string `db:"doc"`
	ParentID string `db:"parent_id"`
}

// Stored is a feature as the database has it.
type Stored struct {
	board.Feature
	// DocID is "" for the feature of a parent.
	DocID string
}

// isNamed is SQL for a document that all of its plan may read. A session plan has no cards.
const isNamed = `name NOT LIKE 'session.%'`

// Load reads a feature, whose Ref has its plan. Its cards have no descriptions. A deleted document still has one.
func Load(q db.Reader, ref Ref) (f Stored, err error) {
	parentID := ref.ParentID
	if parentID == "" {
		if f, parentID, err = loadDoc(q, ref); err != nil {
			return f, err
		}
	}
	if parentID != "" {
		parents, err := store.Select(q, store.BriefFields, `t.id = $1 AND t.plan_id = $2`, parentID, ref.PlanID)
		if len(parents) == 0 {
			return f, cmp.Or(err, error(fault.NotFound("task")))
		}
		f.Parent, f.Title = parents[0], cmp.Or(f.Title, parents[0].Title)
	}
	cards, err := loadCards(q, ref, f.DocID)
	if f.Parent.Work != nil && !f.Parent.Archived {
		cards = append(cards, f.Parent)
	}
	f.Cards = board.InReadingOrder(cards)
	return f, err
}

func loadDoc(q db.Reader, ref Ref) (f Stored, parentID string, err error) {
	var doc struct {
		ID     string `db:"id"`
		Title  string `db:"title"`
		TaskID string `db:"task_id"`
	}
	found, err := q.Find(&doc, `
		SELECT id, title, coalesce(task_id, '') AS task_id FROM docs WHERE plan_id = $1 AND name = $2 AND `+isNamed, ref.PlanID, input.Storable(ref.Doc))
	if !found {
		return f, "", cmp.Or(fault.While("reading the document", err), error(fault.NotFound("document")))
	}
	return Stored{Feature: board.Feature{Doc: ref.Doc, Title: cmp.Or(doc.Title, ref.Doc)}, DocID: doc.ID}, doc.TaskID, nil
}

// loadCards returns a document's cards as it lists them, or a parent's subtasks, and then the subtasks of those.
func loadCards(q db.Reader, ref Ref, docID string) ([]wire.Task, error) {
	var rows []store.TaskRow
	err := q.Select(&rows, `
		WITH RECURSIVE lines AS (SELECT task_id, position FROM proposed_tasks WHERE source = $2 AND plan_id = $1),
		parts (task_id) AS (
			(SELECT task_id FROM lines UNION SELECT id FROM tasks WHERE parent_id = $3)
			UNION SELECT t.id FROM parts JOIN tasks t ON t.parent_id = parts.task_id)
		SELECT `+store.BriefFields+` FROM parts JOIN tasks t ON t.id = parts.task_id LEFT JOIN lines USING (task_id)
		WHERE NOT t.archived AND t.id IS DISTINCT FROM (SELECT task_id FROM docs WHERE id = $2)
		ORDER BY lines.position, t.number LIMIT $4`, ref.PlanID, docID, ref.ParentID, board.MaxFeatureCards+1)
	if len(rows) > board.MaxFeatureCards {
		return nil, fault.Conflict("too_many_tasks", "this feature has over %d cards; review one of its parts instead", board.MaxFeatureCards)
	}
	return store.Tasks(rows), fault.While("reading the feature's cards", err)
}

// IDs returns those of the feature's cards.
func (f Stored) IDs() []string {
	ids := make([]string, len(f.Cards))
	for i, card := range f.Cards {
		ids[i] = card.ID
	}
	return ids
}
