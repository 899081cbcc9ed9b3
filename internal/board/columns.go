package board

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Columns are a plan's columns, in order.
type Columns []wire.Column

// Fold returns a column's name as it is matched: without regard to case, or to space against _ and -.
func Fold(name string) string {
	words := strings.FieldsFunc(strings.ToLower(strings.ToUpper(name)), func(r rune) bool {
		return r == ' ' || r == '_' || r == '-'
	})
	if len(words) == 0 {
		return name
	}
	return strings.Join(words, " ")
}

// ByID returns the column with that id.
func (cs Columns) ByID(id string) (wire.Column, bool) {
	return cs.first(func(c wire.Column) bool { return c.ID == id })
}

// FirstOf returns the first column of a kind. Implicit ones do not count: no task is sent to one.
func (cs Columns) FirstOf(kind wire.Kind) (wire.Column, bool) {
	return cs.first(func(c wire.Column) bool { return c.Kind == kind && !c.Implicit })
}

// For returns the column that a task goes to in order to be of a kind.
func (cs Columns) For(kind wire.Kind) (wire.Column, bool) {
	if kind == wire.KindReady {
		return cs.first(func(c wire.Column) bool { return cs.Queues(c) && !c.Implicit })
	}
	return cs.FirstOf(kind)
}

func (cs Columns) byName(name string) (wire.Column, bool) {
	name = Fold(name)
	return cs.first(func(c wire.Column) bool { return Fold(c.Name) == name })
}

func (cs Columns) first(match func(wire.Column) bool) (wire.Column, bool) {
	if i := slices.IndexFunc(cs, match); i >= 0 {
		return cs[i], true
	}
	return wire.Column{}, false
}

// Find returns the column that field names, by id or by name.
func (cs Columns) Find(field, ref string) (wire.Column, error) {
	if column, ok := cs.ByID(ref); ok {
		return column, nil
	}
	if column, ok := cs.byName(ref); ok {
		return column, nil
	}
	return wire.Column{}, fault.Invalid(field, "unknown_column", "no column is called %s; use one of: %s", say.Quote(ref), cs.Names())
}

// ForStatus returns the column that a task's status names; by default, the first.
func (cs Columns) ForStatus(status string) (wire.Column, error) {
	if status == "" {
		return cs[0], nil
	}
	return cs.Find("status", status)
}

// Names lists the columns for a message.
func (cs Columns) Names() string {
	names := make([]string, len(cs))
	for i, column := range cs {
		names[i] = column.Name
	}
	return strings.Join(names, ", ")
}

// Queues reports whether work is taken from the column: it is a ready one or, in a plan that has none,
// the last backlog column.
func (cs Columns) Queues(column wire.Column) bool {
	if _, hasReady := cs.FirstOf(wire.KindReady); hasReady || column.Kind != wire.KindBacklog {
		return column.Kind == wire.KindReady
	}
	for _, c := range slices.Backward(cs) {
		if c.Kind == wire.KindBacklog && !c.Implicit {
			return c.ID == column.ID
		}
	}
	return false
}

// Specs describes the columns as they are, as the start of a change.
func (cs Columns) Specs() []wire.ColumnSpec {
	specs := make([]wire.ColumnSpec, len(cs))
	for i, c := range cs {
		specs[i] = wire.ColumnSpec{ID: c.ID, Name: c.Name, Kind: c.Kind, WIPLimit: wire.Set(c.WIPLimit), Implicit: c.Implicit}
	}
	return specs
}

// Arrange returns the columns that specs describe. A spec keeps one of cs if it has its id, or else its
// name; the rest are new.
func (cs Columns) Arrange(specs []wire.ColumnSpec) (Columns, error) {
	switch {
	case !slices.ContainsFunc(specs, func(spec wire.ColumnSpec) bool { return !spec.Implicit }):
		return nil, fault.Invalid("columns", "required", "a plan needs at least one column")
	case len(specs) > MaxColumns:
		return nil, fault.Invalid("columns", "too_many", "would be %d; keep them to %d", len(specs), MaxColumns)
	}
	unclaimed := slices.DeleteFunc(slices.Clone(cs), func(c wire.Column) bool {
		return slices.ContainsFunc(specs, func(spec wire.ColumnSpec) bool { return spec.ID == c.ID })
	})
	next := make(Columns, 0, len(specs))
	for i, spec := range specs {
		kept, known := cs.ByID(spec.ID)
		if spec.ID == "" {
			kept, known = unclaimed.byName(strings.TrimSpace(spec.Name))
		}
		// A new plan may be given another's columns, ids and all.
		if spec.ID != "" && !known && len(cs) > 0 {
			return nil, fault.Invalid(fmt.Sprintf("columns[%d].id", i), "unknown_column", "the plan has no such column; leave the id out to add one")
		}
		if !known {
			kept = wire.Column{ID: ident.New()}
		}
		column, err := next.admit(kept, spec)
		if err != nil {
			return nil, fault.Within(fmt.Sprintf("columns[%d]", i), err)
		}
		next = append(next, column)
	}
	next.guessKinds()
	return next, nil
}

// admit returns column as spec wants it, if it can join cs.
func (cs Columns) admit(column wire.Column, spec wire.ColumnSpec) (wire.Column, error) {
	var err error
	if column.Name, err = input.CleanName("name", spec.Name); err != nil {
		return column, err
	}
	if twin, ok := cs.byName(column.Name); ok {
		return column, fault.Invalid("name", "duplicate_column", "there is already a column called %s; choose another name", say.Quote(twin.Name))
	}
	if _, ok := cs.ByID(column.ID); ok {
		return column, fault.Invalid("id", "duplicate_column", "is given twice; list each column once")
	}
	if spec.Kind != "" {
		column.Kind = spec.Kind
		if err := input.CheckChoice("kind", spec.Kind, wire.Kinds); err != nil {
			return column, err
		}
	}
	column.Implicit = column.Implicit && spec.Implicit
	if spec.WIPLimit.Given {
		column.WIPLimit = spec.WIPLimit.Value
	}
	return column, checkRange("wip_limit", column.WIPLimit, 0)
}

// Insert returns specs with spec put after or before a column, or last.
func (cs Columns) Insert(specs []wire.ColumnSpec, spec wire.ColumnSpec, after, before string) ([]wire.ColumnSpec, error) {
	field, ref, err := Neighbour(after, before)
	if err != nil || ref == "" {
		return append(specs, spec), err
	}
	neighbour, err := cs.Find(field, ref)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(specs, func(s wire.ColumnSpec) bool { return s.ID == neighbour.ID })
	if at < 0 {
		return nil, fault.Invalid(field, "invalid_value", "is the column that is moving; name another")
	}
	if after != "" {
		at++
	}
	return slices.Insert(specs, at, spec), nil
}

// Neighbour returns whichever of after and before is given, and its field's name.
func Neighbour(after, before string) (field, ref string, err error) {
	switch {
	case after != "" && before != "":
		return "", "", fault.Invalid("before", "invalid_value", "cannot be given with after; send one of them")
	case before != "":
		return "before", before, nil
	default:
		return "after", after, nil
	}
}
