// Package milestones holds the operations on a plan's releases and iterations.
package milestones

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Service reads and changes milestones. Each is named by its id or its name.
type Service struct {
	db      *db.DB
	journal *journal.Journal
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal) *Service { return &Service{db: database, journal: j} }

// All returns a plan's milestones in the order of their dates, with their tasks counted.
func (s *Service) All(ctx context.Context, by auth.Actor, planID string) (board.Milestones, error) {
	rows, err := s.read(ctx, by, planID)
	if err != nil {
		return nil, err
	}
	all := rows.Live()
	return all, count(s.db.With(ctx), all)
}

// Choices is All for a form, which needs no counts.
func (s *Service) Choices(ctx context.Context, by auth.Actor, planID string) (board.Milestones, error) {
	rows, err := s.read(ctx, by, planID)
	return rows.Live(), err
}

// Names returns the names of a plan's milestones by id, with those that it has deleted.
func (s *Service) Names(ctx context.Context, by auth.Actor, planID string) (map[string]string, error) {
	rows, err := s.read(ctx, by, planID)
	return rows.Names(), err
}

// List returns a page of All.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Milestone], err error) {
	all, err := s.Choices(ctx, by, planID)
	var skipped int
	limit, badPaging := pager.Read(paging, &skipped)
	if err := cmp.Or(err, badPaging); err != nil {
		return list, err
	}
	rest := all[min(max(skipped, 0), len(all)):]
	list = pager.PageOf(rest, limit, func(m wire.Milestone) wire.Milestone { return m }, func(wire.Milestone) int { return skipped + limit })
	return list, count(s.db.With(ctx), list.Items)
}

// Get returns one milestone.
func (s *Service) Get(ctx context.Context, by auth.Actor, planID, ref string) (wire.Milestone, error) {
	rows, err := s.read(ctx, by, planID)
	if err != nil {
		return wire.Milestone{}, err
	}
	row, err := find(rows, ref)
	if err != nil {
		return wire.Milestone{}, err
	}
	return counted(s.db.With(ctx), row)
}

func (s *Service) read(ctx context.Context, by auth.Actor, planID string) (store.MilestoneRows, error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return nil, err
	}
	return store.AllMilestones(s.db.With(ctx), planID)
}

// Create adds a milestone.
func (s *Service) Create(ctx context.Context, by auth.Actor, planID string, in wire.NewMilestone) (wire.Milestone, error) {
	return s.write(ctx, by, planID, func(tx *journal.Tx, rows store.MilestoneRows) (store.MilestoneRow, error) {
		row, err := Draft(tx, rows, in)
		if err != nil {
			return row, err
		}
		return row, Save(tx, row, wire.MilestoneCreated)
	})
}

// Update renames a milestone, or changes its dates.
func (s *Service) Update(ctx context.Context, by auth.Actor, planID, ref string, patch wire.MilestonePatch) (wire.Milestone, error) {
	return s.change(ctx, by, planID, ref, func(tx *journal.Tx, all board.Milestones, row *store.MilestoneRow) error {
		return Edit(tx, all, row, patch)
	})
}

// Close ends a milestone, and carries its unfinished tasks over to another, or to none.
func (s *Service) Close(ctx context.Context, by auth.Actor, planID, ref string, in wire.MilestoneClosing) (wire.Milestone, error) {
	return s.change(ctx, by, planID, ref, func(tx *journal.Tx, all board.Milestones, row *store.MilestoneRow) error {
		if row.ClosedAt != nil {
			return fault.Conflict("milestone_closed", "the milestone %s is closed already", say.Quote(row.Name))
		}
		heir, err := heirOf(all, row.ID, in.CarryTo)
		if err != nil {
			return err
		}
		return Close(tx, row, heir)
	})
}

// heirOf returns the id of the milestone that takes the unfinished tasks of one that is closing, or nil.
func heirOf(all board.Milestones, closing string, choice wire.Optional[string]) (*string, error) {
	const field = "carry_to"
	if !choice.Given {
		if next, found := all.After(closing); found {
			return &next.ID, nil
		}
	}
	if choice.Value == "" || choice.Value == board.NoMilestone {
		return nil, nil
	}
	heir, err := all.FindOpen(field, choice.Value)
	if err == nil && heir.ID == closing {
		err = fault.Invalid(field, "invalid_value", "is the milestone that is closing; name another, or none")
	}
	return &heir.ID, err
}

// Reopen lets a closed milestone take tasks again. Those that were carried over stay where they are.
func (s *Service) Reopen(ctx context.Context, by auth.Actor, planID, ref string) (wire.Milestone, error) {
	return s.change(ctx, by, planID, ref, func(tx *journal.Tx, _ board.Milestones, row *store.MilestoneRow) error {
		if row.ClosedAt == nil {
			return nil
		}
		row.ClosedAt, row.Done, row.Carried, row.CarriedTo = nil, 0, 0, nil
		return Save(tx, *row, wire.MilestoneReopened)
	})
}

// Delete removes a milestone. Its tasks stay, with none.
func (s *Service) Delete(ctx context.Context, by auth.Actor, planID, ref string) (wire.Milestone, error) {
	return s.change(ctx, by, planID, ref, func(tx *journal.Tx, _ board.Milestones, row *store.MilestoneRow) error {
		return Delete(tx, *row)
	})
}

// write has a transaction to itself, since it may change many tasks, and so that no other write has the time of a closing.
func (s *Service) write(ctx context.Context, by auth.Actor, planID string, fn func(*journal.Tx, store.MilestoneRows) (store.MilestoneRow, error)) (wire.Milestone, error) {
	access := journal.Access{By: by, PlanID: planID, Role: wire.RoleMember, Long: true}
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (none wire.Milestone, _ error) {
		rows, err := store.AllMilestones(tx, planID)
		if err != nil {
			return none, err
		}
		row, err := fn(tx, rows)
		if err != nil {
			return none, err
		}
		return counted(tx, row)
	})
}

func (s *Service) change(ctx context.Context, by auth.Actor, planID, ref string, fn func(*journal.Tx, board.Milestones, *store.MilestoneRow) error) (wire.Milestone, error) {
	return s.write(ctx, by, planID, func(tx *journal.Tx, rows store.MilestoneRows) (store.MilestoneRow, error) {
		row, err := find(rows, ref)
		if err == nil {
			err = fn(tx, rows.Live(), &row)
		}
		return row, err
	})
}

func find(rows store.MilestoneRows, ref string) (store.MilestoneRow, error) {
	milestone, err := rows.Live().Find("milestone", ref)
	if err != nil {
		return store.MilestoneRow{}, fault.NotFound("milestone")
	}
	return rows.ByID(milestone.ID), nil
}
