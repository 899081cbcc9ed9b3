package proposal

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/threeway"
	"github.com/planboard-dev/planboard/wire"
)

// Field is a part of a card that a document or a file can change.
type Field struct {
	// Name is its name in a task's JSON.
	Name string
	// Text is equal for equal values.
	Text func(*wire.Task) string
	Copy func(to, from *wire.Task)
	// merge changes ours, unless there is a clash.
	merge func(base, ours, theirs *wire.Task) (clash bool)
}

// The fields.
var (
	Title        = single("title", func(t *wire.Task) *string { return &t.Title }, asIs)
	Description  = field("description", func(t *wire.Task) *string { return &t.Description }, asIs, mergeText)
	Assignee     = single("assignee", func(t *wire.Task) *string { return &t.Assignee }, asIs)
	Labels       = set("labels", func(t *wire.Task) *[]string { return &t.Labels }, input.MaxNames)
	Capabilities = set("capabilities", func(t *wire.Task) *[]string { return &t.Capabilities }, input.MaxNames)
	Due          = single("due", func(t *wire.Task) **string { return &t.Due }, orEmpty)
	Priority     = single("priority", func(t *wire.Task) *int { return &t.Priority }, strconv.Itoa)
	Effort       = single("effort", func(t *wire.Task) *float64 { return &t.Effort }, func(n float64) string { return strconv.FormatFloat(n, 'g', -1, 64) })
	Metadata     = field("metadata", metadataOf, objectText, mergeObjects)
	Deps         = set("deps", func(t *wire.Task) *[]string { return &t.Deps }, board.MaxDeps)
	Parent       = single("parent_id", func(t *wire.Task) **string { return &t.ParentID }, orEmpty)
	Milestone    = single("milestone_id", func(t *wire.Task) **string { return &t.MilestoneID }, orEmpty)
	Column       = single("column_id", func(t *wire.Task) *string { return &t.ColumnID }, asIs)
	Archived     = single("archived", func(t *wire.Task) *bool { return &t.Archived }, strconv.FormatBool)
	Check        = single("check", func(t *wire.Task) *string { return &t.Check }, asIs)
	// Paths are one value and not a set, since an empty list allows the most.
	Paths = single("paths", func(t *wire.Task) *[]string { return &t.Paths }, func(paths []string) string { return strings.Join(paths, ", ") })
)

var (
	// Content are the fields that Merge writes. Only board.Transition may write the others.
	Content = []*Field{Title, Description, Assignee, Labels, Capabilities, Due, Priority, Effort, Metadata, Deps, Parent, Milestone}
	// Orders are those that direct a runner. A document can set them, and no other file.
	Orders = []*Field{Check, Paths}
	// Fields are all of them but the Orders. Imports store their digests in this order, so add only at the end.
	Fields = []*Field{Title, Description, Assignee, Labels, Capabilities, Due, Priority, Effort, Metadata, Deps, Parent, Column, Archived, Milestone}
)

// Digest is short for a task's value.
func (f *Field) Digest(task *wire.Task) uint32 { return Digest(f.Text(task)) }

// Digest is short for a text, and 0 for an empty one.
func Digest(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

// Digests returns four bytes for each of some fields.
func Digests(task *wire.Task, fields ...*Field) (all []byte) {
	for _, f := range fields {
		all = binary.BigEndian.AppendUint32(all, f.Digest(task))
	}
	return all
}

// Same reports whether two tasks have one value.
func (f *Field) Same(a, b *wire.Task) bool { return f.Text(a) == f.Text(b) }

func field[T any](name string, of func(*wire.Task) *T, text func(T) string, merge func(base, ours, theirs T) (merged T, clash bool)) *Field {
	return &Field{
		Name: name,
		Text: func(task *wire.Task) string { return text(*of(task)) },
		Copy: func(to, from *wire.Task) { *of(to) = *of(from) },
		merge: func(base, ours, theirs *wire.Task) bool {
			merged, clash := merge(*of(base), *of(ours), *of(theirs))
			if !clash {
				*of(ours) = merged
			}
			return clash
		},
	}
}

func single[T any](name string, of func(*wire.Task) *T, text func(T) string) *Field {
	return field(name, of, text, func(base, ours, theirs T) (T, bool) {
		merged, clash := threeway.ValueFunc(base, ours, theirs, func(a, b T) bool { return text(a) == text(b) })
		return merged, clash != nil
	})
}

// set takes two changes that are over the limit together for a clash. So does mergeText.
func set(name string, of func(*wire.Task) *[]string, most int) *Field {
	text := func(items []string) string { return strings.Join(items, "\n") }
	return field(name, of, text, func(base, ours, theirs []string) ([]string, bool) {
		merged := threeway.Set(base, ours, theirs)
		return merged, len(merged) > most
	})
}

func mergeText(base, ours, theirs string) (string, bool) {
	merged, clash := threeway.Text(base, ours, theirs)
	return merged, clash != nil || len(merged) > board.MaxTextBytes
}

func asIs(text string) string { return text }

func orEmpty(text *string) string { return *cmp.Or(text, new("")) }
