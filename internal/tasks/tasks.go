// Package tasks holds the operations on tasks and their comments.
package tasks

import (
	"context"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Service reads and changes tasks.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	plans   *lru.Cache[string, string] // a task's id to its plan's
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal) *Service {
	plans, _ := lru.New[string, string](20_000) // fails only for a size below 1
	return &Service{db: database, journal: j, plans: plans}
}

// Ref names the task that a write is for.
type Ref struct {
	ID string
	// Versions, if any, are those that the task may have; at another, the write is stale.
	Versions []int64
	// ownRunMay admits the token of the task's own run.
	ownRunMay bool
}

// Get returns a task, archived or not.
func (s *Service) Get(ctx context.Context, by auth.Actor, id string) (wire.Task, error) {
	return get(ctx, s.db.Querier, by, id)
}

func get(ctx context.Context, q db.Querier, by auth.Actor, id string) (wire.Task, error) {
	var r row
	if ident.Valid(id) {
		if _, err := q.Find(ctx, &r, selectTask, id); err != nil {
			return wire.Task{}, err
		}
	}
	if r.ID == "" || !by.Sees(r.PlanID) {
		return wire.Task{}, fault.NotFound("task")
	}
	return r.task(), nil
}

// planOf returns the plan of a task that the actor may see. A task never changes plans, so the answer
// can be kept, and still holds once the plan is locked.
func (s *Service) planOf(ctx context.Context, by auth.Actor, id string) (string, error) {
	planID, known := s.plans.Get(id)
	if !known && ident.Valid(id) {
		var err error
		if known, err = s.db.Find(ctx, &planID, `SELECT plan_id FROM tasks WHERE id = $1`, id); err != nil {
			return "", err
		}
		if known {
			s.plans.Add(strings.Clone(id), planID) // id may be a slice of a long URL
		}
	}
	if !known || !by.Sees(planID) {
		return "", fault.NotFound("task")
	}
	return planID, nil
}

// access says what a write to a task needs.
func (s *Service) access(ctx context.Context, by auth.Actor, id string) (journal.Access, error) {
	planID, err := s.planOf(ctx, by, id)
	return journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}, err
}

// write runs fn on a task, with its plan locked.
func write[T any](ctx context.Context, s *Service, by auth.Actor, ref Ref, fn func(*journal.Tx, wire.Task) (T, error)) (none T, err error) {
	access, err := s.access(ctx, by, ref.ID)
	if err != nil {
		return none, err
	}
	if ref.ownRunMay && by.TaskID == ref.ID {
		access.Role = wire.RoleViewer
	}
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (T, error) {
		var r row
		if _, err := tx.Find(&r, selectTask, ref.ID); err != nil {
			return none, err
		}
		if err := ref.check(r); err != nil {
			return none, err
		}
		return fn(tx, r.task())
	})
}

func (ref Ref) check(r row) error {
	switch {
	case r.ID == "":
		return fault.NotFound("task")
	case len(ref.Versions) > 0 && !slices.Contains(ref.Versions, r.Version):
		return fault.Stale("stale_version", "task #%d is now at version %d; read it again, and repeat the change if it still applies", r.Number, r.Version)
	}
	return nil
}

// change lets edit alter a task that is not archived, and saves whatever it changed.
func (s *Service) change(ctx context.Context, by auth.Actor, ref Ref, edit func(*journal.Tx, *wire.Task) error) (wire.Task, error) {
	return write(ctx, s, by, ref, func(tx *journal.Tx, before wire.Task) (wire.Task, error) {
		if err := checkLive(before); err != nil {
			return before, err
		}
		after := before
		if err := edit(tx, &after); err != nil {
			return before, err
		}
		return save(tx, before, after)
	})
}

func checkLive(task wire.Task) error {
	if task.Archived {
		return fault.Conflict("task_archived", "task #%d is archived; restore it first", task.Number)
	}
	return nil
}
