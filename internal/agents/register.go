package agents

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// Register describes an agent, and ends its pause. Its instructions stay.
func (s *Service) Register(ctx context.Context, by auth.Actor, name string, in wire.Registration) (agent wire.AgentInfo, err error) {
	if name, err = EntryFor(by, name); err != nil {
		return agent, err
	}
	if agent, err = cleanStated(in); err != nil {
		return agent, err
	}
	err = s.db.Exec(ctx, `
		INSERT INTO agents AS a (name, capabilities, capacity, slots, last_seen_at, repos, runner, lands, lands_only, answers, machine, sandboxed, models)
		VALUES ($1, $2, $3, $4, CASE WHEN $5 THEN now() END, $6, $7, $8, $11, $12, $13, $14, $10)
		ON CONFLICT (name) DO UPDATE
		SET capabilities = $2, capacity = CASE WHEN $9 THEN a.capacity ELSE $3 END, slots = $4, last_seen_at = coalesce(excluded.last_seen_at, a.last_seen_at),
		    repos = $6, runner = $7, lands = $8, lands_only = $11, answers = $12, paused_until = NULL,
		    signed_off = a.signed_off AND NOT $5, machine = $13, sandboxed = $14, models = $10`,
		name, agent.Capabilities, agent.Capacity, agent.Slots, name == by.Name, agent.Repos, in.Runner, in.Lands || in.LandsOnly,
		in.Runner && !in.Capacity.Given, agent.Models, in.LandsOnly, in.Answers, agent.Machine, in.Sandboxed)
	if err != nil {
		return agent, err
	}
	return s.get(ctx, by, name)
}

// cleanStated checks what is said of an agent, and fills in the defaults.
func cleanStated(in wire.Registration) (agent wire.AgentInfo, err error) {
	if agent.Capabilities, err = input.CleanNames("capabilities", in.Capabilities); err != nil {
		return agent, err
	}
	if agent.Capacity, err = input.Within[float64]("capacity", 0, board.MaxMagnitude)(in.Capacity.Or(10)); err != nil {
		return agent, err
	}
	if agent.Slots, err = input.Within("slots", 1, board.MaxMagnitude)(in.Slots.Or(1)); err != nil {
		return agent, err
	}
	if agent.Repos, err = board.CleanRepos(in.Repos); err != nil {
		return agent, err
	}
	if agent.Models, err = board.CleanModels(in.Models); err != nil {
		return agent, err
	}
	agent.Machine, err = input.CleanOptionalName("machine", in.Machine)
	return agent, err
}
