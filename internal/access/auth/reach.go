package auth

import (
	"context"
	"slices"
	"sync"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/wire"
)

// reach is what decides an actor's role on each plan. It is read with the credential, so that no check
// needs the database, and is never changed.
type reach struct {
	version string
	// ceiling is the credential's own role, and standing that of the person behind it.
	ceiling, standing wire.Role
	roles             map[string]wire.Role // that person's, on single plans
	private           map[string]struct{}  // every private plan
	// openOnly keeps an agent that was given no plan in particular out of the private ones.
	openOnly bool
	only     []string // a share's plans
}

func (r *reach) roleOn(planID string) wire.Role {
	role, member := r.roles[planID]
	_, private := r.private[planID]
	switch {
	case private && r.openOnly, r.only != nil && !slices.Contains(r.only, planID):
		return ""
	case r.standing == wire.RoleAdmin:
		return r.ceiling
	case !member && !private:
		role = r.standing
	}
	return Lesser(role, r.ceiling)
}

// Outranks reports whether one role is greater than another. No role, "", is the least.
func Outranks(role, other wire.Role) bool {
	return slices.Index(wire.Roles, role) > slices.Index(wire.Roles, other)
}

// Lesser returns the smaller of two roles.
func Lesser(a, b wire.Role) wire.Role {
	if Outranks(a, b) {
		return b
	}
	return a
}

// InScope returns SQL for whether the plan whose id is in column may be seen. The parameter, such as "$1",
// takes the actor's Scope. Every query that spans plans needs it.
func InScope(column, parameter string) string {
	scope := `ANY (` + parameter + `::text[])`
	return `('all' = ` + scope + ` OR ` + column + ` = ` + scope +
		` OR 'open' = ` + scope + ` AND ` + column + ` NOT IN (SELECT id FROM plans WHERE private))`
}

// Scope returns the plans that the actor sees, for InScope.
func (a Actor) Scope() []string {
	switch r := a.reach; {
	case a.PlanID != "" && a.Sees(a.PlanID):
		return []string{a.PlanID}
	case a.PlanID != "", a.Role == "":
		return []string{}
	case r != nil && r.only != nil:
		return r.only
	case r == nil, r.standing == wire.RoleAdmin && !r.openOnly:
		return []string{"all"}
	}
	return append(a.PlansWith(wire.RoleViewer), "open")
}

// PlansWith returns the plans on which the actor has the role by name: as a member, or by being confined to it.
func (a Actor) PlansWith(role wire.Role) []string {
	ids := []string{}
	if a.PlanID != "" {
		ids = append(ids, a.PlanID)
	} else if a.reach != nil {
		for id := range a.reach.roles {
			ids = append(ids, id)
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return Outranks(role, a.RoleOn(id)) })
}

// lostAny reports whether a later reading of the same credential has a smaller role on any plan.
func (a Actor) lostAny(now Actor) bool {
	lost := func(id string) bool { return Outranks(a.RoleOn(id), now.RoleOn(id)) }
	if a.reach == nil || now.reach == nil {
		return false
	}
	for id := range now.reach.private {
		if lost(id) {
			return true
		}
	}
	for _, roles := range []map[string]wire.Role{a.reach.roles, now.reach.roles} {
		for id := range roles {
			if lost(id) {
				return true
			}
		}
	}
	return Outranks(a.Role, now.Role)
}

// privatePlans is the set of private plans as of one version of access. All actors share it.
type privatePlans struct {
	mu      sync.Mutex
	version string
	ids     map[string]struct{}
}

func (p *privatePlans) at(ctx context.Context, database *db.DB, version string) (map[string]struct{}, error) {
	p.mu.Lock()
	ids, current := p.ids, p.version == version
	p.mu.Unlock()
	if current {
		return ids, nil
	}
	// Read after the version, so the set is at least as new as it.
	var list []string
	if err := database.Select(ctx, &list, `SELECT id FROM plans WHERE private`); err != nil {
		return nil, err
	}
	ids = make(map[string]struct{}, len(list))
	for _, id := range list {
		ids[id] = struct{}{}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.version, p.ids = version, ids
	return ids, nil
}
