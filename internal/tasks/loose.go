package tasks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// A loose write takes any status, and treats dependencies as advice: those that cannot hold are left out,
// and a comment says so. Every other rule applies. A2E's clients count on this.

// CreateLoosely is Create for such a write.
func (s *Service) CreateLoosely(ctx context.Context, by auth.Actor, planID string, in wire.TaskFields) (wire.Task, error) {
	return journal.Write(ctx, s.journal, accessToAdd(by, planID), func(tx *journal.Tx) (wire.Task, error) {
		fields, note, err := loosen(tx, board.BlankTask(), in)
		if err != nil {
			return wire.Task{}, err
		}
		made, err := create(tx, []wire.BatchTask{{TaskFields: fields}}, unblamed)
		if err != nil {
			return wire.Task{}, err
		}
		dropIfEmptied(tx, fields.Status.Value) // an agent's task may have gone to review instead
		return made[0], remark(tx, made[0], board.Comment{Field: "deps", Text: note})
	})
}

// UpdateLoosely is Update for such a write, to a task that must be in the given plan.
func (s *Service) UpdateLoosely(ctx context.Context, by auth.Actor, planID, id string, in wire.TaskPatch) (wire.Task, error) {
	return write(ctx, s, by, Ref{ID: id}, func(tx *journal.Tx, before wire.Task) (wire.Task, error) {
		if before.PlanID != planID || before.Archived {
			return before, fault.NotFound("task")
		}
		fields, note, err := loosen(tx, before, in.TaskFields)
		if err != nil {
			return before, err
		}
		after, err := changeTask(tx, before, func(c *change) error {
			c.seen = in.Commit
			return c.update(fields)
		})
		if err != nil {
			return before, err
		}
		if fields.Status.Given { // an agent's task may have gone to review instead
			dropIfEmptied(tx, fields.Status.Value)
		}
		return after, remark(tx, after, board.Comment{Field: "deps", Text: note})
	})
}

// loosen returns fields that the strict rules accept, and a note on what it left out.
func loosen(tx *journal.Tx, task wire.Task, in wire.TaskFields) (_ wire.TaskFields, note string, err error) {
	if len(in.Deps.Value) > 0 && len(in.Deps.Value) <= board.MaxDeps {
		var kept []string
		if kept, note, err = soundDeps(tx, task.ID, in.Deps.Value); err != nil {
			return in, "", err
		}
		in.Deps = wire.Optional[[]string]{Value: kept, Given: len(kept) > 0}
	}
	if in.Status.Given {
		column, err := imply(tx, in.Status.Value)
		if err != nil {
			return in, "", err
		}
		in.Status.Value = column.ID
	}
	return in, note, nil
}

func soundDeps(tx *journal.Tx, id string, wanted []string) (kept []string, note string, err error) {
	known, err := LookUp(tx, slices.DeleteFunc(slices.Clone(wanted), func(dep string) bool { return !ident.Valid(dep) }))
	if err != nil {
		return nil, "", err
	}
	var later board.Graph
	if id != "" {
		if later, err = dependentsOf(tx, id); err != nil {
			return nil, "", err
		}
	}
	var reasons []string
	for _, ref := range wanted {
		switch dep, ok := known[ref]; {
		case !ok:
			reasons = append(reasons, fmt.Sprintf("- %s is no task of this plan", say.Quote(ref)))
		case ref == id || later[ref] != nil:
			reasons = append(reasons, fmt.Sprintf("- %s (%s) would make a cycle", board.Ref(dep.Number), ref))
		default:
			kept = append(kept, ref)
		}
	}
	const named = 50
	if len(reasons) > named {
		reasons = append(reasons[:named], fmt.Sprintf("- and %d more", len(reasons)-named))
	}
	if len(reasons) > 0 {
		note = "These dependencies were left out:\n\n" + strings.Join(reasons, "\n")
	}
	return kept, note, nil
}
