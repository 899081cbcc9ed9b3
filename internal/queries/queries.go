// Package queries reads tasks for pages and lists: boards, cards, lanes, history and replay. It changes nothing.
package queries

import (
	"context"
	"encoding/json"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Service reads tasks.
type Service struct {
	db      *db.DB
	encoded *lru.Cache[stamp, json.RawMessage]
}

// New returns a Service.
func New(database *db.DB) *Service {
	encoded, _ := lru.New[stamp, json.RawMessage](maxEncodedTasks) // fails only for a size below 1
	return &Service{db: database, encoded: encoded}
}

// Task returns a task, archived or not.
func (s *Service) Task(ctx context.Context, by auth.Actor, id string) (wire.Task, error) {
	return store.Get(s.db.With(ctx), by, id)
}
