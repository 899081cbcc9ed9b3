// Package push sends web push to the browsers and phones that people have added.
package push

import (
	"context"
	"net/http"
	"strings"

	webpush "github.com/SherClockHolmes/webpush-go"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/secret"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/integrations/webhooks"
)

const (
	keyPurpose = "web push"
	// homePage is the contact that push services get, unless the server has a public address of its own.
	homePage = "https://github.com/planboard-dev/planboard"
)

// Service keeps devices, and sends to them.
type Service struct {
	db      *db.DB
	key     secret.Key
	guard   webhooks.Guard
	http    *http.Client
	contact string
}

// New returns a Service. A browser chooses its push address, so that passes the same guard as a webhook's.
func New(database *db.DB, key secret.Key, guard webhooks.Guard, baseURL string) *Service {
	s := &Service{db: database, key: key, guard: guard, http: guard.Client(), contact: homePage}
	if strings.HasPrefix(baseURL, "https://") {
		s.contact = baseURL
	}
	return s
}

// identity is the pair of keys by which push services know the server. private is empty if there is none, or it does not open.
type identity struct{ public, private string }

func (s *Service) readIdentity(ctx context.Context) (identity, error) {
	var row struct {
		Public string `db:"public_key"`
		Sealed []byte `db:"sealed"`
	}
	_, err := s.db.Find(ctx, &row, `SELECT public_key, sealed FROM push_keys`)
	private, _ := s.key.Open(row.Sealed, keyPurpose)
	return identity{row.Public, private}, fault.While("reading the key for web push", err)
}

// publicKey makes the server's identity if it has none that opens. Devices are bound to the old one, so they go with it.
func (s *Service) publicKey(ctx context.Context) (string, error) {
	old, err := s.readIdentity(ctx)
	if err != nil || old.private != "" {
		return old.public, err
	}
	private, public, err := webpush.GenerateVAPIDKeys()
	if err != nil {
		return "", err
	}
	sealed, err := s.key.Seal(private, keyPurpose)
	if err != nil {
		return "", err
	}
	err = s.db.Exec(ctx, `
		WITH made AS (
			INSERT INTO push_keys AS k (public_key, sealed) VALUES ($1, $2)
			ON CONFLICT (only_one) DO UPDATE SET public_key = $1, sealed = $2 WHERE k.public_key = $3 RETURNING true)
		DELETE FROM push_devices WHERE EXISTS (SELECT FROM made)`, public, sealed, old.public)
	if err != nil {
		return "", fault.While("storing the key for web push", err)
	}
	now, err := s.readIdentity(ctx) // another server's may have come first
	return now.public, err
}
