package auth

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
)

// ShareWorks is SQL for whether the row s of shares has yet to expire.
const ShareWorks = `coalesce(s.expires_at > now(), true)`

// NewShareSecret returns the secret of a share, which Token does not know.
func NewShareSecret() string { return "pbs_" + strings.ToLower(rand.Text()) }

// Share returns a viewer of a share's plans, which lasts while its maker sees them all. It could read those
// plans whole, so only package shares, which narrows what is shown, may act with it.
func (s *Service) Share(ctx context.Context, secret string) (Actor, error) {
	const refusal = "this share has expired or was revoked; ask for a new link"
	hash := HashSecret(secret)
	return s.recent.get(append([]byte("share "), hash...), func() (Actor, error) {
		actor, err := s.lookUp(ctx, refusal, `
			SELECT s.id, s.id AS credential_id, 'agent' AS kind, 'viewer' AS role, s.expires_at, s.plan_ids AS only, `+standingFields+`
			FROM shares s LEFT JOIN people m ON m.id = s.maker_id
			WHERE s.secret_hash = $1 AND `+ShareWorks+` AND m.active IS NOT false`, hash)
		if err == nil && slices.ContainsFunc(actor.reach.only, func(id string) bool { return !actor.Sees(id) }) {
			return Actor{}, fault.Unauthenticated("unauthenticated", refusal)
		}
		return actor.shown(secret, (*Service).Share), err
	})
}
