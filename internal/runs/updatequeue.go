package runs

import (
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

const maxBehindAtOnce = 200

// behindIn returns the tasks of some repositories that wait for an update. Those that are approved come first.
func behindIn(q db.Reader, planID string, repos []string) ([]wire.Task, error) {
	return store.Select(q, store.BriefFields, `
		t.plan_id = $1 AND t.state = 'review' AND NOT t.archived AND t.stack ->> 'status' = 'behind'
		AND t.run ->> 'id' IS NULL AND substr(t.workspace, 6) = ANY ($2)
		ORDER BY t.landing ->> 'commit' IS NULL, t.priority DESC, t.number LIMIT $3`, planID, store.OrEmpty(repos), maxBehindAtOnce)
}

func chooseUpdate(tx *journal.Tx, situation board.Situation, worker board.Worker, id string) (wire.Task, error) {
	if id != "" {
		return named(tx, id, worker, situation.StopsUpdate)
	}
	queue, err := behindIn(tx, tx.Plan.ID, worker.Repos)
	if err != nil {
		return wire.Task{}, err
	}
	first := slices.IndexFunc(queue, func(task wire.Task) bool { return situation.StopsUpdate(task, worker) == nil })
	if first < 0 {
		return wire.Task{}, errNothing
	}
	return tasks.Load(tx, queue[first].ID)
}

// readToUpdate reads the tasks that wait for an update in some repositories.
func (s *supply) readToUpdate(q db.Reader, repos []string) (err error) {
	if len(repos) == 0 {
		return nil
	}
	s.toUpdate, err = behindIn(q, s.plan.ID, repos)
	for _, task := range s.toUpdate {
		s.lookAgainAt(&task.Stack.RetryAt)
	}
	return err
}
