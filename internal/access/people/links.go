package people

import (
	"cmp"
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

const (
	invitationLife    = 7 * 24 * time.Hour
	maxInvitationDays = 90
	passwordLinkLife  = 24 * time.Hour
)

// Invite makes a link that lets one person make an account, and ends any other for the same email. site is
// the server's public address. If there is a mail server and an email, the link is mailed too.
func (s *Service) Invite(ctx context.Context, by auth.Actor, site string, in wire.NewInvitation) (wire.Invitation, error) {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return wire.Invitation{}, err
	}
	return journal.Once(ctx, s.journal, by, func(tx *journal.Tx) (wire.Invitation, error) {
		made, err := newInvitation(tx, in)
		if err != nil {
			return made, err
		}
		code := auth.NewSecret()
		made.URL = site + "/invitation?code=" + code
		err = tx.Exec(`
			WITH replaced AS (DELETE FROM invitations WHERE email = $3 AND email <> '')
			INSERT INTO invitations (id, secret_hash, email, role, maker_id, created_at, expires_at)
			VALUES ($1, $2, $3, $4, nullif($5, ''), $6, $7)`,
			made.ID, auth.HashSecret(code), made.Email, made.Role, by.MakerID, made.CreatedAt, made.ExpiresAt)
		if err == nil {
			made.Mailed, err = s.mail.QueueInvitation(tx, made, code)
		}
		if err != nil {
			return made, err
		}
		return made, auth.Record(tx.Exec, by, auth.Act{Action: "invitation.created", Subject: made.Email, Detail: "as " + string(made.Role)})
	})
}

func newInvitation(tx *journal.Tx, in wire.NewInvitation) (made wire.Invitation, err error) {
	now := time.Now().UTC().Truncate(time.Microsecond)
	made = wire.Invitation{ID: ident.New(), Role: cmp.Or(in.Role, wire.RoleMember), CreatedAt: now}
	expiry, err := input.CleanExpiry(cmp.Or(in.ExpiresAt, new(now.Add(invitationLife))), now)
	if err := cmp.Or(err, input.CheckChoice("role", made.Role, wire.Roles)); err != nil {
		return made, err
	}
	if made.ExpiresAt = *expiry; expiry.After(now.AddDate(0, 0, maxInvitationDays)) {
		return made, fault.Invalid("expires_at", "invalid_value", "must be within %d days", maxInvitationDays)
	}
	if in.Email == "" {
		return made, nil
	}
	if made.Email, err = auth.CleanEmail(in.Email); err != nil {
		return made, err
	}
	taken, err := tx.Find(new(string), `SELECT id FROM people WHERE email = $1`, made.Email)
	if taken {
		return made, fault.Conflict("email_taken", "has an account already, and needs no invitation").On("email")
	}
	return made, err
}

type invitation struct {
	ID        string    `db:"id"`
	Email     string    `db:"email"`
	Role      wire.Role `db:"role"`
	CreatedAt time.Time `db:"created_at"`
	ExpiresAt time.Time `db:"expires_at"`
}

// Invitations returns a page of the invitations that can still be used, without their links.
func (s *Service) Invitations(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.Invitation], err error) {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return list, err
	}
	var after pager.AgePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	var rows []invitation
	err = s.db.Select(ctx, &rows, `
		SELECT id, email, role, created_at, expires_at FROM invitations l
		WHERE `+auth.LinkWorks+` AND (created_at, id) > ($1, $2)
		ORDER BY created_at, id LIMIT $3`, after.Time(), after.ID, limit+1)
	return pager.PageOf(rows, limit,
		func(r invitation) wire.Invitation {
			return wire.Invitation{ID: r.ID, Email: r.Email, Role: r.Role, CreatedAt: r.CreatedAt.UTC(), ExpiresAt: r.ExpiresAt.UTC()}
		},
		func(r invitation) pager.AgePosition { return pager.MadeAt(r.CreatedAt, r.ID) }), err
}

// RevokeInvitation makes a link useless.
func (s *Service) RevokeInvitation(ctx context.Context, by auth.Actor, id string) error {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return err
	}
	return journal.Do(ctx, s.journal, by, func(tx *journal.Tx) error {
		var gone invitation
		if err := tx.ExecReturning(&gone, `DELETE FROM invitations WHERE id = $1 RETURNING id, email`, input.Storable(id)); err != nil {
			return err
		}
		if gone.ID == "" {
			return fault.NotFound("invitation")
		}
		return auth.Record(tx.Exec, by, auth.Act{Action: "invitation.revoked", Subject: gone.Email})
	})
}

// PasswordLink makes a link with which a person chooses a new password, in place of any earlier link.
func (s *Service) PasswordLink(ctx context.Context, by auth.Actor, site, ref string) (wire.PasswordLink, error) {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return wire.PasswordLink{}, err
	}
	return journal.Once(ctx, s.journal, by, func(tx *journal.Tx) (link wire.PasswordLink, err error) {
		person, err := find(tx, ref)
		if err != nil {
			return link, err
		}
		if !person.Active {
			return link, fault.Conflict("deactivated", "%s is deactivated; reactivate them first", person.Name)
		}
		code := auth.NewSecret()
		link = wire.PasswordLink{URL: site + "/password?code=" + code, ExpiresAt: time.Now().UTC().Add(passwordLinkLife).Truncate(time.Second)}
		err = tx.Exec(`
			INSERT INTO password_links (person_id, secret_hash, maker_id, expires_at) VALUES ($1, $2, nullif($3, ''), $4)
			ON CONFLICT (person_id, mailed) DO UPDATE SET secret_hash = $2, maker_id = excluded.maker_id, expires_at = $4`,
			person.ID, auth.HashSecret(code), by.MakerID, link.ExpiresAt)
		if err != nil {
			return link, err
		}
		return link, auth.Record(tx.Exec, by, auth.Act{Action: "password.link_created", Subject: person.Email})
	})
}
