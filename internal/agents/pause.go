package agents

import (
	"context"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxPauseS   = 24 * 3600
	pauseFields = `pause_reason, CASE WHEN paused_until > now() THEN paused_until END AS paused_until`
)

func (r row) pause() *wire.AgentPause {
	if r.PausedUntil == nil {
		return nil
	}
	return &wire.AgentPause{Reason: r.PauseReason, Until: r.PausedUntil.UTC()}
}

// Pause records why an agent is taking no work for a while.
func (s *Service) Pause(ctx context.Context, by auth.Actor, name string, in wire.NewAgentPause) (agent wire.AgentInfo, err error) {
	if name, err = EntryFor(by, name); err != nil {
		return agent, err
	}
	if _, err := board.CleanReason(in.Reason); err != nil {
		return agent, err
	}
	if _, err := input.Within("for_s", 1, maxPauseS)(in.ForS); err != nil {
		return agent, err
	}
	err = s.db.Exec(ctx, `
		INSERT INTO agents (name, pause_reason, paused_until) VALUES ($1, $2, now() + make_interval(secs => $3::integer))
		ON CONFLICT (name) DO UPDATE SET pause_reason = $2, paused_until = excluded.paused_until`,
		name, say.Cut(strings.Join(strings.Fields(in.Reason), " "), board.MaxNoteChars), in.ForS)
	if err != nil {
		return agent, err
	}
	return s.get(ctx, by, name)
}

// Paused lists the agents that are paused now.
func (s *Service) Paused(ctx context.Context, by auth.Actor) ([]wire.AgentInfo, error) {
	var rows []row
	err := s.db.Select(ctx, &rows, selectAgents+` WHERE a.paused_until > now() ORDER BY name LIMIT $2`, by.Scope(), pager.DefaultItems)
	return pager.ListOf(rows, false, row.agent, func(r row) string { return r.Name }).Items, err
}
