package recurring

import (
	"context"
	"fmt"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// PlansDue returns the plans in which an occasion has come.
func (s *Service) PlansDue(ctx context.Context) (planIDs []string, err error) {
	err = s.db.Select(ctx, &planIDs, `SELECT DISTINCT plan_id FROM recurring WHERE next_at <= now()`)
	return planIDs, err
}

// MakeDue makes a plan's cards whose time has come. The card and the next time are one write under the plan's lock, so two
// servers make one card. That time is counted from now, so an outage leaves one card too.
func (s *Service) MakeDue(ctx context.Context, planID string) error {
	return journal.TryAsServer(ctx, s.journal, planID, func(tx *journal.Tx) error {
		var due []row
		if err := tx.Select(&due, selectRows+` WHERE plan_id = $1 AND next_at <= $2 ORDER BY next_at, id`, planID, tx.Now); err != nil {
			return err
		}
		for _, r := range due {
			next, err := r.after(tx.Now)
			if err != nil {
				return err
			}
			if r.Skipped, err = r.makeCard(tx); err != nil {
				return err
			}
			err = tx.Exec(`UPDATE recurring SET (next_at, last_task_id, skipped) = ($2, $3, $4) WHERE id = $1`, r.ID, next, r.LastTaskID, r.Skipped)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// makeCard says why, if it makes none.
func (r *row) makeCard(tx *journal.Tx) (skipped string, _ error) {
	var facts struct {
		StillOpen int    `db:"still_open"`
		Maker     string `db:"maker"`
		MayWrite  bool   `db:"may_write"`
	}
	_, err := tx.Find(&facts, `
		SELECT coalesce((SELECT number FROM tasks WHERE id = $2 AND NOT archived AND state <> 'done'), 0) AS still_open,
		       coalesce(p.name, '') AS maker, p.id IS NULL OR coalesce(`+auth.RoleOfPerson("$1")+`, 'viewer') <> 'viewer' AS may_write
		FROM (SELECT) one LEFT JOIN people p ON p.id = $3`, r.PlanID, r.LastTaskID, r.MakerID)
	switch {
	case err != nil:
		return "", err
	case tx.Plan.Archived:
		return "the plan was archived", nil
	case facts.StillOpen > 0:
		return fmt.Sprintf("#%d was still open", facts.StillOpen), nil
	case !facts.MayWrite:
		return facts.Maker + ", who set it up, may no longer write to the plan; save it again to take it over", nil
	}
	fields := r.Task.V
	if !fields.Reviewer.Given && tx.Plan.Policy.Reviewer == "" {
		fields.Reviewer = wire.Set(facts.Maker) // they asked for it
	}
	if _, err := tasks.Draft(tx, fields); fault.Is(err, fault.KindInvalid) || fault.Is(err, fault.KindConflict) {
		return err.Error(), nil
	}
	task, err := tasks.CreateIn(tx, tx.Plan.Columns[0], nil, fields)
	r.LastTaskID = task.ID
	return "", err
}
