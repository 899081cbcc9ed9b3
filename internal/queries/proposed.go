package queries

import (
	"context"

	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Proposed returns the task that each card of a source would revise, or the zero task, without descriptions or metadata.
// The caller has checked that its actor sees the plan.
func (s *Service) Proposed(ctx context.Context, planID, source string, cards []proposal.Card) ([]wire.Task, error) {
	earlier, err := store.ProposedBy(s.db.With(ctx), planID, source, store.BriefFields)
	tasks := make([]wire.Task, len(cards))
	for i, match := range store.MatchProposed(earlier, cards) {
		if match >= 0 {
			tasks[i] = earlier[match].Task()
		}
	}
	return tasks, err
}
