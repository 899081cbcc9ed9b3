// Package tasks holds the operations that change tasks, their comments and their files. Each asks board.Transition what
// becomes of a task, and stores the outcome. Package queries has the reads.
package tasks

import (
	"context"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Service changes tasks.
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
	// long is as in journal.Access.
	long bool
}

func (ref Ref) check(task wire.Task) error {
	switch {
	case task.ID == "":
		return fault.NotFound("task")
	case len(ref.Versions) > 0 && !slices.Contains(ref.Versions, task.Version):
		return fault.Stale("stale_version", "task #%d is now at version %d; read it again, and repeat the change if it still applies", task.Number, task.Version)
	}
	return nil
}

// planOf returns the plan of a task that the actor may see. A task never changes plans, so the answer
// can be kept, and still holds once the plan is locked.
func (s *Service) planOf(ctx context.Context, by auth.Actor, id string) (string, error) {
	if planID, known := s.plans.Get(id); known && by.Sees(planID) {
		return planID, nil
	}
	planID, err := store.PlanOf(s.db.With(ctx), by, id)
	if err == nil {
		s.plans.Add(strings.Clone(id), planID) // id may be a slice of a long URL
	}
	return planID, err
}

// write runs fn on a task, with its plan locked.
func write[T any](ctx context.Context, s *Service, by auth.Actor, ref Ref, fn func(*journal.Tx, wire.Task) (T, error)) (none T, err error) {
	planID, err := s.planOf(ctx, by, ref.ID)
	if err != nil {
		return none, err
	}
	access := asMember(by, planID)
	access.Reads = store.TaskID(ref.ID)
	access.Long = ref.long
	if ref.ownRunMay && by.TaskID == ref.ID {
		access.Role = wire.RoleViewer
	}
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (T, error) {
		task, err := Load(tx, ref.ID)
		if err != nil {
			return none, err
		}
		if err := ref.check(task); err != nil {
			return none, err
		}
		return fn(tx, task)
	})
}

func asMember(by auth.Actor, planID string) journal.Access {
	return journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}
}

// change lets steps alter a task, and saves whatever they changed.
func (s *Service) change(ctx context.Context, by auth.Actor, ref Ref, steps func(*change) error) (wire.Task, error) {
	return write(ctx, s, by, ref, func(tx *journal.Tx, task wire.Task) (wire.Task, error) {
		return changeTask(tx, task, steps)
	})
}

// apply takes one action on a task.
func (s *Service) apply(ctx context.Context, by auth.Actor, ref Ref, action board.Action) (wire.Task, error) {
	return write(ctx, s, by, ref, func(tx *journal.Tx, task wire.Task) (wire.Task, error) {
		return Apply(tx, task, action)
	})
}

// Load returns a task of the locked plan, or the zero task.
func Load(tx *journal.Tx, id string) (wire.Task, error) {
	task, err := store.Load(tx, id)
	if task.PlanID != tx.Plan.ID {
		return wire.Task{}, err
	}
	return task, nil
}

// LoadNamed is Load for a task that a field of the request names, and that must exist.
func LoadNamed(tx *journal.Tx, field, id string) (wire.Task, error) {
	task, err := Load(tx, id)
	if err == nil && task.ID == "" {
		err = board.UnknownTask(field, id)
	}
	return task, err
}
