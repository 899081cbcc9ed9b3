package proposal

import (
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// maxShownChars is how much of a value an edit shows. docs/reference/limits.md lists it.
const maxShownChars = 1000

// Merge is the three-way merge of a card. It returns ours, the board's, with what they changed since the base, and the
// fields that clash, in which ours stays. The result's column and whether it is archived are only a wish, for
// board.Transition to grant. It merges the Fields, and any more that are given.
func Merge(base, ours, theirs wire.Task, more ...*Field) (merged wire.Task, clashes []*Field) {
	for _, f := range slices.Concat(Fields, more) {
		if f.merge(&base, &ours, &theirs) {
			clashes = append(clashes, f)
		}
	}
	return ours, clashes
}

// Differences returns the Fields in which two tasks differ, and any of some more.
func Differences(a, b wire.Task, more ...*Field) (fields []*Field) {
	for _, f := range slices.Concat(Fields, more) {
		if !f.Same(&a, &b) {
			fields = append(fields, f)
		}
	}
	return fields
}

// Describer puts a card's changes in words.
type Describer struct {
	Columns    board.Columns
	Milestones board.Milestones
	// Cards holds those that the card may link to, by id.
	Cards map[string]board.Dep
}

// Edits describes some fields' changes. kept is why they are not made, or "".
func (d Describer) Edits(fields []*Field, before, after wire.Task, kept wire.Kept) (edits []wire.FieldEdit) {
	for _, f := range fields {
		name := f.Name
		if f == Column {
			name = "status"
		}
		edit := Edit(name, d.value(f, &before), d.value(f, &after), kept)
		if slices.Contains(Orders, f) { // whoever approves a command must see all of it
			edit.Old, edit.New, edit.Cut = f.Text(&before), f.Text(&after), false
		}
		edits = append(edits, edit)
	}
	return edits
}

func (d Describer) value(f *Field, task *wire.Task) string {
	text := f.Text(task)
	switch f {
	case Column:
		if column, found := d.Columns.ByID(text); found {
			return column.Name
		}
		return task.Status
	case Milestone:
		milestone, _ := d.Milestones.ByID(task.MilestoneID)
		return milestone.Name
	case Archived:
		return map[bool]string{true: "yes", false: "no"}[task.Archived]
	case Labels, Capabilities:
		return strings.ReplaceAll(text, "\n", ", ")
	case Deps, Parent:
		var refs []string
		for id := range strings.FieldsSeq(text) {
			if card, known := d.Cards[id]; known {
				refs = append(refs, board.Ref(card.Number))
			}
		}
		return strings.Join(refs, ", ")
	}
	return text
}

// Edit describes one change. Of long values it keeps the place where they start to differ.
func Edit(field, before, after string, kept wire.Kept) wire.FieldEdit {
	edit := wire.FieldEdit{Field: field, Old: say.Cut(before, maxShownChars), New: say.Cut(after, maxShownChars), Kept: kept}
	if edit.Cut = edit.Old != before || edit.New != after; edit.Cut {
		before, after = say.FromDifference(before, after, maxShownChars/10)
		edit.Old, edit.New = say.Cut(before, maxShownChars), say.Cut(after, maxShownChars)
	}
	return edit
}

// Clash is the warning about an edit that clashes. source is such as "the file".
func Clash(number int, edit wire.FieldEdit, source string) string {
	ours, theirs := say.FromDifference(edit.Old, edit.New, 30)
	return "the " + say.Field(edit.Field) + " of " + board.Ref(number) + " is " + say.Quote(ours) + " on the board, and " + say.Quote(theirs) + " in " + source +
		"; that is a clash, so the board's stays until you make the two agree"
}
