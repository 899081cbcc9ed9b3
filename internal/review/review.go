// Package review holds the operations of someone who reviews a task's work: reading its diff, marking files as viewed,
// and talking in threads on its lines. The verdicts themselves, which start threads, are in package tasks.
package review

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/journal"
)

// Service reads diffs, and reads and changes threads.
type Service struct {
	db      *db.DB
	journal *journal.Journal
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal) *Service { return &Service{db: database, journal: j} }
