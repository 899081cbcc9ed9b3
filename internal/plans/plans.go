// Package plans holds the operations on plans and their columns.
package plans

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// Service reads and changes plans.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	auth    *auth.Service
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, a *auth.Service) *Service {
	return &Service{db: database, journal: j, auth: a}
}

// Create makes a plan.
func (s *Service) Create(ctx context.Context, by auth.Actor, in wire.NewPlan) (wire.Plan, error) {
	if err := by.CanEverywhere(wire.RoleMember); err != nil {
		return wire.Plan{}, err
	}
	var accessChanged bool
	defer func() {
		if accessChanged {
			s.auth.Changed(ctx)
		}
	}()
	return journal.Create(ctx, s.journal, by, func(tx *journal.Tx) (_ wire.Plan, err error) {
		if accessChanged, err = Found(tx, in.Private); err != nil {
			return wire.Plan{}, err
		}
		if err := describe(&tx.Plan, wire.Set(in.Name), wire.Set(in.Description)); err != nil {
			return wire.Plan{}, err
		}
		if tx.Plan.Columns, err = board.NewColumns(in.Template, in.Columns); err != nil {
			return wire.Plan{}, err
		}
		if tx.Plan.Policy, err = tx.Plan.Policy.Edit(wire.PlanPatch{Calendar: in.Calendar, WorkflowFields: in.WorkflowFields}); err != nil {
			return wire.Plan{}, err
		}
		if !by.Trusted() {
			if err := tx.Plan.Policy.CheckGivesNoOrders(); err != nil {
				return wire.Plan{}, err
			}
		}
		tx.Announce(wire.PlanCreated)
		return tx.Plan.Wire(), nil
	})
}

// Update writes the settings that are given.
func (s *Service) Update(ctx context.Context, by auth.Actor, id string, patch wire.PlanPatch) (wire.Plan, error) {
	if patch.Private.Given {
		defer s.auth.Changed(ctx)
	}
	return s.change(ctx, by, id, patch.MoveTo, func(plan *journal.Plan) (err error) {
		plan.Private = patch.Private.Or(plan.Private)
		if patch.Columns.Given {
			if plan.Columns, err = plan.Columns.Arrange(patch.Columns.Value); err != nil {
				return err
			}
		}
		if plan.Policy, err = plan.Policy.Edit(patch); err != nil {
			return err
		}
		return describe(plan, patch.Name, patch.Description)
	})
}

// Archive makes a plan read-only, and takes it off the list.
func (s *Service) Archive(ctx context.Context, by auth.Actor, id string) (wire.Plan, error) {
	return s.setArchived(ctx, by, id, true, wire.PlanArchived)
}

// Restore undoes Archive.
func (s *Service) Restore(ctx context.Context, by auth.Actor, id string) (wire.Plan, error) {
	return s.setArchived(ctx, by, id, false, wire.PlanRestored)
}

func (s *Service) setArchived(ctx context.Context, by auth.Actor, id string, archived bool, event wire.EventType) (wire.Plan, error) {
	access := journal.AsAdmin(by, id)
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (wire.Plan, error) {
		if tx.Plan.Archived != archived {
			tx.Plan.Archived = archived
			tx.Announce(event)
		}
		return tx.Plan.Wire(), nil
	})
}

// change lets edit alter a plan's settings, and has its tasks follow. moveTo names the column for the
// tasks of any column that edit removes.
func (s *Service) change(ctx context.Context, by auth.Actor, id, moveTo string, edit func(*journal.Plan) error) (wire.Plan, error) {
	access := journal.Access{By: by, PlanID: id, Role: wire.RoleAdmin, Long: true} // a column's tasks follow it
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (wire.Plan, error) {
		before := tx.Plan
		if err := edit(&tx.Plan); err != nil || tx.Plan.SameSettings(before) {
			return before.Wire(), err
		}
		refuge, err := findRefuge(before, tx.Plan.Columns, moveTo)
		if err == nil && tx.Plan.Private != before.Private {
			err = notePrivacy(tx)
		}
		if err != nil {
			return wire.Plan{}, err
		}
		tx.Announce(wire.PlanUpdated)
		err = tasks.FollowColumns(tx, before.Columns, refuge)
		if err == nil && tx.Plan.Policy.ReviewAgent != before.Policy.ReviewAgent {
			err = tasks.FollowReviewAgent(tx)
		}
		if err == nil && tx.Plan.Policy.BaseBranch != before.Policy.BaseBranch {
			err = tasks.FollowBaseBranch(tx)
		}
		if was, now := before.Policy, tx.Plan.Policy; err == nil && (was.Stack != now.Stack || was.StackDepth != now.StackDepth || was.Land != now.Land) {
			err = tasks.FollowStacks(tx)
		}
		return tx.Plan.Wire(), err
	})
}

func describe(plan *journal.Plan, name, description wire.Optional[string]) (err error) {
	if name.Given {
		if plan.Name, err = input.CleanName("name", name.Value); err != nil {
			return err
		}
	}
	if description.Given {
		plan.Description = description.Value
	}
	return input.CheckText("description", plan.Description, board.MaxPlanTextBytes)
}
