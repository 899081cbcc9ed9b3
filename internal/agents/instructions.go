package agents

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// MayInstruct reports whether an actor may set an agent's standing instructions: a server's admin, or the person who
// made its latest token. The agent itself may not, or a card could talk it into orders for every later one.
func (s *Service) MayInstruct(ctx context.Context, by auth.Actor, name string) (bool, error) {
	if by.CanEverywhere(wire.RoleAdmin) == nil {
		return true, nil
	}
	if !by.IsPerson() || by.PlanID != "" || by.CanSomewhere(wire.RoleMember) != nil {
		return false, nil
	}
	var owner string
	_, err := s.db.Find(ctx, &owner, `SELECT coalesce(maker_id, '') FROM tokens WHERE name = $1 AND role <> 'viewer' ORDER BY created_at DESC LIMIT 1`, name)
	return name == by.Name || owner != "" && owner == by.MakerID, fault.While("finding the agent's owner", err)
}
