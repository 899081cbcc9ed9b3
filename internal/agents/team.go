package agents

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/queries/pager"
)

// Team returns the agents that were seen last, as a claim in the plan would see them.
func (s *Service) Team(ctx context.Context, planID string) ([]board.Worker, error) {
	return s.workers(ctx, planID, "true")
}

// Worker is Team for one agent. One that was never seen is offline.
func (s *Service) Worker(ctx context.Context, planID, name string) (board.Worker, error) {
	found, err := s.workers(ctx, planID, "name = $3", name)
	return board.WorkerNamed(found, name), err
}

func (s *Service) workers(ctx context.Context, planID, where string, args ...any) ([]board.Worker, error) {
	var rows []struct {
		row
		ShutOut bool `db:"shut_out"`
	}
	err := s.db.Select(ctx, &rows, `
		SELECT name, capabilities, `+Online+` AS online, repos, runner, lands, lands_only, models, `+pauseFields+`,
		       `+auth.ShutOut("a.name", "$2")+` AS shut_out
		FROM agents a WHERE `+where+` ORDER BY last_seen_at DESC NULLS LAST LIMIT $1`, append([]any{pager.MaxItems, planID}, args...)...)
	team := make([]board.Worker, len(rows))
	for i, r := range rows {
		team[i] = board.Worker{
			Name: r.Name, Capabilities: r.Capabilities, Verifies: r.Runner, Repos: r.Repos, Online: r.Online, Paused: r.pause(),
			Lands: r.Lands, LandsOnly: r.LandsOnly, ShutOut: r.ShutOut, Models: r.Models,
		}
	}
	return team, err
}
