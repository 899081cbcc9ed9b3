// Package shares holds the operations on shares, and decides what each one shows.
package shares

import (
	"context"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/charts"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Path leads the secret in a share's URL.
const Path = "/s/"

// Service manages shares, which takes an admin of their plans, and reads through them.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	auth    *auth.Service
	charts  *charts.Service
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, a *auth.Service, c *charts.Service) *Service {
	return &Service{db: database, journal: j, auth: a, charts: c}
}

type row struct {
	ID        string                     `db:"id"`
	Name      string                     `db:"name"`
	PlanIDs   pq.StringArray             `db:"plan_ids"`
	Origins   pq.StringArray             `db:"origins"`
	Filter    db.JSON[wire.ShareFilter]  `db:"filter"`
	Fields    db.JSON[[]wire.ShareField] `db:"fields"`
	CreatedAt time.Time                  `db:"created_at"`
	ExpiresAt *time.Time                 `db:"expires_at"`
	Stopped   string                     `db:"stopped"`
}

var selectShares = `SELECT id, name, plan_ids, origins, filter, fields, created_at, expires_at,
	` + auth.WhyStopped("s.maker_id", "s.plan_ids") + ` AS stopped FROM shares s`

func (r row) share() wire.Share {
	return wire.Share{
		ID: r.ID, Name: r.Name, PlanIDs: r.PlanIDs, Origins: append([]string{}, r.Origins...), Filter: r.Filter.V, Fields: r.Fields.V,
		CreatedAt: r.CreatedAt.UTC(), ExpiresAt: db.UTC(r.ExpiresAt), Stopped: r.Stopped,
	}
}

// Create makes a share. Its secret is in the answer's URL, which starts with site, and is stored only as a hash.
func (s *Service) Create(ctx context.Context, by auth.Actor, site, planID string, in wire.NewShare) (wire.Share, error) {
	return journal.Write(ctx, s.journal, journal.AsAdmin(by, planID), func(tx *journal.Tx) (wire.Share, error) {
		share, err := clean(tx, in)
		if err != nil {
			return share, err
		}
		secret := auth.NewShareSecret()
		share.ID, share.URL, share.CreatedAt = ident.New(), site+Path+secret, tx.Now
		err = tx.Exec(`
			INSERT INTO shares (id, secret_hash, name, plan_ids, origins, filter, fields, maker_id, created_at, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, nullif($8, ''), $9, $10)`,
			share.ID, auth.HashSecret(secret), share.Name, share.PlanIDs, share.Origins, db.JSON[wire.ShareFilter]{V: share.Filter},
			db.JSON[[]wire.ShareField]{V: share.Fields}, by.MakerID, share.CreatedAt, share.ExpiresAt)
		if err != nil {
			return share, err
		}
		return share, record(tx, "share.created", share)
	})
}

func record(tx *journal.Tx, action string, share wire.Share) error {
	for _, planID := range share.PlanIDs {
		if err := auth.Record(tx.Exec, tx.By, auth.Act{Action: action, Subject: share.Name, PlanID: planID, Detail: share.ID}); err != nil {
			return err
		}
	}
	return nil
}

// List returns a page of the shares that cover a plan and have not expired, without their URLs.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Share], err error) {
	if _, err := journal.ReadPlanAs(ctx, s.db.Querier, by, wire.RoleAdmin, planID); err != nil {
		return list, err
	}
	var after pager.AgePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	var rows []row
	err = s.db.Select(ctx, &rows, selectShares+`
		WHERE plan_ids @> ARRAY[$1::text] AND `+auth.ShareWorks+` AND (created_at, id) > ($2, $3)
		ORDER BY created_at, id LIMIT $4`, planID, after.Time(), after.ID, limit+1)
	return pager.PageOf(rows, limit, row.share, func(r row) pager.AgePosition { return pager.MadeAt(r.CreatedAt, r.ID) }), err
}

// Revoke ends a share, and closes its sockets. An admin of any of its plans may.
func (s *Service) Revoke(ctx context.Context, by auth.Actor, id string) error {
	err := journal.Do(ctx, s.journal, by, func(tx *journal.Tx) error {
		var r row
		if _, err := tx.Find(&r, selectShares+` WHERE id = $1 FOR UPDATE`, input.Storable(id)); err != nil {
			return err
		}
		if err := checkAdminOfAny(by, r); err != nil {
			return err
		}
		if err := tx.Exec(`DELETE FROM shares WHERE id = $1`, id); err != nil {
			return err
		}
		return record(tx, "share.revoked", r.share())
	})
	if err == nil {
		s.auth.Changed(ctx)
	}
	return err
}
