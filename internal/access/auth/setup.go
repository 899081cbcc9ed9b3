package auth

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// NeedsSetup reports whether the first admin has yet to be made.
func (s *Service) NeedsSetup(ctx context.Context) (bool, error) {
	var none bool
	_, err := s.db.Find(ctx, &none, `SELECT NOT EXISTS (SELECT FROM people)`)
	return none, err
}

// NewSetupCode returns the secret of a link that makes the first admin, or "" if there is one already.
func (s *Service) NewSetupCode(ctx context.Context) (string, error) {
	if needed, err := s.NeedsSetup(ctx); err != nil || !needed {
		return "", err
	}
	code := NewSecret()
	return code, s.db.Exec(ctx, `
		INSERT INTO setup_links (secret_hash, expires_at) VALUES ($1, now() + interval '7 days')`, HashSecret(code))
}

// CheckSetupCode returns nil if the code can still make the first admin.
func (s *Service) CheckSetupCode(ctx context.Context, code string) error {
	return checkSetupCode(ctx, s.db.Querier, code)
}

func checkSetupCode(ctx context.Context, q db.Querier, code string) error {
	var valid bool
	_, err := q.Find(ctx, &valid, `
		SELECT EXISTS (SELECT FROM setup_links WHERE secret_hash = $1 AND expires_at > now())
		   AND NOT EXISTS (SELECT FROM people)`, HashSecret(code))
	if err == nil && !valid {
		return fault.Forbidden("setup_link_invalid",
			"this set-up link was used, has expired or is incomplete; sign in or, if no admin exists yet, restart the server for a new link")
	}
	return err
}

// SetUp makes the first admin, and returns the secret of a session for them.
func (s *Service) SetUp(ctx context.Context, code string, in NewPerson, from Visit) (session string, err error) {
	if err := s.CheckSetupCode(ctx, code); err != nil {
		return "", err
	}
	a, err := s.newAccount(ctx, in)
	if err != nil {
		return "", err
	}
	a.role, a.vouched = wire.RoleAdmin, true
	err = s.db.Write(ctx, func(q db.Querier) error {
		// Each start prints a link of its own, so two different ones may arrive at once.
		if err := q.Exec(ctx, `LOCK TABLE people IN SHARE ROW EXCLUSIVE MODE`); err != nil {
			return err
		}
		if err := checkSetupCode(ctx, q, code); err != nil {
			return err
		}
		if err := q.Exec(ctx, `DELETE FROM setup_links`); err != nil {
			return err
		}
		session, err = a.join(ctx, q, from, "set-up link")
		return err
	})
	return session, err
}
