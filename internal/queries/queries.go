// Package queries reads tasks for pages and lists: boards, cards, lanes, history and replay. It changes nothing.
package queries

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Service reads tasks.
type Service struct{ db *db.DB }

// New returns a Service.
func New(database *db.DB) *Service { return &Service{db: database} }

// Task returns a task, archived or not.
func (s *Service) Task(ctx context.Context, by auth.Actor, id string) (wire.Task, error) {
	return store.Get(s.db.With(ctx), by, id)
}
