package threads

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/changes"
	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxCodeChars is how much of each line of code a thread keeps.
	maxCodeChars = 500
	// maxCodeLines also bounds the lines that were removed from among those of a range.
	maxCodeLines = 2 * MaxRangeLines
	rangesNamed  = 5
)

// Batch is the threads that one review starts. Nothing is stored until Store.
type Batch struct {
	tx      *journal.Tx
	task    wire.Task
	attempt changes.Attempt
	diff    *patch.Patch
	lines   map[*patch.File]knownLines
	// earlier is how many threads the task has had.
	earlier int
	rows    []Row
}

// knownLines are all of a file's lines, or those of its hunks.
type knownLines struct {
	patch.Lines
	all bool
}

// newBatch counts lines in one of the task's commits or, for "", in the one that it shows.
func newBatch(tx *journal.Tx, task wire.Task, commit string) (*Batch, error) {
	attempts, err := changes.AttemptsOf(tx, task.ID)
	if err != nil {
		return nil, err
	}
	b := &Batch{tx: tx, task: task, lines: map[*patch.File]knownLines{}}
	if b.attempt, err = attempts.At(task, "commit", commit); err != nil {
		return nil, err
	}
	if b.diff, err = changes.Whole(tx, b.attempt); err != nil {
		return nil, err
	}
	_, err = tx.Find(&b.earlier, `SELECT coalesce(max(ordinal), 0) FROM threads WHERE task_id = $1`, task.ID)
	return b, fault.While("counting the task's threads", err)
}

// Prepare checks a reviewer's comments against the commit that their verdict names, which an update may have replaced. It
// changes nothing.
func Prepare(tx *journal.Tx, task wire.Task, commit string, comments []wire.LineComment) (*Batch, error) {
	const field = "comments"
	if len(comments) > MaxAtOnce {
		return nil, fault.Invalid(field, "too_many", "has %d entries; keep it to %d", len(comments), MaxAtOnce)
	}
	b, err := newBatch(tx, task, commit)
	if err != nil {
		return nil, err
	}
	if b.earlier+len(comments) > MaxPerTask {
		return nil, fault.Invalid(field, "too_many", "would give task #%d over %d threads; say the rest in comment", task.Number, MaxPerTask)
	}
	for i, given := range comments {
		c, err := Clean(given)
		if err == nil {
			err = b.add(c)
		}
		if err != nil {
			return nil, fault.Within(fmt.Sprintf("%s[%d]", field, i), err)
		}
	}
	return b, nil
}

// StartFindings starts a thread for each of a review agent's findings, under the writer's name, and returns them. It
// refuses none, since the review has been paid for: one that is not on a line of the diff has no code, and a text that
// is too long is cut. It returns fewer only if they are over MaxAtOnce or MaxPerTask, and then keeps the blocking ones first.
func StartFindings(tx *journal.Tx, task wire.Task, findings []wire.Finding) ([]wire.Thread, error) {
	if len(findings) == 0 {
		return nil, nil
	}
	b, err := newBatch(tx, task, "")
	if err != nil {
		return nil, err
	}
	if room := b.room(); len(findings) > room {
		blocking := slices.DeleteFunc(slices.Clone(findings), func(f wire.Finding) bool { return !f.Blocking })
		others := slices.DeleteFunc(slices.Clone(findings), func(f wire.Finding) bool { return f.Blocking })
		findings = slices.Concat(blocking, others)[:room]
	}
	var started []wire.Thread
	for _, finding := range findings {
		b.addAnyhow(finding.LineComment)
		r := &b.rows[len(b.rows)-1]
		r.Finding, r.Blocking = true, finding.Blocking
		started = append(started, r.thread())
	}
	return started, b.Store(0)
}

// StartFromForge starts a thread for each comment that the writer has made on a pull request. Like StartFindings, it
// refuses none, and leaves out those that are over the limits.
func StartFromForge(tx *journal.Tx, task wire.Task, comments []wire.LineComment) error {
	if len(comments) == 0 {
		return nil
	}
	b, err := newBatch(tx, task, "")
	if err != nil {
		return err
	}
	for _, c := range comments[:min(len(comments), b.room())] {
		b.addAnyhow(c)
	}
	return b.Store(0)
}

func (b *Batch) room() int { return max(min(MaxAtOnce, MaxPerTask-b.earlier), 0) }

func (b *Batch) addAnyhow(c wire.LineComment) {
	if c = mend(c); b.add(c) != nil {
		b.addRow(c, nil)
	}
}

// mend makes a comment one that can be stored. One that names no line keeps 0.
func mend(c wire.LineComment) wire.LineComment {
	fit := func(text string, maxBytes int) string {
		if text = input.Storable(text); len(text) > maxBytes {
			return say.Cut(text, maxBytes/4)
		}
		return text
	}
	c.Path, c.Body, c.Line = fit(c.Path, maxPathBytes), fit(c.Body, MaxTextBytes), min(max(c.Line, 0), maxLine)
	if c.Suggestion != nil {
		c.Suggestion = new(fit(*c.Suggestion, MaxTextBytes))
	}
	if c.Side != wire.SideOld {
		c.Side = wire.SideNew
	}
	if c.StartLine == c.Line || checkLines(c) != nil {
		c.StartLine = 0
	}
	return c
}

// add takes a comment with the code that it is about. Where the server cannot know that code, it takes the writer's word.
func (b *Batch) add(c wire.LineComment) error {
	file := b.diff.Named(c.Path)
	if file == nil {
		if len(b.diff.Files) > 0 && !b.diff.Partial {
			return fault.Invalid("path", "invalid_value", "cannot be %s, which the work does not change; give a path from the task's diff, or say it in comment", say.Quote(c.Path))
		}
		b.addRow(c, nil)
		return nil
	}
	c.Path = file.Path
	lines, read := b.lines[file]
	if !read {
		lines = knownLines{file.Lines(), file.HasAllLines()}
		b.lines[file] = lines
	}
	if c.Line == 0 {
		return checkLines(c)
	}
	code := lines.Around(placeOf(c))
	if code == nil && lines.all && len(lines.Lines) > 0 {
		return notInDiff(c, lines.Lines)
	}
	b.addRow(c, code)
	return nil
}

func notInDiff(c wire.LineComment, lines patch.Lines) error {
	ranges := lines.Ranges(c.Side)
	if len(ranges) == 0 {
		return fault.Invalid("side", "invalid_value", "cannot be %s, since %s has no lines there; give the other side", c.Side, say.Quote(c.Path))
	}
	field, number := "line", c.Line
	if lines.Around(patch.Place{Side: c.Side, First: c.Line, Last: c.Line}) != nil {
		field, number = "start_line", c.StartLine
	}
	return fault.Invalid(field, "invalid_value", "cannot be %d; on the %s side of %s, keep a comment within the lines %s", number, c.Side, say.Quote(c.Path), say.List(ranges, rangesNamed))
}

func (b *Batch) addRow(c wire.LineComment, code []wire.DiffLine) {
	r := Row{
		PlanID: b.task.PlanID, TaskID: b.task.ID, ID: ident.New(), Ordinal: b.earlier + len(b.rows) + 1,
		Attempt: b.attempt.Number, Commit: b.attempt.Commit,
		Path: c.Path, Side: c.Side, StartLine: c.StartLine, Line: c.Line, Body: c.Body, Suggestion: c.Suggestion,
		Author: b.tx.By.Name, AuthorKind: b.tx.By.Kind, CreatedAt: b.tx.Now,
	}
	r.Code.V = []wire.DiffLine{}
	for _, line := range code[:min(len(code), maxCodeLines)] {
		line.Text = say.Cut(line.Text, maxCodeChars)
		r.Code.V = append(r.Code.V, line)
	}
	b.rows = append(b.rows, r)
}

// Store starts the threads. version is the one that their review gave the task, so that an undo finds them, or 0.
func (b *Batch) Store(version int64) error {
	if len(b.rows) == 0 {
		return nil
	}
	type stored struct {
		Row
		TaskVersion int64 `db:"task_version"`
	}
	rows := make([]stored, len(b.rows))
	for i, r := range b.rows {
		rows[i] = stored{r, version}
	}
	first := b.rows[0]
	facts := wire.ThreadEvent{ID: first.ID, Path: first.Path, Line: first.Line, Count: len(rows), Finding: first.Finding}
	err := b.tx.NamedExec(`
		INSERT INTO threads (`+fields+`, task_version)
		VALUES (:plan_id, :task_id, :id, :ordinal, :attempt, :commit_id, :path, :side, :start_line, :line, :body, :suggestion, :code,
			:finding, :blocking, :resolved_by, :author, :author_kind, :created_at, :task_version)`, rows)
	return cmp.Or(fault.While("storing the threads", err), b.tx.EmitData(wire.ThreadsStarted, b.task.ID, facts))
}
