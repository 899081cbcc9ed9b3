package auth

import (
	"context"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/wire"
)

// TokenWorks is SQL for whether the row t of tokens has been neither revoked nor outlived.
const TokenWorks = `(t.revoked_at IS NULL AND coalesce(t.expires_at > now(), true))`

// WhyStopped returns SQL for why a token or a share does not work now, which is empty if it does. maker and plans are expressions for
// the id of the person behind it, and for an array of its plans.
func WhyStopped(maker, plans string) string {
	return `coalesce((
		SELECT CASE WHEN NOT p.active THEN p.name || ', who made it, is deactivated'
		            WHEN EXISTS (SELECT FROM unnest(` + plans + `) AS its (plan) WHERE ` + RoleOfPerson("its.plan") + ` IS NULL)
		            THEN p.name || ', who made it, has lost access to its plan' END
		FROM people p WHERE p.id = ` + maker + `), '')`
}

// useIsUnnoted keeps a busy token to one write a minute.
const useIsUnnoted = `(last_used_at IS NULL OR last_used_at < now() - interval '1 minute')`

// standingFields are those of the row m of people. With nobody behind it, a credential is bounded by itself alone.
const standingFields = `coalesce(m.id, '') AS maker_id, coalesce(m.role, 'admin') AS standing,
	(SELECT coalesce(json_object_agg(plan_id, role), '{}') FROM members WHERE person_id = m.id) AS roles,
	(SELECT version FROM access_version) AS version`

const (
	selectToken = `
		SELECT coalesce(p.id, t.id) AS id, coalesce(p.name, t.name) AS name, t.kind, t.role, t.expires_at,
		       coalesce(t.plan_id, '') AS plan_id, coalesce(t.person_id, '') AS person_id, t.id AS credential_id,
		       ` + useIsUnnoted + ` AS unnoted, ` + standingFields + `
		FROM tokens t
		LEFT JOIN people p ON p.id = t.person_id AND t.kind = 'person'
		LEFT JOIN people m ON m.id = t.maker_id
		WHERE ` + TokenWorks + ` AND m.active IS NOT false`
	selectSession = `
		SELECT m.id, m.name, 'person' AS kind, 'admin' AS role, m.id AS person_id, s.id AS credential_id, ` + standingFields + `
		FROM sessions s
		JOIN people m ON m.id = s.person_id
		WHERE s.expires_at > now() AND m.active`
)

// credential is a stored credential, whose Role is still its own.
type credential struct {
	Actor
	Standing wire.Role                     `db:"standing"`
	Roles    db.JSON[map[string]wire.Role] `db:"roles"`
	Version  string                        `db:"version"`
	Only     pq.StringArray                `db:"only"`
	Unnoted  bool                          `db:"unnoted"`
}

// lookUp returns the actor of the credential that a query finds, bounded by the person behind it.
func (s *Service) lookUp(ctx context.Context, refusal, query string, args ...any) (Actor, error) {
	var c credential
	found, err := s.db.Find(ctx, &c, query, args...)
	if err != nil {
		return Actor{}, err
	}
	if !found {
		return Actor{}, fault.Unauthenticated("unauthenticated", "%s", refusal)
	}
	if c.Unnoted {
		// The request must not wait for a lock, or fail, over this. The next look-up tries again.
		_ = s.db.Exec(ctx, `
			UPDATE tokens SET last_used_at = now()
			WHERE id = (SELECT id FROM tokens WHERE id = $1 AND `+useIsUnnoted+` FOR NO KEY UPDATE SKIP LOCKED)`, c.CredentialID)
	}
	actor := c.Actor
	actor.reach = &reach{
		version: c.Version, ceiling: c.Role, standing: c.Standing, roles: c.Roles.V, only: c.Only,
		openOnly: c.ID != c.PersonID && c.PlanID == "" && c.Only == nil && c.Role != wire.RoleAdmin,
	}
	if actor.reach.private, err = s.private.at(ctx, s.db, c.Version); err != nil {
		return Actor{}, err
	}
	if actor.Role = Lesser(c.Role, c.Standing); actor.PlanID != "" {
		actor.Role = actor.RoleOn(actor.PlanID)
	}
	if actor.Role == "" {
		return Actor{}, fault.Unauthenticated("unauthenticated", "the person who made this token no longer has access to its plan; ask an admin of the plan for a new one")
	}
	return actor, nil
}

// storedToken looks a token up, and notes that it was used. Every door comes this way.
func (s *Service) storedToken(ctx context.Context, secret string) (Actor, error) {
	actor, err := s.lookUp(ctx, "the token is unknown, has expired or was revoked; an admin can make a new one on the Tokens page",
		selectToken+` AND t.secret_hash = $1`, HashSecret(secret))
	return actor.shown(secret, (*Service).Token), err
}

// runToken returns the actor of a run's own token, which lasts no longer than its claimer's access.
func (s *Service) runToken(ctx context.Context, secret string) (Actor, error) {
	var run struct {
		Actor
		ClaimerID string `db:"claimer_id"`
		Version   string `db:"version"`
	}
	found, err := s.db.Find(ctx, &run, `
		SELECT id, agent AS name, 'agent' AS kind, 'viewer' AS role, plan_id, id AS credential_id, claimer_id,
		       id AS run_id, task_id, outcome IS NOT NULL AS run_ended, kind IN ('review', 'answer', 'whole') AS reviewing,
		       (SELECT version FROM access_version) AS version
		FROM runs WHERE secret_hash = $1`, HashSecret(secret))
	if err != nil {
		return Actor{}, err
	}
	if !found {
		return Actor{}, fault.Unauthenticated("unauthenticated", "the run's token is unknown")
	}
	if !run.RunEnded && ident.Valid(run.ClaimerID) { // any other claimer has no row
		if err := s.checkClaimer(ctx, run.ClaimerID, run.PlanID, run.Version); err != nil {
			return Actor{}, err
		}
	}
	run.reach = &reach{version: run.Version, ceiling: wire.RoleViewer, standing: wire.RoleAdmin}
	return run.shown(secret, (*Service).Token), nil
}

func (s *Service) checkClaimer(ctx context.Context, id, planID, version string) error {
	const refusal = "whoever claimed this run has lost access to its plan; stop working on its task"
	claimer, err := s.recent.get([]byte(id+version), func() (Actor, error) {
		claimer, err := s.lookUp(ctx, refusal, selectToken+` AND t.id = $1`, id)
		if fault.Is(err, fault.KindUnauthenticated) {
			return s.lookUp(ctx, refusal, selectSession+` AND s.id = $1`, id)
		}
		return claimer, err
	})
	if err == nil && claimer.Can(wire.RoleMember, planID) != nil {
		return fault.Unauthenticated("unauthenticated", refusal)
	}
	return err
}
