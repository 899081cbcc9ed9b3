package auth

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"time"
)

const (
	// handshakeLife counts from a session's last use.
	handshakeLife = 30 * 24 * time.Hour
	// maxHandshakes is for each token, and for anonymous callers together.
	maxHandshakes = 1000
	anonymousID   = "000000000002"
)

// Handshake is what an A2E session showed to get in.
type Handshake struct {
	// Token is "" for a caller that was admitted without one, under Name.
	Token string
	Name  string
	Ended bool
}

// Anonymous returns the member that an A2E session without a token acts as. It sees no private plan.
func (s *Service) Anonymous(ctx context.Context, sessionID, name string) (Actor, error) {
	actor, err := s.lookUp(ctx, "", `SELECT $1::text AS id, 'agent' AS kind, 'member' AS role, 'admin' AS standing, version FROM access_version`, anonymousID)
	actor.Name, actor.CredentialID = name, hex.EncodeToString(derive(sessionID, "credential id"))
	return actor.shown(sessionID, func(s *Service, ctx context.Context, id string) (Actor, error) { return s.Anonymous(ctx, id, name) }), err
}

func handshakeSeal(sessionID string) cipher.AEAD {
	block, _ := aes.NewCipher(derive(sessionID, "handshake")) // the key has 256 bits
	seal, _ := cipher.NewGCMWithRandomNonce(block)            // and the cipher is AES
	return seal
}

// KeepHandshake stores whom a session acts as. Past the limit, that holder's least used session is forgotten.
func (s *Service) KeepHandshake(ctx context.Context, sessionID string, by Actor) (Handshake, error) {
	h, holder := Handshake{Token: by.secret, Name: by.Name}, by.CredentialID
	if by.ID == anonymousID {
		h.Token, holder = "", ""
	}
	return h, s.db.Exec(ctx, `
		WITH forgotten AS (
			DELETE FROM handshakes WHERE secret_hash IN (
				SELECT secret_hash FROM handshakes WHERE holder = $2 AND secret_hash <> $1
				ORDER BY expires_at DESC OFFSET $6)
		)
		INSERT INTO handshakes (secret_hash, holder, name, token, expires_at) VALUES ($1, $2, $3, $4, now() + make_interval(secs => $5))
		ON CONFLICT (secret_hash) DO UPDATE SET holder = $2, name = $3, token = $4, expires_at = excluded.expires_at`,
		HashSecret(sessionID), holder, h.Name, handshakeSeal(sessionID).Seal(nil, nil, []byte(h.Token), nil), handshakeLife.Seconds(), maxHandshakes-1)
}

// Handshake returns what a session showed, or nil if it has shown nothing. It counts as a use.
func (s *Service) Handshake(ctx context.Context, sessionID string) (*Handshake, error) {
	var row struct {
		Name  string `db:"name"`
		Token []byte `db:"token"`
		Ended bool   `db:"ended"`
	}
	found, err := s.db.Find(ctx, &row, `
		UPDATE handshakes SET expires_at = CASE WHEN ended THEN expires_at ELSE now() + make_interval(secs => $2) END
		WHERE secret_hash = $1 AND expires_at > now()
		RETURNING name, token, ended`, HashSecret(sessionID), handshakeLife.Seconds())
	if !found {
		return nil, err
	}
	if row.Ended {
		return &Handshake{Ended: true}, nil
	}
	token, err := handshakeSeal(sessionID).Open(nil, nil, row.Token, nil)
	return &Handshake{Token: string(token), Name: row.Name}, err
}

// EndHandshake ends a session. Its row stays for a while, so that its id is not taken for a new one's.
func (s *Service) EndHandshake(ctx context.Context, sessionID string) error {
	return s.db.Exec(ctx, `
		UPDATE handshakes SET ended = true, token = '', expires_at = now() + interval '5 minutes' WHERE secret_hash = $1`, HashSecret(sessionID))
}
