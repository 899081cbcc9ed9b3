package agents

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// MayInstruct reports whether an actor may set an agent's standing instructions: a server's admin, or the person who
// made its latest token. The agent itself may not, or a card could talk it into orders for every later one.
func (s *Service) MayInstruct(ctx context.Context, by auth.Actor, name string) (bool, error) {
	if by.CanEverywhere(wire.RoleAdmin) == nil {
		return true, nil
	}
	if isMember := by.CanSomewhere(wire.RoleMember) == nil; !isMember || !by.IsPerson() || by.PlanID != "" {
		return false, nil
	}
	maker, hasToken, err := auth.AgentMaker(s.db.With(ctx), name)
	if !hasToken {
		return err == nil && name == by.Name, err
	}
	return maker != "" && maker == by.MakerID, nil
}

func (s *Service) instruct(ctx context.Context, by auth.Actor, name, instructions string) error {
	author := by.MakerID
	if by.CanEverywhere(wire.RoleAdmin) == nil {
		author = ""
	}
	exec := func(query string, args ...any) error { return s.db.Exec(ctx, query, args...) }
	err := exec(`
		INSERT INTO agent_instructions (agent, instructions, author_id) VALUES ($1, $2, $3)
		ON CONFLICT (agent) DO UPDATE SET instructions = $2, author_id = $3`, name, instructions, author)
	if err != nil {
		return err
	}
	return auth.Record(exec, by, auth.Act{Action: "agent.instructed", Subject: name})
}
