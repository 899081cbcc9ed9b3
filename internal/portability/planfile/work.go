package planfile

import (
	"encoding/json"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// FillInWork gives tasks the work that their runs have reported, if the file does not say. Its runs have been checked.
func (r Records) FillInWork(tasks []*wire.Task) {
	lacking := map[string]*wire.Task{}
	for _, task := range tasks {
		if task.Work == nil {
			lacking[task.ID] = task
		}
	}
	for _, stored := range r.Runs {
		task := lacking[stored.TaskID]
		if task == nil || stored.Attempt < task.FreshFrom {
			continue
		}
		run := wire.Run{Kind: stored.Kind, Attempt: stored.Attempt, Branch: stored.Branch, Commit: stored.Commit, Metadata: json.RawMessage(stored.Metadata)}
		_ = json.Unmarshal([]byte(stored.Check), &run.Check) // Check has decoded it once
		if work := board.WorkOf(run, task.Check); work != nil && (task.Work == nil || work.Attempt > task.Work.Attempt) {
			task.Work = work
			if task.Landing != nil {
				work.Accepted = task.Landing.Commit
			}
		}
	}
}
