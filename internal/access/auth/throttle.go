package auth

import (
	"context"
	"math"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
)

// Failed sign-ins are counted in the database, so that the limits hold across servers and restarts. The
// tight limit is on an email from one address, so that a stranger cannot cheaply lock its owner out.
const (
	attemptWindow   = 15 * time.Minute
	maxPairAttempts = 10
	maxWideAttempts = 100 // on one email from anywhere, or from one address on any email

	maxLinksForEmail    = 3
	maxLinksFromAddress = 20
)

type attemptLimit struct {
	subject []byte
	most    int
}

// attemptLimits counts the guesses at one stored password, so that a new password ends a lockout.
func attemptLimits(email, passwordHash, address string) []attemptLimit {
	target := email + " " + passwordHash
	return []attemptLimit{
		{HashSecret("pair " + address + " " + target), maxPairAttempts},
		{HashSecret("address " + address), maxWideAttempts},
		{HashSecret("email " + target), maxWideAttempts},
	}
}

// countAttempt counts before the password is checked, so that attempts made at once are all counted.
func (s *Service) countAttempt(ctx context.Context, limits []attemptLimit) error {
	return s.count(ctx, "failed attempts", limits)
}

// CountLinkRequest limits the requests for a mailed password link, whether or not the email has an account.
func (s *Service) CountLinkRequest(ctx context.Context, email string, from Visit) error {
	return s.count(ctx, "requests for a link", []attemptLimit{
		{HashSecret("links from " + from.Address), maxLinksFromAddress},
		{HashSecret("links for " + email), maxLinksForEmail},
	})
}

// count adds one to each limit, up to the first that is passed. what names the things that are counted.
func (s *Service) count(ctx context.Context, what string, limits []attemptLimit) error {
	for _, limit := range limits {
		var count struct {
			Attempts int     `db:"attempts"`
			Seconds  float64 `db:"seconds"`
		}
		_, err := s.db.Find(ctx, &count, `
			INSERT INTO sign_in_attempts AS a (subject, attempts, expires_at)
			VALUES ($1, 1, now() + make_interval(secs => $2))
			ON CONFLICT (subject) DO UPDATE SET
				attempts   = CASE WHEN a.expires_at > now() THEN a.attempts + 1 ELSE 1 END,
				expires_at = CASE WHEN a.expires_at > now() THEN a.expires_at ELSE excluded.expires_at END
			RETURNING attempts, extract(epoch FROM expires_at - now()) AS seconds`,
			limit.subject, attemptWindow.Seconds())
		if err != nil {
			return err
		}
		if count.Attempts > limit.most {
			wait := time.Duration(count.Seconds * float64(time.Second))
			return fault.TooFast(wait, "too_many_attempts", "too many %s; try again in %.0f min", what, math.Ceil(wait.Minutes()))
		}
	}
	return nil
}

// forgiveAttempt takes back the count of an attempt that succeeded.
func (s *Service) forgiveAttempt(ctx context.Context, limits []attemptLimit) error {
	for _, limit := range limits {
		if err := s.db.Exec(ctx, `UPDATE sign_in_attempts SET attempts = attempts - 1 WHERE subject = $1`, limit.subject); err != nil {
			return err
		}
	}
	return nil
}
