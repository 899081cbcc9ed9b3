package auth

import (
	"context"

	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Teammate is someone whom a task could be given to.
type Teammate struct {
	Name string         `db:"name"`
	Kind wire.ActorKind `db:"kind"`
}

// holders returns SQL for each person, and each working token above viewer that has a name of its own, with whether
// it writes in the plan whose id is the parameter. It is reach.roleOn for those who are not calling.
func holders(plan string) string {
	open := `(SELECT NOT private FROM plans WHERE id = ` + plan + `)`
	personWrites := `(p.active AND (p.role = 'admin' OR 'viewer' <> coalesce(
		(SELECT role FROM members WHERE plan_id = ` + plan + ` AND person_id = p.id), CASE WHEN ` + open + ` THEN p.role END, 'viewer')))`
	return `
		SELECT name, 'person' AS kind, ` + personWrites + ` AS writes FROM people p
		UNION ALL
		SELECT t.name, 'agent', coalesce(t.plan_id = ` + plan + `, t.role = 'admin' OR ` + open + `) AND (p.id IS NULL OR ` + personWrites + `)
		FROM tokens t LEFT JOIN people p ON p.id = t.maker_id
		WHERE t.role <> 'viewer' AND (t.kind = 'agent' OR t.person_id IS NULL) AND ` + TokenWorks
}

// ShutOut returns SQL for whether the name in column has an account or tokens, none of which can write in the plan
// whose id is the parameter. A name with neither is not shut out, since an admin may claim under it.
func ShutOut(column, plan string) string {
	return `(` + column + ` IN (SELECT name FROM (` + holders(plan) + `) h GROUP BY name HAVING NOT bool_or(writes)))`
}

// Teammates lists the people and agents who can work on a plan, by name.
func (s *Service) Teammates(ctx context.Context, by Actor, planID string) ([]Teammate, error) {
	if err := by.Can(wire.RoleViewer, planID); err != nil {
		return nil, err
	}
	var team []Teammate
	err := s.db.Select(ctx, &team, `
		SELECT name, kind FROM (`+holders("$1")+`) h WHERE writes
		UNION
		SELECT name, 'agent' FROM agents a WHERE NOT `+ShutOut("a.name", "$1")+`
		ORDER BY name
		LIMIT $2`, planID, pager.MaxItems)
	return team, err
}
