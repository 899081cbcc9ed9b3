package auth

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// LinkWorks is SQL for whether the row l of invitations or password_links can be used. A link is worth no
// more than the admin who made it.
const LinkWorks = `(l.expires_at > now() AND
	(l.maker_id IS NULL OR EXISTS (SELECT FROM people WHERE id = l.maker_id AND active AND role = 'admin')))`

// Invited is what an invitation offers.
type Invited struct {
	Email string    `db:"email"`
	Role  wire.Role `db:"role"`
}

func orDeadLink(found bool, err error) error {
	if err == nil && !found {
		return fault.Forbidden("link_invalid", "this link was used, has expired or is incomplete; ask an admin for a new one")
	}
	return err
}

// Invitation returns what a link's code offers.
func (s *Service) Invitation(ctx context.Context, code string) (invited Invited, err error) {
	err = orDeadLink(s.db.Find(ctx, &invited, `SELECT email, role FROM invitations l WHERE secret_hash = $1 AND `+LinkWorks, HashSecret(code)))
	return invited, err
}

// AcceptInvitation makes an account, and returns the secret of a session for it.
func (s *Service) AcceptInvitation(ctx context.Context, code string, in NewPerson, from Visit) (session string, err error) {
	invited, err := s.Invitation(ctx, code)
	if err != nil {
		return "", err
	}
	in.Email = cmp.Or(invited.Email, in.Email)
	a, err := s.newAccount(ctx, in)
	if err != nil {
		return "", err
	}
	a.vouched = invited.Email != ""
	err = s.db.Write(ctx, func(q db.Querier) (err error) {
		if a.role, err = spendInvitation(ctx, q, code); err == nil {
			session, err = a.join(ctx, q, from, "invitation")
		}
		return err
	})
	return session, err
}

func spendInvitation(ctx context.Context, q db.Querier, code string) (role wire.Role, err error) {
	err = orDeadLink(q.Find(ctx, &role, `DELETE FROM invitations l WHERE secret_hash = $1 AND `+LinkWorks+` RETURNING role`, HashSecret(code)))
	return role, err
}

const passwordLinkOf = `p.id = l.person_id AND p.active AND l.secret_hash = $1 AND ` + LinkWorks

// PasswordLink returns the email of the account whose password a link's code can set.
func (s *Service) PasswordLink(ctx context.Context, code string) (email string, err error) {
	err = orDeadLink(s.db.Find(ctx, &email, `SELECT p.email FROM password_links l, people p WHERE `+passwordLinkOf, HashSecret(code)))
	return email, err
}

// ResetPassword sets a password by a link, ends that person's sessions, and returns the secret of a new one.
func (s *Service) ResetPassword(ctx context.Context, code, password string, from Visit) (session string, err error) {
	if _, err := s.PasswordLink(ctx, code); err != nil {
		return "", err
	}
	hash, err := s.hashPassword(ctx, password)
	if err != nil {
		return "", err
	}
	err = s.db.Write(ctx, func(q db.Querier) error {
		person := from.as("", "")
		err := orDeadLink(q.Find(ctx, &person, `DELETE FROM password_links l USING people p WHERE `+passwordLinkOf+` RETURNING p.id, p.name`, HashSecret(code)))
		if err != nil {
			return err
		}
		if err := setPassword(ctx, q, person, hash); err != nil {
			return err
		}
		session, err = openSession(ctx, q, person, from, "password link")
		return err
	})
	if err == nil {
		s.Changed(ctx)
	}
	return session, err
}

// ChangePassword sets the actor's own password, and ends their other sessions.
func (s *Service) ChangePassword(ctx context.Context, by Actor, in wire.PasswordChange) error {
	if err := by.OwnsAccount(); err != nil {
		return err
	}
	var email string
	if _, err := s.db.Find(ctx, &email, `SELECT email FROM people WHERE id = $1`, by.ID); err != nil {
		return err
	}
	if _, err := s.checkSignIn(ctx, email, in.Current, Visit{Address: by.Address}); fault.Is(err, fault.KindUnauthenticated) {
		return fault.Invalid("current", "wrong_password", "is not your password; if you have lost it, ask an admin for a link")
	} else if err != nil {
		return err
	}
	hash, err := s.hashPassword(ctx, in.Password)
	if err != nil {
		return err
	}
	defer s.Changed(ctx)
	return s.db.Write(ctx, func(q db.Querier) error { return setPassword(ctx, q, by, hash) })
}

func setPassword(ctx context.Context, q db.Querier, person Actor, hash string) error {
	err := q.Exec(ctx, `
		WITH ended AS (DELETE FROM sessions WHERE person_id = $1 AND id <> $3),
		     spent AS (DELETE FROM password_links WHERE person_id = $1)
		UPDATE people SET password_hash = $2 WHERE id = $1`, person.ID, hash, person.CredentialID)
	if err != nil {
		return err
	}
	return Record(q.With(ctx).Exec, person, Act{Action: "password.changed"})
}
