package planfile

import (
	"cmp"
	"errors"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// Milestone is a release or an iteration, or one that was deleted.
type Milestone struct {
	InPlan
	ID          string         `json:"id" db:"id"`
	Number      int            `json:"number" db:"number"`
	Name        string         `json:"name" db:"name"`
	FormerNames pq.StringArray `json:"former_names" db:"former_names"`
	Start       *string        `json:"start" db:"start"`
	Due         *string        `json:"due" db:"due"`
	FileStart   *string        `json:"file_start" db:"file_start"`
	FileDue     *string        `json:"file_due" db:"file_due"`
	CreatedAt   time.Time      `json:"created_at" db:"created_at"`
	ClosedAt    *time.Time     `json:"closed_at" db:"closed_at"`
	Done        int            `json:"done" db:"done"`
	Carried     int            `json:"carried" db:"carried"`
	CarriedTo   *string        `json:"carried_to" db:"carried_to"`
	Deleted     bool           `json:"deleted" db:"deleted"`
	Folded      string         `json:"-" db:"folded"`
}

func (m *Milestone) check() error {
	checked, err := board.Milestones{}.Edit(wire.Milestone{}, board.MilestonePatchOf(board.MilestoneFields(wire.Milestone{Name: m.Name, Start: m.Start, Due: m.Due})))
	m.Name, m.Start, m.Due, m.Folded = checked.Name, checked.Start, checked.Due, board.Fold(checked.Name)
	_, formerNames := input.CleanNames("former_names", m.FormerNames)
	errs := []error{err, formerNames}
	for field, count := range map[string]int{"number": m.Number, "done": m.Done, "carried": m.Carried} {
		_, err := input.Within(field, 0, board.MaxMagnitude)(count)
		errs = append(errs, err)
	}
	for field, date := range map[string]**string{"file_start": &m.FileStart, "file_due": &m.FileDue} {
		*date, err = board.CleanDate(field, *cmp.Or(*date, new("")))
		errs = append(errs, err)
	}
	if m.CarriedTo != nil && !ident.Valid(*m.CarriedTo) {
		errs = append(errs, errors.New("carried_to: must be 12 hex digits"))
	}
	return cmp.Or(errs...)
}
