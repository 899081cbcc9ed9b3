// Package auth says who is calling and what they may do: people, their sessions, tokens and roles.
package auth

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/wire"
)

const (
	minAdminTokenChars = 24
	// configuredAdminID stands in the log for the admin token from the settings, which has no row.
	configuredAdminID = "000000000000"
)

// Service authenticates callers.
type Service struct {
	db        *db.DB
	adminHash []byte
	hashing   chan struct{}
	watchers  watchers
	recent    recent
	private   privatePlans
}

// New returns a Service. adminToken, if not empty, has admin rights on this server without being stored.
func New(database *db.DB, adminToken string) *Service {
	s := &Service{db: database, hashing: make(chan struct{}, maxHashesAtOnce)}
	s.watchers.open, s.watchers.wake = map[*watcher]struct{}{}, make(chan struct{}, 1)
	if adminToken != "" {
		s.adminHash = HashSecret(adminToken)
	}
	return s
}

// CheckAdminToken refuses a configured admin token that is easy to guess or cannot be sent in a header.
func CheckAdminToken(token string) error {
	if len(token) < minAdminTokenChars || strings.ContainsFunc(token, unicode.IsSpace) {
		return fmt.Errorf("must have %d characters or more, and no spaces", minAdminTokenChars)
	}
	return nil
}

// NewSecret returns a random secret. Its prefix lets people and secret scanners recognise it.
func NewSecret() string {
	return "pb_" + strings.ToLower(rand.Text())
}

const runPrefix = "pbr_"

// NewRunSecret returns the secret of a run's own token.
func NewRunSecret() string { return runPrefix + strings.ToLower(rand.Text()) }

// HashSecret returns what is stored in place of a secret. Secrets are random, so a fast hash will do.
func HashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

func derive(secret, purpose string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// Token returns the actor that a bearer token stands for.
func (s *Service) Token(ctx context.Context, secret string) (Actor, error) {
	hash := HashSecret(secret)
	if subtle.ConstantTimeCompare(hash, s.adminHash) == 1 {
		return Actor{
			ID: configuredAdminID, Name: naming.Admin, Kind: wire.Agent, Role: wire.RoleAdmin,
			CredentialID: hex.EncodeToString(derive(secret, "credential id")), secret: secret,
		}, nil
	}
	if strings.HasPrefix(secret, runPrefix) {
		return s.runToken(ctx, secret)
	}
	return s.recent.get(hash, func() (Actor, error) { return s.storedToken(ctx, secret) })
}

// Sweep deletes the sessions, shares, links, counts of sign-in attempts and audit entries that have expired.
func (s *Service) Sweep(ctx context.Context) error {
	for _, table := range []string{"sessions", "setup_links", "shares", "invitations", "password_links", "account_mails", "sign_in_attempts", "handshakes"} {
		err := s.db.Exec(ctx, `
			DELETE FROM `+table+`
			WHERE ctid = ANY (ARRAY(SELECT ctid FROM `+table+` WHERE expires_at < now() FOR UPDATE SKIP LOCKED))`)
		if err != nil {
			return err
		}
	}
	// A change of name stays, since NamesToday finds the old name in it.
	return s.db.Exec(ctx, `DELETE FROM audit WHERE at < now() - make_interval(secs => $1) AND action <> 'person.renamed'`, auditLife.Seconds())
}
