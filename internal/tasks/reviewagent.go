package tasks

import (
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
)

// FollowReviewAgent is for a plan whose review agent has changed. The tasks that waited for the old one wait for the
// new one, or for a person, and its open reviews end.
func FollowReviewAgent(tx *journal.Tx) error {
	waiting, err := store.Select(tx, store.BriefFields, `t.plan_id = $1 AND `+store.ReviewUnfinished+` ORDER BY t.number`, tx.Plan.ID)
	if err != nil {
		return err
	}
	_, err = applyToAll(tx, waiting, Ends{}, board.FollowReviewAgent{})
	return err
}
