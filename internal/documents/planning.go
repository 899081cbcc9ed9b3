package documents

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// planningTask returns the planning task that the writer is running, or the zero task. named, if not
// empty, chooses among several.
func planningTask(tx *journal.Tx, named string) (wire.Task, error) {
	var ids []string
	err := tx.Select(&ids, `
		SELECT t.id FROM runs r JOIN tasks t ON t.id = r.task_id
		WHERE r.plan_id = $1 AND r.outcome IS NULL AND t.planning AND (r.id = $2 OR r.claimer_id = $3 AND NOT r.supervised)`,
		tx.Plan.ID, tx.By.RunID, tx.By.CredentialID)
	switch {
	case err != nil, named == "" && len(ids) == 0:
		return wire.Task{}, err
	case named == "" && len(ids) > 1:
		return wire.Task{}, fault.Invalid("task_id", "required", "is required, since you are running %d planning tasks; say which this plan is for", len(ids))
	case named != "" && !slices.Contains(ids, named):
		return wire.Task{}, fault.Invalid("task_id", "invalid_value", "is not a planning task that you are running; leave it out, or claim the task first")
	}
	return tasks.Load(tx, cmp.Or(named, ids[0]))
}

// linked returns the document that a task links to, or the zero row.
func linked(tx *journal.Tx, task wire.Task) (row, error) {
	if task.Doc == nil {
		return row{}, nil
	}
	return lookUp(tx, auth.Server, Ref{PlanID: task.PlanID, Name: *task.Doc})
}

// withdraw takes a planning task's earlier plan out of review, and off the task, when next replaces it.
func withdraw(tx *journal.Tx, task wire.Task, next row) error {
	earlier, err := linked(tx, task)
	if err != nil || earlier.ID == next.ID || earlier.TaskID == nil || *earlier.TaskID != task.ID {
		return err
	}
	if earlier.TaskID = nil; earlier.Review == wire.ReviewRequested {
		earlier.reopen()
	}
	return store(tx, &earlier, wire.DocUpdated)
}

// CheckSubmitted accepts a planning task that has a plan up for review.
func CheckSubmitted(tx *journal.Tx, task wire.Task) error {
	r, err := linked(tx, task)
	own := !r.Deleted && r.TaskID != nil && *r.TaskID == task.ID
	switch {
	case err != nil, own && r.Review == wire.ReviewRequested:
		return err
	case own && r.Review == wire.ReviewChangesRequested:
		return fault.Conflict("no_plan", "task #%d has no plan up for review, since %s asked for changes: %s; write the plan again, and call exit_plan_mode",
			task.Number, r.Verdict.V.By, say.Cut(r.Verdict.V.Comment, board.MaxNoteChars))
	}
	return fault.Conflict("no_plan", "task #%d is a planning task, and has no plan up for review; write one with write_session_plan, and call exit_plan_mode", task.Number)
}

// Briefing returns what a task's worker should read of its document, in about maxChars, or nil. That is the
// text that was last approved or applied or, for a planning task, its own last plan.
func Briefing(tx *journal.Tx, task wire.Task, maxChars int) (*wire.DocBrief, error) {
	r, err := linked(tx, task)
	revision := max(r.ApprovedRevision, r.AppliedRevision)
	if task.Planning && r.TaskID != nil && *r.TaskID == task.ID {
		revision = r.Revision
	}
	if err != nil || revision == 0 {
		return nil, err
	}
	text, err := textAt(tx, r, revision)
	brief := &wire.DocBrief{Name: r.Name, Title: r.Title, Revision: revision, Content: excerpt(text, task.Title, maxChars)}
	brief.Truncated = brief.Content != text
	if v := r.Verdict.V; v != nil && v.Revision <= revision {
		brief.Comment = say.Cut(v.Comment, maxChars/3)
	}
	return brief, err
}

// excerpt keeps the start of a long text, which says what it is for, and the part around a title.
func excerpt(text, title string, maxChars int) string {
	short := say.Cut(text, maxChars)
	at := strings.Index(text, title)
	if short == text || at < len(short)*3/4 {
		return short
	}
	from := strings.LastIndexByte(text[:max(0, at-maxChars/8)], '\n') + 1
	if at-from > maxChars/4 {
		from = at
	}
	return say.Cut(text, maxChars/2) + "\n\n…\n\n" + say.Cut(text[from:], maxChars/2)
}
