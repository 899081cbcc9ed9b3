package charts

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/wire"
)

// Step is a task entering a state, to the second. Waiting is given as ready, running as active, and archived as backlog.
type Step struct {
	At time.Time
	To wire.State
}

var stateOfStage = [stageCount]wire.State{
	absent: wire.StateBacklog, backlog: wire.StateBacklog, ready: wire.StateReady, active: wire.StateActive,
	review: wire.StateReview, blocked: wire.StateBlocked, done: wire.StateDone,
}

// Prepare brings a plan's stored totals near the end of its log, so that reading them takes little.
func (s *Service) Prepare(ctx context.Context, planID string) error {
	at, err := readPosition(ctx, s.db.Querier, planID)
	if err != nil || at.lag() <= maxLag {
		return err
	}
	return s.catchUp(ctx, at, 0)
}

// ReadSteps returns the steps of some tasks, without those that were undone. Call Prepare first.
func ReadSteps(ctx context.Context, q db.Querier, planID string, taskIDs []string) (map[string][]Step, error) {
	at, err := readPosition(ctx, q, planID)
	if err != nil {
		return nil, err
	}
	steps := make(map[string][]Step, len(taskIDs))
	return steps, eachCurrentCard(ctx, q, at, taskIDs, func(c *card) {
		var list []Step
		for s := range c.steps() {
			if n := len(list); s.undoes && n > 1 && list[n-2].To == stateOfStage[s.to] {
				list = list[:n-1]
			} else {
				list = append(list, Step{At: time.Unix(s.at, 0), To: stateOfStage[s.to]})
			}
		}
		steps[c.TaskID] = list
	})
}

// eachCurrentCard visits some tasks' cards as they are at the head of the log.
func eachCurrentCard(ctx context.Context, q db.Querier, at position, taskIDs []string, visit func(*card)) error {
	changed, err := advance(ctx, q, at, totals{})
	if err != nil {
		return err
	}
	var unchanged []string
	for _, id := range taskIDs {
		if c := changed[id]; c != nil {
			visit(c)
		} else {
			unchanged = append(unchanged, id)
		}
	}
	return eachCard(ctx, q, at.PlanID, unchanged, visit)
}
