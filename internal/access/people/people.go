// Package people holds the operations on accounts: invitations, roles on the server and on each plan,
// deactivation, profiles, and reading the audit log.
package people

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Service manages people.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	auth    *auth.Service
	mail    Mailer
}

// Mailer mails invitations.
type Mailer interface {
	// QueueInvitation has one mailed once tx commits, and reports whether it will be.
	QueueInvitation(tx *journal.Tx, made wire.Invitation, code string) (queued bool, err error)
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, a *auth.Service, m Mailer) *Service {
	return &Service{db: database, journal: j, auth: a, mail: m}
}

type row struct {
	ID           string     `db:"id"`
	Name         string     `db:"name"`
	Email        string     `db:"email"`
	Role         wire.Role  `db:"role"`
	Active       bool       `db:"active"`
	HasPassword  bool       `db:"has_password"`
	SingleSignOn bool       `db:"single_sign_on"`
	CreatedAt    time.Time  `db:"created_at"`
	LastSignInAt *time.Time `db:"last_sign_in_at"`
}

const selectPeople = `
	SELECT id, name, email, role, active, password_hash <> '' AS has_password, identity IS NOT NULL AS single_sign_on,
	       created_at, last_sign_in_at
	FROM people`

func (r row) account() wire.Account {
	r.CreatedAt, r.LastSignInAt = r.CreatedAt.UTC(), db.UTC(r.LastSignInAt)
	return wire.Account(r)
}

// find returns the person with that id or email.
func find(tx *journal.Tx, ref string) (r row, err error) {
	found, err := tx.Find(&r, selectPeople+` WHERE id = $1 OR email = $1`, auth.FoldEmail(input.Storable(ref)))
	if err == nil && !found {
		missing := fault.NotFound("person")
		missing.Detail = "nobody has the id or email " + say.Quote(ref) + "; an admin of the server can invite them"
		return r, missing
	}
	return r, err
}

// List returns a page of everyone who has an account, by email.
func (s *Service) List(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.Account], err error) {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return list, err
	}
	var after pager.NamePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	var rows []row
	err = s.db.Select(ctx, &rows, selectPeople+` WHERE email > $1 ORDER BY email LIMIT $2`, after.Name(), limit+1)
	return pager.PageOf(rows, limit, row.account, func(r row) pager.NamePosition { return pager.NamePosition(r.Email) }), err
}

// Update changes a person's role on the server, or whether they may come in at all.
func (s *Service) Update(ctx context.Context, by auth.Actor, ref string, patch wire.AccountPatch) (wire.Account, error) {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return wire.Account{}, err
	}
	defer s.auth.Changed(ctx)
	return journal.Once(ctx, s.journal, by, func(tx *journal.Tx) (none wire.Account, err error) {
		if err := auth.BeginChange(tx.Exec); err != nil {
			return none, err
		}
		before, err := find(tx, ref)
		if err != nil {
			return none, err
		}
		after := before
		after.Role, after.Active = patch.Role.Or(before.Role), patch.Active.Or(before.Active)
		if err := input.CheckChoice("role", after.Role, wire.Roles); err != nil {
			return none, err
		}
		if err := keepAnAdmin(tx, before, after); err != nil {
			return none, err
		}
		return after.account(), store(tx, before, after)
	})
}

func keepAnAdmin(tx *journal.Tx, before, after row) error {
	governs := func(r row) bool { return r.Active && r.Role == wire.RoleAdmin }
	if !governs(before) || governs(after) {
		return nil
	}
	another, err := tx.Find(new(string), `SELECT id FROM people WHERE active AND role = 'admin' AND id <> $1 LIMIT 1`, before.ID)
	if err == nil && !another {
		return fault.Conflict("last_admin", "%s is the last admin; make someone else an admin first", before.Name)
	}
	return err
}

func store(tx *journal.Tx, before, after row) error {
	err := tx.Exec(`
		WITH ended AS (DELETE FROM sessions WHERE person_id = $1 AND NOT $3)
		UPDATE people SET role = $2, active = $3 WHERE id = $1`, after.ID, after.Role, after.Active)
	if err == nil && after.Role != before.Role {
		err = auth.Record(tx.Exec, tx.By, auth.Act{Action: "person.role_changed", Subject: after.Email, Detail: "from " + string(before.Role) + " to " + string(after.Role)})
	}
	if err == nil && after.Active != before.Active {
		action := "person.deactivated"
		if after.Active {
			action = "person.reactivated"
		}
		err = auth.Record(tx.Exec, tx.By, auth.Act{Action: action, Subject: after.Email})
	}
	return err
}
