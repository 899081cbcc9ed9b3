// Package intake keeps the addresses at which scripts, monitors and the public make cards.
package intake

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// Path starts an intake's address.
	Path = "/in/"

	maxPerPlan                   = 50
	usualPerMinute, maxPerMinute = 120, 1000
)

// Service manages intakes, which takes an admin of their plan, and receives what is posted to them.
type Service struct {
	db      *db.DB
	journal *journal.Journal
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal) *Service { return &Service{db: database, journal: j} }

type row struct {
	PlanID     string         `db:"plan_id"`
	ID         string         `db:"id"`
	Name       string         `db:"name"`
	ColumnID   string         `db:"column_id"`
	Labels     pq.StringArray `db:"labels"`
	PerMinute  int            `db:"per_minute"`
	Stopped    string         `db:"stopped"`
	CreatedAt  time.Time      `db:"created_at"`
	LastUsedAt *time.Time     `db:"last_used_at"`
}

var selectRows = `SELECT plan_id, id, name, column_id, labels, per_minute, created_at, last_used_at,
	CASE WHEN EXISTS (SELECT FROM plans WHERE id = i.plan_id AND archived) THEN 'the plan is archived'
	     ELSE ` + auth.WhyStopped("i.maker_id", "ARRAY[i.plan_id]") + ` END AS stopped FROM intakes i`

// column returns the one that an admin has chosen, unless that has gone or has come to mean something else.
func (r row) column(plan journal.Plan) (wire.Column, bool) {
	column, err := plan.Columns.Find("status", r.ColumnID)
	return column, err == nil && (column.Kind == wire.KindBacklog || column.Kind == wire.KindReady)
}

func (r row) wire(plan journal.Plan) wire.Intake {
	shown := wire.Intake{
		ID: r.ID, PlanID: r.PlanID, Name: r.Name, Labels: append([]string{}, r.Labels...), PerMinute: r.PerMinute,
		Stopped: r.Stopped, CreatedAt: r.CreatedAt.UTC(), LastUsedAt: db.UTC(r.LastUsedAt),
	}
	if column, chosen := r.column(plan); chosen {
		shown.Status = column.Name
	} else if _, found := plan.Columns.Backlog(); !found {
		shown.Stopped = cmp.Or(shown.Stopped, "the plan has no backlog column that agents leave alone")
	}
	return shown
}

func rowOf(plan journal.Plan, in wire.NewIntake) (r row, _ error) {
	r = row{PlanID: plan.ID, ID: ident.New()}
	var badName, badLabels, badRate error
	r.Name, badName = input.CleanName("name", in.Name)
	r.Labels, badLabels = input.CleanNames("labels", in.Labels)
	r.PerMinute, badRate = input.Within("per_minute", 1, maxPerMinute)(in.PerMinute.Or(usualPerMinute))
	if err := cmp.Or(badName, badLabels, badRate); err != nil {
		return r, err
	}
	if in.Status == "" {
		if _, found := plan.Columns.Backlog(); !found {
			return r, tasks.ErrNoBacklog
		}
		return r, nil
	}
	column, err := plan.Columns.Find("status", in.Status)
	r.ColumnID = column.ID
	if _, fits := r.column(plan); err == nil && !fits {
		err = fault.Invalid("status", "invalid_value", "must be a backlog or a ready column")
	}
	return r, err
}

// Create makes an intake. site is the server's public address. The intake's own is in this answer alone.
func (s *Service) Create(ctx context.Context, by auth.Actor, site, planID string, in wire.NewIntake) (wire.Intake, error) {
	return journal.Write(ctx, s.journal, journal.Access{By: by, PlanID: planID, Role: wire.RoleAdmin}, func(tx *journal.Tx) (none wire.Intake, _ error) {
		r, err := rowOf(tx.Plan, in)
		if err != nil {
			return none, err
		}
		var others int
		if _, err := tx.Find(&others, `SELECT count(*) FROM intakes WHERE plan_id = $1`, planID); err != nil {
			return none, err
		}
		if others >= maxPerPlan {
			return none, fault.Conflict("too_many_intakes", "the plan has %d intakes already; revoke one first", maxPerPlan)
		}
		secret := "pbi_" + strings.ToLower(rand.Text())
		r.CreatedAt = tx.Now
		made := r.wire(tx.Plan)
		made.URL = site + Path + secret
		err = tx.Exec(`
			INSERT INTO intakes (plan_id, id, secret_hash, name, column_id, labels, per_minute, maker_id, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, nullif($8, ''), $9)`,
			planID, r.ID, auth.HashSecret(secret), r.Name, r.ColumnID, made.Labels, r.PerMinute, by.MakerID, tx.Now)
		if err != nil {
			return none, fault.While("storing the intake", err)
		}
		return made, auth.Record(tx.Exec, tx.By, auth.Act{Action: "intake.created", Subject: r.Name, PlanID: planID, Detail: r.ID})
	})
}

// List returns a plan's intakes, oldest first, without their addresses.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string) (wire.List[wire.Intake], error) {
	list := wire.List[wire.Intake]{Items: []wire.Intake{}}
	plan, err := journal.ReadPlanAs(ctx, s.db.Querier, by, wire.RoleAdmin, planID)
	if err != nil {
		return list, err
	}
	var rows []row
	err = s.db.Select(ctx, &rows, selectRows+` WHERE plan_id = $1 ORDER BY created_at, id`, planID)
	for _, r := range rows {
		list.Items = append(list.Items, r.wire(plan))
	}
	return list, fault.While("reading the intakes", err)
}

// Revoke ends an intake for good. Its cards stay.
func (s *Service) Revoke(ctx context.Context, by auth.Actor, planID, id string) error {
	_, err := journal.Write(ctx, s.journal, journal.AsAdmin(by, planID), func(tx *journal.Tx) (name string, _ error) {
		if err := tx.ExecReturning(&name, `DELETE FROM intakes WHERE plan_id = $1 AND id = $2 RETURNING name`, planID, input.Storable(id)); err != nil || name == "" {
			return "", cmp.Or[error](err, fault.NotFound("intake"))
		}
		return name, auth.Record(tx.Exec, tx.By, auth.Act{Action: "intake.revoked", Subject: name, PlanID: planID, Detail: id})
	})
	return err
}
