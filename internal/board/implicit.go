package board

import (
	"cmp"
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// An implicit column holds tasks whose status is outside their plan's columns, for as long as there are
// any. It never changes what the other columns mean.

// Implying returns the column that a status names, and the columns with it: an implicit one if need be.
func (cs Columns) Implying(status string) (wire.Column, Columns, error) {
	name, err := input.CleanName("status", status)
	if err != nil {
		return wire.Column{}, cs, err
	}
	if column, err := cs.Find("status", name); err == nil {
		return column, cs, nil
	}
	if len(cs) >= MaxColumns {
		return wire.Column{}, cs, fault.Invalid("status", "too_many", "would add a column to the %d that the plan has; use one of: %s", len(cs), cs.Names())
	}
	column := wire.Column{ID: ident.New(), Name: name, Kind: cmp.Or(KindByName(name), wire.KindBacklog), Implicit: true}
	return column, append(slices.Clip(cs), column), nil
}

// Without returns the columns, less one.
func (cs Columns) Without(id string) Columns {
	return slices.DeleteFunc(slices.Clone(cs), func(c wire.Column) bool { return c.ID == id })
}
