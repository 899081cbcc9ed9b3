package agents

import (
	"cmp"
	"context"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// Describe changes what is given of an agent, and registers it if it is new. Unlike Register, it keeps whatever else is known.
func (s *Service) Describe(ctx context.Context, by auth.Actor, name string, in wire.AgentPatch) (none wire.AgentInfo, err error) {
	if name, err = s.entryToDescribe(ctx, by, name, in); err != nil {
		return none, err
	}
	stated, err := cleanStated(wire.Registration{Capabilities: in.Capabilities.Value, Capacity: in.Capacity, Slots: in.Slots})
	instructions, errInstructions := board.CleanInstructions(in.Instructions.Value)
	if err := cmp.Or(err, errInstructions); err != nil {
		return none, err
	}
	err = s.db.Exec(ctx, `
		INSERT INTO agents AS a (name, capabilities, capacity, slots, last_seen_at) VALUES ($1, $2, $3, $4, CASE WHEN $8 THEN now() END)
		ON CONFLICT (name) DO UPDATE
		SET capabilities = CASE WHEN $5 THEN $2 ELSE a.capabilities END, capacity = CASE WHEN $6 THEN $3 ELSE a.capacity END,
		    slots = CASE WHEN $7 THEN $4 ELSE a.slots END,
		    last_seen_at = coalesce(excluded.last_seen_at, a.last_seen_at), signed_off = a.signed_off AND NOT $8`,
		name, pq.StringArray(stated.Capabilities), stated.Capacity, stated.Slots, in.Capabilities.Given, in.Capacity.Given, in.Slots.Given, name == by.Name)
	if err == nil && in.Instructions.Given {
		err = s.instruct(ctx, by, name, instructions)
	}
	if err != nil {
		return none, fault.While("describing the agent", err)
	}
	return s.get(ctx, by, name)
}

// entryToDescribe is EntryFor, but that instructions are their owner's to set and not the agent's.
func (s *Service) entryToDescribe(ctx context.Context, by auth.Actor, name string, in wire.AgentPatch) (string, error) {
	if !in.Instructions.Given {
		return EntryFor(by, name)
	}
	name, err := input.CleanName("name", name)
	if err != nil {
		return "", err
	}
	if may, err := s.MayInstruct(ctx, by, name); !may {
		return "", cmp.Or[error](err, fault.Forbidden("forbidden", "only the person who made this agent's token, or a server's admin, may set these; ask one").On("instructions"))
	}
	if in.Capabilities.Given || in.Capacity.Given || in.Slots.Given {
		return EntryFor(by, name)
	}
	return name, nil
}

// Entry returns what Describe would change: the registry's entry of that name, or the zero value.
func (s *Service) Entry(ctx context.Context, by auth.Actor, name string) (wire.AgentInfo, error) {
	name, err := EntryFor(by, name)
	if err != nil {
		return wire.AgentInfo{}, err
	}
	return s.get(ctx, by, name)
}
