package store

import (
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// MilestoneFields selects a MilestoneRow.
const MilestoneFields = `plan_id, id, number, name, folded, former_names, start::text, due::text, file_start::text, file_due::text,
	created_at, closed_at, done, carried, carried_to, deleted`

// MilestoneRow is a row of milestones.
type MilestoneRow struct {
	PlanID      string         `db:"plan_id"`
	ID          string         `db:"id"`
	Number      int            `db:"number"`
	Name        string         `db:"name"`
	Folded      string         `db:"folded"`
	FormerNames pq.StringArray `db:"former_names"`
	Start       *string        `db:"start"`
	Due         *string        `db:"due"`
	FileStart   *string        `db:"file_start"`
	FileDue     *string        `db:"file_due"`
	CreatedAt   time.Time      `db:"created_at"`
	ClosedAt    *time.Time     `db:"closed_at"`
	Done        int            `db:"done"`
	Carried     int            `db:"carried"`
	CarriedTo   *string        `db:"carried_to"`
	Deleted     bool           `db:"deleted"`
}

// Milestone returns the row's milestone. An open one's tasks are not counted.
func (r MilestoneRow) Milestone() wire.Milestone {
	return wire.Milestone{
		ID: r.ID, PlanID: r.PlanID, Name: r.Name, Start: r.Start, Due: r.Due, CreatedAt: r.CreatedAt.UTC(),
		ClosedAt: db.UTC(r.ClosedAt), Total: r.Done + r.Carried, Done: r.Done, Carried: r.Carried, CarriedTo: r.CarriedTo,
	}
}

// MilestoneRows are some of a plan's, in the order of their dates.
type MilestoneRows []MilestoneRow

// Live returns the milestones that are not deleted.
func (rows MilestoneRows) Live() (live board.Milestones) {
	for _, r := range rows {
		if !r.Deleted {
			live = append(live, r.Milestone())
		}
	}
	return live
}

// Names returns every row's name, by its id.
func (rows MilestoneRows) Names() map[string]string {
	names := make(map[string]string, len(rows))
	for _, r := range rows {
		names[r.ID] = r.Name
	}
	return names
}

// AllMilestones returns a plan's milestones, with those that it has deleted.
func AllMilestones(q db.Reader, planID string) (rows MilestoneRows, _ error) {
	err := q.Select(&rows, `SELECT `+MilestoneFields+` FROM milestones m WHERE plan_id = $1 ORDER BY coalesce(m.due, m.start), number`, planID)
	return rows, fault.While("reading the plan's milestones", err)
}

// Milestones returns those that it has now. The tasks of the open ones are not counted.
func Milestones(q db.Reader, planID string) (board.Milestones, error) {
	rows, err := AllMilestones(q, planID)
	return rows.Live(), err
}

// MilestoneName is SQL for the name of the milestone of the task t, or for an empty text.
const MilestoneName = `coalesce((SELECT name FROM milestones WHERE plan_id = t.plan_id AND id = t.milestone_id), '')`

// ByID returns the row with that id, or the zero row.
func (rows MilestoneRows) ByID(id string) MilestoneRow {
	if i := slices.IndexFunc(rows, func(r MilestoneRow) bool { return r.ID == id }); i >= 0 {
		return rows[i]
	}
	return MilestoneRow{}
}

// SaveMilestone adds a row, or replaces it.
func SaveMilestone(tx *journal.Tx, row MilestoneRow) error {
	row.Folded, row.FormerNames = board.Fold(row.Name), OrEmpty(row.FormerNames)
	return fault.While("storing a milestone", tx.NamedExec(saveMilestone, row))
}

var saveMilestone = func() string {
	columns := columnsOf[MilestoneRow]()
	values := ":" + strings.Join(columns, ", :")
	return `INSERT INTO milestones (` + listed(columns) + `) VALUES (` + values + `)
		ON CONFLICT (plan_id, id) DO UPDATE SET (` + listed(columns) + `) = (` + strings.ReplaceAll(values, ":", "excluded.") + `)`
}()
