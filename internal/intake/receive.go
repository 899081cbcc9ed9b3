package intake

import (
	"cmp"
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/intake/reports"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// maxWaiting bounds the cards that one intake has in its column, so that nobody can fill a plan by going slowly.
const maxWaiting = 1000

// Address is an intake whose secret has been shown.
type Address struct {
	// Name is all that the sender may know of it.
	Name string
	row  row
}

// Open returns the intake with a secret. One that has stopped is not found, since the sender may be anyone.
func (s *Service) Open(ctx context.Context, secret string) (Address, error) {
	var r row
	found, err := s.db.Find(ctx, &r, selectRows+` WHERE secret_hash = $1`, auth.HashSecret(secret))
	if err == nil && (!found || r.Stopped != "") {
		err = fault.NotFound("intake")
	}
	return Address{Name: r.Name, row: r}, err
}

// Receive makes a card for each report, or counts it on the open card with its key.
func (s *Service) Receive(ctx context.Context, at Address, sent []reports.Report) ([]wire.ReceivedReport, error) {
	r := at.row
	if err := s.admit(ctx, r, len(sent)); err != nil {
		return nil, err
	}
	sender := auth.Actor{ID: r.ID, Name: r.Name + " (intake)", Kind: wire.Agent, Role: wire.RoleMember, PlanID: r.PlanID}
	return journal.Write(ctx, s.journal, journal.Access{By: sender, PlanID: r.PlanID, Role: wire.RoleMember}, func(tx *journal.Tx) ([]wire.ReceivedReport, error) {
		if stands, err := tx.Find(new(bool), `SELECT true FROM intakes WHERE id = $1`, r.ID); !stands {
			return nil, cmp.Or[error](err, fault.NotFound("intake"))
		}
		received := []wire.ReceivedReport{}
		for _, report := range sent {
			one, err := r.take(tx, report)
			if err != nil {
				return nil, err
			}
			if one.TaskID != "" {
				received = append(received, one)
			}
		}
		return received, nil
	})
}

// admit counts in the database, so that the rate holds across servers. It takes no lock on the plan.
func (s *Service) admit(ctx context.Context, r row, count int) error {
	const over = `minute <= now() - interval '1 minute'`
	admitted, err := s.db.Find(ctx, new(bool), `
		UPDATE intakes SET last_used_at = now(), minute = CASE WHEN `+over+` THEN now() ELSE minute END,
		                   in_minute = $2 + CASE WHEN `+over+` THEN 0 ELSE in_minute END
		WHERE id = $1 AND (`+over+` OR in_minute < per_minute) RETURNING true`, r.ID, max(1, count))
	if err == nil && !admitted {
		return fault.TooFast(time.Minute, "rate_limited", "this address takes %d reports a minute; try again in a minute", r.PerMinute)
	}
	return err
}

func (r row) take(tx *journal.Tx, report reports.Report) (none wire.ReceivedReport, _ error) {
	task, err := r.cardFor(tx, report.Key)
	switch {
	case err != nil, task.ID == "" && report.Resolved:
		return none, err
	case task.ID == "":
		return r.makeCard(tx, report)
	}
	if !report.Once {
		task, err = tasks.Apply(tx, task, board.Repeat{At: tx.Now, Resolved: report.Resolved})
	}
	if err != nil {
		return none, err
	}
	return wire.ReceivedReport{TaskID: task.ID, Number: task.Number, Count: task.Origin.Count}, nil
}

// cardFor returns the card that counts a key's repeats, or the zero task. It is open, or a duplicate of one that is.
func (r row) cardFor(tx *journal.Tx, key string) (none wire.Task, _ error) {
	var id string
	if found, err := tx.Find(&id, `SELECT task_id FROM intake_keys WHERE plan_id = $1 AND intake_id = $2 AND key = $3`, r.PlanID, r.ID, key); !found {
		return none, err
	}
	task, err := tasks.Load(tx, id)
	if err != nil {
		return none, err
	}
	original, err := tasks.OriginalOf(tx, task)
	if err != nil || original.Archived || original.State == wire.StateDone {
		return none, err
	}
	return task, nil
}

// makeCard takes only text from a report. All else is the admin's choice, or the plan's default.
func (r row) makeCard(tx *journal.Tx, report reports.Report) (none wire.ReceivedReport, _ error) {
	column, chosen := r.column(tx.Plan)
	if !chosen {
		if column, chosen = tx.Plan.Columns.Backlog(); !chosen {
			return none, tasks.ErrNoBacklog
		}
	}
	if err := r.checkRoom(tx, column); err != nil {
		return none, err
	}
	origin := wire.Origin{URL: report.URL, Key: report.Key, Intake: r.Name, IntakeID: r.ID, Count: 1, LastAt: tx.Now.UTC()}
	if report.Once {
		origin.Key = ""
	}
	task, err := tasks.CreateIn(tx, column, &origin, wire.TaskFields{
		Title: wire.Set(report.Title), Description: wire.Set(report.Description), Labels: wire.Set([]string(r.Labels)),
	})
	if err == nil && report.Key != "" {
		err = tx.Exec(`
			INSERT INTO intake_keys (plan_id, intake_id, key, task_id) VALUES ($1, $2, $3, $4)
			ON CONFLICT (plan_id, intake_id, key) DO UPDATE SET task_id = $4`, r.PlanID, r.ID, report.Key, task.ID)
	}
	return wire.ReceivedReport{TaskID: task.ID, Number: task.Number, New: true, Count: 1}, err
}

func (r row) checkRoom(tx *journal.Tx, column wire.Column) error {
	if tx.Plan.Counts[column.ID] < maxWaiting {
		return nil
	}
	var waiting int
	_, err := tx.Find(&waiting, `SELECT count(*) FROM tasks WHERE column_id = $1 AND NOT archived AND origin ->> 'intake_id' = $2`, column.ID, r.ID)
	if err == nil && waiting >= maxWaiting {
		return fault.TooFast(time.Hour, "intake_full", "%d cards from this address wait already; try again once the team has seen some", maxWaiting)
	}
	return err
}
