package imports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// archiveMade archives the tasks that the import made, unless someone has worked on them or built on them. The source
// forgets them, so that importing the file again makes them afresh.
func (u *undoing) archiveMade() error {
	var made []string
	err := u.tx.Select(&made, `SELECT id FROM tasks WHERE plan_id = $1 AND number > $2 AND number <= $3 ORDER BY number`,
		u.PlanID, u.FromNumber, u.ToNumber)
	if err != nil {
		return fault.While("listing the tasks that the import made", err)
	}
	reasons, err := u.reasonsToStay(made)
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(made, chunk) {
		var gone []string
		err := u.rewrite(ids, func(task *wire.Task) (err error) {
			if !task.Archived && reasons[task.ID] != "" {
				u.keep(*task, reasons[task.ID])
				return nil
			}
			if gone = append(gone, task.ID); task.Archived {
				return nil
			}
			before := *task
			*task, err = tasks.DecideUnworked(u.tx, before, board.Archive{})
			u.answer.Archived++
			edits := proposal.Describer{}.Edits([]*proposal.Field{proposal.Archived}, before, *task, "")
			u.edits.add(wire.CardEdit{TaskID: task.ID, Number: task.Number, Title: task.Title, Fields: edits})
			return err
		})
		if err == nil {
			err = u.restoreMemos(gone)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reasonsToStay says why each task that cannot be archived cannot.
func (u *undoing) reasonsToStay(made []string) (map[string]string, error) {
	reasons, isMade := map[string]string{}, make(map[string]bool, len(made))
	var edges []edge
	for ids := range slices.Chunk(made, chunk) {
		err := u.eachEvent(ids, u.ToSeq, u.UndoFromSeq, func(event wire.Event) {
			if did := whatWasDone(event); did != "" && !u.takenBack(event) {
				reasons[event.TaskID] = event.Actor + " has since " + did
			}
		})
		if err != nil {
			return nil, err
		}
		some, err := u.edgesTo(ids)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			isMade[id] = true
		}
		edges = append(edges, some...)
	}
	// A task that stays holds on to those that it links to, and they to theirs.
	from := map[string][]edge{}
	var staying []string
	for _, e := range edges {
		if from[e.From] = append(from[e.From], e); len(from[e.From]) == 1 && (!isMade[e.From] || reasons[e.From] != "") {
			staying = append(staying, e.From)
		}
	}
	for ; len(staying) > 0; staying = staying[1:] {
		for _, e := range from[staying[0]] {
			if reasons[e.To] == "" {
				reasons[e.To], staying = fmt.Sprintf("#%d stays, and %s", e.Number, e.How), append(staying, e.To)
			}
		}
	}
	return reasons, nil
}

// edge is a link from a task that is not archived.
type edge struct {
	From   string `db:"id"`
	Number int    `db:"number"`
	To     string `db:"other"`
	How    string `db:"how"`
}

func (u *undoing) edgesTo(ids []string) (edges []edge, _ error) {
	err := u.tx.Select(&edges, `
		SELECT t.id, t.number, d.dep_id AS other, 'depends on it' AS how
		FROM task_deps d JOIN tasks t ON t.id = d.task_id WHERE d.dep_id = ANY ($1) AND NOT t.archived
		UNION ALL
		SELECT id, number, parent_id, 'is part of it' FROM tasks WHERE parent_id = ANY ($1) AND NOT archived
		ORDER BY number`, ids)
	return edges, fault.While("listing what links to the import's tasks", err)
}

// takenBack reports whether an event is of a later import that has been undone, or of its undoing.
func (u *undoing) takenBack(event wire.Event) bool {
	return slices.ContainsFunc(u.others, func(r record) bool {
		within := func(after, last int64) bool { return after < event.Seq && event.Seq <= last }
		return r.undone() && (within(r.FromSeq, r.ToSeq) || within(r.UndoFromSeq, r.UndoToSeq))
	})
}

// whatWasDone is "" for an event that is nobody's work on its task, such as a new rank or a dependency that finished.
func whatWasDone(event wire.Event) string {
	kind, _, _ := strings.Cut(string(event.Type), ".")
	switch {
	case kind == "comment":
		return "commented on it"
	case kind == "attachment":
		return "changed its files"
	case kind == "run", event.Set["run"] != nil:
		return "worked on it"
	case event.Action == wire.ActionEditColumns:
		return ""
	case board.HasAny(event.Set, "column_id", "blocked"):
		return "moved it"
	}
	for _, name := range board.ContentFields {
		if event.Set[name] != nil {
			return "changed its " + say.Field(name)
		}
	}
	return ""
}
