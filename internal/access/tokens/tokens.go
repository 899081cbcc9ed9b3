// Package tokens holds the operations that make, list and revoke tokens.
package tokens

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Service manages tokens. Admins manage those of their plans, and people those that they made.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	auth    *auth.Service
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, a *auth.Service) *Service {
	return &Service{db: database, journal: j, auth: a}
}

type row struct {
	ID         string         `db:"id"`
	Name       string         `db:"name"`
	Role       wire.Role      `db:"role"`
	Kind       wire.ActorKind `db:"kind"`
	PlanID     *string        `db:"plan_id"`
	CreatedAt  time.Time      `db:"created_at"`
	LastUsedAt *time.Time     `db:"last_used_at"`
	ExpiresAt  *time.Time     `db:"expires_at"`
	Stopped    string         `db:"stopped"`
	MakerRole  wire.Role      `db:"maker_role"`
}

var fields = `id, name, role, kind, plan_id, created_at, last_used_at, expires_at,
	` + auth.WhyStopped("t.maker_id", "ARRAY[t.plan_id]") + ` AS stopped,
	coalesce((SELECT ` + auth.RoleOfPerson("t.plan_id") + ` FROM people p WHERE p.id = t.maker_id), t.role) AS maker_role`

// managed is SQL for whether the caller manages a token. Its parameters come from manager.
const managed = `($1 OR plan_id = ANY ($2) OR maker_id = $3)`

func manager(by auth.Actor, more ...any) []any {
	var person string
	if by.OwnsAccount() == nil {
		person = by.ID
	}
	return append([]any{by.CanEverywhere(wire.RoleAdmin) == nil, by.PlansWith(wire.RoleAdmin), person}, more...)
}

func (r row) Size() int { return len(r.Name) }

func (r row) token() wire.Token {
	token := wire.Token{
		ID: r.ID, Name: r.Name, Role: r.Role, Kind: r.Kind, PlanID: r.PlanID, Stopped: r.Stopped,
		CreatedAt: r.CreatedAt.UTC(), LastUsedAt: db.UTC(r.LastUsedAt), ExpiresAt: db.UTC(r.ExpiresAt),
	}
	if auth.Outranks(r.Role, r.MakerRole) {
		token.LimitedTo = r.MakerRole
	}
	return token
}

// Get returns a token that has not expired or been revoked, without its secret.
func (s *Service) Get(ctx context.Context, by auth.Actor, id string) (wire.Token, error) {
	if err := by.ManagesTokens(); err != nil {
		return wire.Token{}, err
	}
	if !ident.Valid(id) {
		return wire.Token{}, fault.NotFound("token")
	}
	var r row
	found, err := s.db.Find(ctx, &r, `
		SELECT `+fields+` FROM tokens t WHERE id = $4 AND `+auth.TokenWorks+` AND `+managed, manager(by, id)...)
	if err == nil && !found {
		err = fault.NotFound("token")
	}
	return r.token(), err
}

// List returns a page of such tokens, oldest first.
func (s *Service) List(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.Token], err error) {
	if err := by.ManagesTokens(); err != nil {
		return list, err
	}
	var after string
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[row](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT `+fields+` FROM tokens t
		WHERE `+auth.TokenWorks+` AND `+managed+`
		  AND ($4 = '' OR (created_at, id) > (SELECT created_at, id FROM tokens WHERE id = $4))
		ORDER BY created_at, id
		LIMIT $5`, manager(by, after, limit+1)...)
	return pager.ListOf(rows, more, row.token, func(r row) string { return r.ID }), err
}

// Revoke ends a token, and closes its sockets. Its row stays, since the log names it.
func (s *Service) Revoke(ctx context.Context, by auth.Actor, id string) error {
	if err := by.ManagesTokens(); err != nil {
		return err
	}
	if !ident.Valid(id) {
		return fault.NotFound("token")
	}
	defer s.auth.Changed(ctx)
	return journal.Do(ctx, s.journal, by, func(tx *journal.Tx) error {
		var token struct {
			Name    string `db:"name"`
			PlanID  string `db:"plan_id"`
			Revoked bool   `db:"revoked"`
		}
		found, err := tx.Find(&token, `
			SELECT name, coalesce(plan_id, '') AS plan_id, revoked_at IS NOT NULL AS revoked
			FROM tokens WHERE id = $4 AND `+managed, manager(by, id)...)
		switch {
		case err != nil, token.Revoked:
			return err
		case !found:
			return fault.NotFound("token")
		}
		if err := auth.BeginChange(tx.Exec); err != nil { // for the tokens of the runs that it claimed
			return err
		}
		if err := tx.Exec(`UPDATE tokens SET revoked_at = now() WHERE id = $1`, id); err != nil {
			return err
		}
		return auth.Record(tx.Exec, by, auth.Act{Action: "token.revoked", Subject: token.Name, PlanID: token.PlanID})
	})
}
