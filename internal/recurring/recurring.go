// Package recurring makes cards on a schedule. Such a card may have a check and a workspace, so only those who may direct
// a plan's agents may set one up.
package recurring

import (
	"cmp"
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/recurring/when"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxPerPlan = 100
	shownDates = 3
)

// Service manages recurring cards, and makes them.
type Service struct {
	db      *db.DB
	journal *journal.Journal
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal) *Service { return &Service{db: database, journal: j} }

type row struct {
	PlanID     string                   `db:"plan_id"`
	ID         string                   `db:"id"`
	Cron       string                   `db:"cron"`
	Words      string                   `db:"words"`
	TimeZone   string                   `db:"time_zone"`
	Task       db.JSON[wire.TaskFields] `db:"task"`
	NextAt     *time.Time               `db:"next_at"`
	LastTaskID string                   `db:"last_task_id"`
	Skipped    string                   `db:"skipped"`
	MakerID    *string                  `db:"maker_id"`
	CreatedAt  time.Time                `db:"created_at"`
}

const selectRows = `SELECT plan_id, id, cron, words, time_zone, task, next_at, last_task_id, skipped, maker_id, created_at FROM recurring`

// after returns the first occasion after a moment.
func (r row) after(at time.Time) (time.Time, error) {
	schedule, _, err := when.Read(r.Cron)
	if err != nil {
		return at, err
	}
	zone, err := input.ReadZone("time_zone", r.TimeZone)
	if err != nil {
		return at, err
	}
	return schedule.Next(at, zone), nil
}

func (r row) wire(plan journal.Plan) wire.Recurring {
	shown := wire.Recurring{
		ID: r.ID, PlanID: r.PlanID, Cron: r.Cron, Words: r.Words, TimeZone: r.TimeZone, Task: r.Task.V, Paused: r.NextAt == nil,
		NextAt: db.UTC(r.NextAt), Upcoming: []time.Time{}, Skipped: r.Skipped, CreatedAt: r.CreatedAt.UTC(),
	}
	if column, err := plan.Columns.Find("status", r.Task.V.Status.Value); err == nil {
		shown.Task.Status = wire.Set(column.Name)
	}
	if r.LastTaskID != "" {
		shown.LastTaskID = &r.LastTaskID
	}
	for at := shown.NextAt; at != nil && len(shown.Upcoming) < shownDates; {
		shown.Upcoming = append(shown.Upcoming, *at)
		next, _ := r.after(*at) // it was checked when it was stored
		at = &next
	}
	return shown
}

func write[T any](ctx context.Context, s *Service, by auth.Actor, planID string, change func(*journal.Tx) (T, error)) (none T, _ error) {
	if err := by.CanDirect(planID, "set up recurring tasks"); err != nil {
		return none, err
	}
	return journal.Write(ctx, s.journal, journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}, change)
}

// Create sets up a recurring card.
func (s *Service) Create(ctx context.Context, by auth.Actor, planID string, in wire.NewRecurring) (wire.Recurring, error) {
	return write(ctx, s, by, planID, func(tx *journal.Tx) (none wire.Recurring, _ error) {
		var others int
		if _, err := tx.Find(&others, `SELECT count(*) FROM recurring WHERE plan_id = $1`, planID); err != nil {
			return none, err
		}
		if others >= maxPerPlan {
			return none, fault.Conflict("too_many_recurring", "the plan has %d recurring tasks already; delete one first", maxPerPlan)
		}
		return save(tx, row{PlanID: planID, ID: ident.New(), CreatedAt: tx.Now}, wire.RecurringPatch{
			Cron: wire.Set(in.Cron), TimeZone: wire.Set(in.TimeZone), Task: wire.Set(in.Task), Paused: wire.Set(false),
		})
	})
}

// Update edits, pauses or resumes a recurring card. From then on it lasts while the actor may write to the plan.
func (s *Service) Update(ctx context.Context, by auth.Actor, planID, id string, patch wire.RecurringPatch) (wire.Recurring, error) {
	return write(ctx, s, by, planID, func(tx *journal.Tx) (wire.Recurring, error) {
		var r row
		if found, err := tx.Find(&r, selectRows+` WHERE plan_id = $1 AND id = $2`, planID, input.Storable(id)); !found {
			return wire.Recurring{}, cmp.Or[error](err, fault.NotFound("recurring task"))
		}
		return save(tx, r, patch)
	})
}

func save(tx *journal.Tx, was row, patch wire.RecurringPatch) (none wire.Recurring, _ error) {
	r, err := was.edited(tx, patch)
	if err != nil {
		return none, err
	}
	next, err := r.after(tx.Now)
	if err != nil {
		return none, err
	}
	switch paused := patch.Paused.Or(was.NextAt == nil); {
	case paused:
		r.NextAt = nil
	case was.NextAt == nil || r.Cron != was.Cron || r.TimeZone != was.TimeZone:
		r.NextAt = &next
	}
	r.Skipped, r.MakerID = "", nil
	if tx.By.MakerID != "" {
		r.MakerID = &tx.By.MakerID
	}
	err = tx.NamedExec(`
		INSERT INTO recurring (plan_id, id, cron, words, time_zone, task, next_at, maker_id, created_at)
		VALUES (:plan_id, :id, :cron, :words, :time_zone, :task, :next_at, :maker_id, :created_at)
		ON CONFLICT (plan_id, id) DO UPDATE SET (cron, words, time_zone, task, next_at, maker_id, skipped) =
			(:cron, :words, :time_zone, :task, :next_at, :maker_id, '')`, r)
	if err != nil {
		return none, fault.While("storing the recurring task", err)
	}
	return r.wire(tx.Plan), auth.Record(tx.Exec, tx.By, auth.Act{Action: "recurring.set", Subject: r.Cron, PlanID: r.PlanID, Detail: r.ID})
}

func (r row) edited(tx *journal.Tx, patch wire.RecurringPatch) (row, error) {
	task := patch.Task.Or(r.Task.V)
	if patch.TimeZone.Given {
		r.TimeZone = cmp.Or(patch.TimeZone.Value, tx.Plan.Policy.Calendar.Zone, "UTC")
	}
	if patch.Cron.Given {
		schedule, title, err := when.Read(patch.Cron.Value)
		if err != nil {
			return r, err
		}
		if title != "" && task.Title.Value != "" {
			return r, fault.Invalid("cron", "invalid_value", "goes on with %s, which is no part of a schedule; take that out, or leave the title empty", say.Quote(title))
		}
		r.Cron, r.Words, task.Title = schedule.Cron, schedule.Words, wire.Set(cmp.Or(task.Title.Value, title))
	}
	if !patch.Task.Given { // one that can no longer be made must not keep it from being paused
		return r, nil
	}
	draft, err := tasks.Draft(tx, task)
	if task.Status.Value != "" {
		task.Status = wire.Set(draft.ColumnID) // which outlasts a new name
	}
	r.Task.V = task
	return r, fault.Within("task", err)
}

// Delete ends a recurring card. Those that it has made stay.
func (s *Service) Delete(ctx context.Context, by auth.Actor, planID, id string) error {
	_, err := write(ctx, s, by, planID, func(tx *journal.Tx) (cron string, _ error) {
		if err := tx.ExecReturning(&cron, `DELETE FROM recurring WHERE plan_id = $1 AND id = $2 RETURNING cron`, planID, input.Storable(id)); err != nil || cron == "" {
			return "", cmp.Or[error](err, fault.NotFound("recurring task"))
		}
		return cron, auth.Record(tx.Exec, tx.By, auth.Act{Action: "recurring.deleted", Subject: cron, PlanID: planID, Detail: id})
	})
	return err
}

// List returns a plan's recurring cards, oldest first.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string) (wire.List[wire.Recurring], error) {
	list := wire.List[wire.Recurring]{Items: []wire.Recurring{}}
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err != nil {
		return list, err
	}
	var rows []row
	err = s.db.Select(ctx, &rows, selectRows+` WHERE plan_id = $1 ORDER BY created_at, id`, planID)
	for _, r := range rows {
		list.Items = append(list.Items, r.wire(plan))
	}
	return list, fault.While("reading the recurring tasks", err)
}
