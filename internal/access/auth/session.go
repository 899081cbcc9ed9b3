package auth

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
)

const (
	// SessionLife is how long a person stays signed in.
	SessionLife = 30 * 24 * time.Hour
	// MaxSessions is for each person. One more ends their oldest.
	MaxSessions = 100
)

// Visit is where someone signs in from.
type Visit struct{ Address, Browser string }

// as returns who the audit log should name.
func (v Visit) as(personID, name string) Actor {
	return Actor{ID: personID, Name: name, Address: v.Address}
}

// Session returns the actor that a session's secret stands for.
func (s *Service) Session(ctx context.Context, secret string) (Actor, error) {
	actor, err := s.lookUp(ctx, "your session has ended; sign in again", selectSession+` AND s.secret_hash = $1`, HashSecret(secret))
	return actor.shown(secret, (*Service).Session), err
}

// Person returns someone as they would stand if they were signed in, for work that is done on their behalf.
func (s *Service) Person(ctx context.Context, id string) (Actor, error) {
	return s.lookUp(ctx, "the person is deactivated", `
		SELECT m.id, m.name, 'person' AS kind, 'admin' AS role, m.id AS person_id, `+standingFields+` FROM people m WHERE m.id = $1 AND m.active`, id)
}

// SignIn checks a password, and returns a new session's secret.
func (s *Service) SignIn(ctx context.Context, email, password string, from Visit) (session string, err error) {
	person, err := s.checkSignIn(ctx, FoldEmail(email), password, from)
	if err != nil {
		return "", err
	}
	err = s.db.Write(ctx, func(q db.Querier) error {
		session, err = openSession(ctx, q, person, from, "password")
		return err
	})
	return session, err
}

func (s *Service) checkSignIn(ctx context.Context, email, password string, from Visit) (Actor, error) {
	if err := input.CheckStorable("email", email); err != nil {
		return Actor{}, err
	}
	var person struct {
		ID     string `db:"id"`
		Name   string `db:"name"`
		Hash   string `db:"password_hash"`
		Active bool   `db:"active"`
	}
	known, err := s.db.Find(ctx, &person, `SELECT id, name, password_hash, active FROM people WHERE email = $1`, email)
	if err != nil {
		return Actor{}, err
	}
	limits := attemptLimits(email, person.Hash, from.Address)
	if err := s.countAttempt(ctx, limits); err != nil {
		return Actor{}, err
	}
	ok, err := s.passwordMatches(ctx, person.Hash, password)
	wrong := fault.Unauthenticated("wrong_password", "that email and password do not match; check both")
	switch {
	case err != nil:
		return Actor{}, err
	case !known: // what was typed stays out of the log, since it may be a password
		return Actor{}, s.refuseSignIn(ctx, from, "", "unknown email", wrong)
	case !ok:
		return Actor{}, s.refuseSignIn(ctx, from, email, "wrong password", wrong)
	case !person.Active:
		return Actor{}, s.refuseSignIn(ctx, from, email, "deactivated", errDeactivated())
	}
	return from.as(person.ID, person.Name), s.forgiveAttempt(ctx, limits)
}

func errDeactivated() error {
	return fault.Forbidden("deactivated", "this account was deactivated; an admin can bring it back")
}

// refuseSignIn records a failure, and returns the refusal.
func (s *Service) refuseSignIn(ctx context.Context, from Visit, email, why string, refusal error) error {
	if err := Record(s.db.With(ctx).Exec, from.as("", ""), Act{Action: "sign_in.failed", Subject: email, Detail: why}); err != nil {
		return err
	}
	return refusal
}

func openSession(ctx context.Context, q db.Querier, person Actor, from Visit, how string) (string, error) {
	secret := NewSecret()
	err := q.Exec(ctx, `
		WITH seen AS (UPDATE people SET last_sign_in_at = now() WHERE id = $3),
		     oldest AS (DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE person_id = $3 ORDER BY created_at DESC OFFSET $7))
		INSERT INTO sessions (id, secret_hash, person_id, expires_at, address, browser)
		VALUES ($1, $2, $3, now() + make_interval(secs => $4), $5, $6)`,
		ident.New(), HashSecret(secret), person.ID, SessionLife.Seconds(), from.Address,
		fmt.Sprintf("%.300s", input.Storable(from.Browser)), MaxSessions-1)
	if err != nil {
		return "", err
	}
	return secret, Record(q.With(ctx).Exec, person, Act{Action: "sign_in.succeeded", Detail: "by " + how})
}

// SignOut ends the actor's session, and its open sockets.
func (s *Service) SignOut(ctx context.Context, by Actor) error {
	if err := s.EndSession(ctx, by, by.CredentialID); !fault.Is(err, fault.KindNotFound) && !fault.Is(err, fault.KindForbidden) {
		return err
	}
	return nil // a token has no session
}

// EndSession ends one of the actor's sessions, and its open sockets.
func (s *Service) EndSession(ctx context.Context, by Actor, id string) error {
	if err := by.OwnsAccount(); err != nil {
		return err
	}
	defer s.Changed(ctx)
	return s.db.Write(ctx, func(q db.Querier) error {
		var address string
		found, err := q.Find(ctx, &address, `DELETE FROM sessions WHERE id = $1 AND person_id = $2 RETURNING address`, input.Storable(id), by.ID)
		if err != nil {
			return err
		}
		if !found {
			return fault.NotFound("session")
		}
		return Record(q.With(ctx).Exec, by, Act{Action: "session.ended", Detail: "signed in from " + address})
	})
}

// FoldEmail returns an address as it is compared.
func FoldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }
