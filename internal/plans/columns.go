package plans

import (
	"context"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// AddColumn adds a column.
func (s *Service) AddColumn(ctx context.Context, by auth.Actor, planID string, in wire.NewColumn) (wire.Plan, error) {
	return s.change(ctx, by, planID, "", func(plan *journal.Plan) error {
		spec := wire.ColumnSpec{Name: in.Name, Kind: in.Kind, WIPLimit: wire.Set(in.WIPLimit)}
		others := plan.Columns
		if twin, err := others.Find("name", in.Name); err == nil && twin.Implicit {
			spec.ID, others = twin.ID, others.Without(twin.ID) // it stays for good, with its tasks
		}
		specs, err := others.Insert(others.Specs(), spec, in.After, in.Before)
		if err != nil {
			return err
		}
		return arrange(plan, specs)
	})
}

// UpdateColumn edits or moves the column with that id or name.
func (s *Service) UpdateColumn(ctx context.Context, by auth.Actor, planID, column string, patch wire.ColumnPatch) (wire.Plan, error) {
	return s.change(ctx, by, planID, "", func(plan *journal.Plan) error {
		specs, i, err := specsWith(plan.Columns, column)
		if err != nil {
			return err
		}
		spec := &specs[i]
		spec.Implicit = false
		if patch.Name.Given {
			spec.Name = patch.Name.Value
		}
		if patch.Kind.Given {
			spec.Kind = patch.Kind.Or(plan.Columns.GuessKind(spec.ID))
		}
		if patch.WIPLimit.Given {
			spec.WIPLimit = patch.WIPLimit
		}
		if patch.After != "" || patch.Before != "" {
			moving := *spec
			if specs, err = plan.Columns.Insert(slices.Delete(specs, i, i+1), moving, patch.After, patch.Before); err != nil {
				return err
			}
		}
		return arrange(plan, specs)
	})
}

// RemoveColumn removes the column with that id or name. If it has tasks, moveTo must say where they go.
func (s *Service) RemoveColumn(ctx context.Context, by auth.Actor, planID, column, moveTo string) (wire.Plan, error) {
	return s.change(ctx, by, planID, moveTo, func(plan *journal.Plan) error {
		specs, i, err := specsWith(plan.Columns, column)
		if err != nil {
			return err
		}
		return arrange(plan, slices.Delete(specs, i, i+1))
	})
}

// specsWith returns the columns as they are, and the index of one of them.
func specsWith(columns board.Columns, ref string) ([]wire.ColumnSpec, int, error) {
	column, err := columns.Find("column", ref)
	if err != nil {
		return nil, 0, fault.NotFound("column")
	}
	return columns.Specs(), slices.Index(columns, column), nil
}

// arrange applies a change to one column, whose caller sent no list for a fault to point into.
func arrange(plan *journal.Plan, specs []wire.ColumnSpec) error {
	columns, err := plan.Columns.Arrange(specs)
	if err != nil {
		f := fault.From(err)
		return f.On(f.Field[strings.LastIndex(f.Field, ".")+1:])
	}
	plan.Columns = columns
	return nil
}

// findRefuge returns the column that takes the tasks of those that are gone.
func findRefuge(before journal.Plan, columns board.Columns, moveTo string) (wire.Column, error) {
	if moveTo != "" {
		return columns.Find("move_to", moveTo)
	}
	for _, column := range before.Columns {
		if _, kept := columns.ByID(column.ID); !kept && before.Counts[column.ID] > 0 {
			return column, fault.Conflict("column_not_empty", "%s still has tasks; say which column takes them: %s",
				say.Quote(column.Name), columns.Names()).On("move_to")
		}
	}
	return columns[0], nil
}
