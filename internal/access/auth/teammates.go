package auth

import (
	"context"

	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/wire"
)

// Teammate is someone whom a task could be given to.
type Teammate struct {
	Name string         `db:"name"`
	Kind wire.ActorKind `db:"kind"`
}

// RoleOfPerson returns SQL for the role of the row p of people on the plan whose id is the expression, or on the server
// if that is null. It is null if they have none. It is reach.roleOn for those who are not calling.
func RoleOfPerson(plan string) string {
	return `(CASE WHEN NOT p.active THEN NULL WHEN p.role = 'admin' THEN p.role ELSE coalesce(
		(SELECT role FROM members WHERE plan_id = ` + plan + ` AND person_id = p.id),
		CASE WHEN NOT EXISTS (SELECT FROM plans WHERE id = ` + plan + ` AND private) THEN p.role END) END)`
}

// holders returns SQL for each person, and each working token that writes under a name of its own, with whether
// it writes in the plan whose id is the parameter.
func holders(plan string) string {
	open := `(SELECT NOT private FROM plans WHERE id = ` + plan + `)`
	personWrites := `(coalesce(` + RoleOfPerson(plan) + `, 'viewer') <> 'viewer')`
	return `
		SELECT name, 'person' AS kind, ` + personWrites + ` AS writes FROM people p
		UNION ALL
		SELECT t.name, 'agent', coalesce(t.plan_id = ` + plan + `, t.role = 'admin' OR ` + open + `) AND (p.id IS NULL OR ` + personWrites + `)
		FROM tokens t LEFT JOIN people p ON p.id = t.maker_id
		WHERE ` + namedToken + ` AND ` + TokenWorks
}

// ShutOut returns SQL for whether the name in column has an account or tokens, none of which can write in the plan
// whose id is the parameter. A name with neither is not shut out, since an admin may claim under it.
func ShutOut(column, plan string) string {
	return `(` + column + ` IN (SELECT name FROM (` + holders(plan) + `) h GROUP BY name HAVING NOT bool_or(writes)))`
}

// selectNames lists all who have a name, and whether they can work on the plan $1. The admin token is nobody to
// give a card to.
var selectNames = `
	SELECT name, kind, writes FROM (` + holders("$1") + `) h WHERE (name, kind) <> ('` + naming.Admin + `', 'agent')
	UNION
	SELECT name, 'agent', NOT ` + ShutOut("a.name", "$1") + ` FROM agents a WHERE name <> '` + naming.Admin + `'`

// Teammates lists the people and agents who can work on a plan, by name.
func (s *Service) Teammates(ctx context.Context, by Actor, planID string) ([]Teammate, error) {
	if err := by.Can(wire.RoleViewer, planID); err != nil {
		return nil, err
	}
	var team []Teammate
	err := s.db.Select(ctx, &team, `SELECT name, kind FROM (`+selectNames+`) n WHERE writes ORDER BY name LIMIT $2`, planID, pager.MaxItems)
	return team, err
}
