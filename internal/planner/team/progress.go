package team

import (
	"context"
	"math"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Progress returns how far a plan has got, in all and for each agent.
func (s *Service) Progress(ctx context.Context, by auth.Actor, planID string) (wire.Progress, error) {
	p := wire.Progress{ByState: map[wire.State]int{}, ByAgent: map[string]wire.Tally{}}
	var groups []struct {
		Agent  string     `db:"agent"`
		State  wire.State `db:"state"`
		Tasks  int        `db:"tasks"`
		Effort float64    `db:"effort"`
	}
	err := s.view(ctx, by, planID, func(r db.Reader, _ journal.Plan) error {
		if _, err := r.Find(&p.Messages, `SELECT count(*) FROM events WHERE plan_id = $1 AND `+isMessage, planID); err != nil {
			return err
		}
		return r.Select(&groups, `
			SELECT coalesce(nullif(assignee, ''),
			                (SELECT agent FROM runs WHERE task_id = t.id AND kind = 'work' AND t.state IN ('running', 'review', 'done')
			                 ORDER BY ordinal DESC LIMIT 1), '') AS agent,
			       state, count(*) AS tasks, sum(effort) AS effort
			FROM tasks t WHERE plan_id = $1 AND NOT archived
			GROUP BY 1, 2`, planID)
	})
	for _, state := range wire.States {
		p.ByState[state] = 0
	}
	for _, group := range groups {
		add := func(t wire.Tally) wire.Tally {
			if t.Total, t.Effort = t.Total+group.Tasks, rounded(t.Effort+group.Effort, 6); group.State == wire.StateDone {
				t.Done, t.EffortDone = t.Done+group.Tasks, rounded(t.EffortDone+group.Effort, 6)
			}
			t.Percent = rounded(100*float64(t.Done)/float64(t.Total), 2)
			return t
		}
		p.ByState[group.State] += group.Tasks
		if p.Tally = add(p.Tally); group.Agent != "" {
			p.ByAgent[group.Agent] = add(p.ByAgent[group.Agent])
		}
	}
	return p, err
}

func rounded(n float64, places int) float64 {
	return math.Round(n*math.Pow10(places)) / math.Pow10(places)
}
