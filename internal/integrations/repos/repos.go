// Package repos joins a plan's repositories to forges, and keeps its cards in step with their pull requests and issues.
//
// It compares how things stand on both sides, and acts on the difference. So every step is safe to repeat, and a server
// that was away catches up by doing what it always does.
package repos

import (
	"log/slog"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/secret"
	"github.com/planboard-dev/planboard/internal/journal"
)

// How often a forge is asked.
const (
	DefaultPoll = 30 * time.Second
	MinPoll     = time.Second
)

// Settings are what the Service needs from whoever starts the server.
type Settings struct {
	Key secret.Key
	// Poll is DefaultPoll if it is 0.
	Poll time.Duration
}

// Service manages forges and joins, which takes a server's admin, and follows the forges while Run runs.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	key     secret.Key
	poll    time.Duration
	log     *slog.Logger

	// sessions holds a *session for each repoKey that this server has worked on.
	sessions sync.Map
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, settings Settings, log *slog.Logger) *Service {
	s := &Service{db: database, journal: j, key: settings.Key, poll: settings.Poll, log: log}
	if s.poll == 0 {
		s.poll = DefaultPoll
	}
	return s
}
