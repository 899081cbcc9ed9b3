package agents

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// Describe changes what is given of an agent's capabilities, capacity and slots, and registers it if it is new.
// Unlike Register, it keeps whatever else is known.
func (s *Service) Describe(ctx context.Context, by auth.Actor, name string, in wire.AgentPatch) (wire.AgentInfo, error) {
	name, err := EntryFor(by, name)
	if err != nil {
		return wire.AgentInfo{}, err
	}
	known, err := s.get(ctx, by, name)
	if err != nil {
		return known, err
	}
	whole := wire.Registration{
		Capabilities: known.Capabilities, Capacity: in.Capacity, Slots: in.Slots,
		Repos: known.Repos, Runner: known.Runner, Lands: known.Lands, LandsOnly: known.LandsOnly,
		Machine: known.Machine, Sandboxed: known.Sandboxed,
	}
	if in.Capabilities.Given {
		whole.Capabilities = in.Capabilities.Value
	}
	if known.Name != "" && !in.Capacity.Given {
		whole.Capacity = wire.Set(known.Capacity)
	}
	if known.Name != "" && !in.Slots.Given {
		whole.Slots = wire.Set(known.Slots)
	}
	return s.register(ctx, by, name, whole, false)
}

// Entry returns what Describe would change: the registry's entry of that name, or the zero value.
func (s *Service) Entry(ctx context.Context, by auth.Actor, name string) (wire.AgentInfo, error) {
	name, err := EntryFor(by, name)
	if err != nil {
		return wire.AgentInfo{}, err
	}
	return s.get(ctx, by, name)
}
