package milestones

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// count fills in the tasks of the milestones that are open. A task that is archived counts only if it is done, as in charts.
func count(q db.Reader, milestones []wire.Milestone) error {
	var ids []string
	open := map[string]*wire.Milestone{}
	for i, m := range milestones {
		if m.Open() {
			ids, open[m.ID] = append(ids, m.ID), &milestones[i]
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var rows []struct {
		ID    string `db:"milestone_id"`
		Total int    `db:"total"`
		Done  int    `db:"done"`
	}
	err := q.Select(&rows, `
		SELECT milestone_id, count(*) AS total, count(*) FILTER (WHERE state = 'done') AS done
		FROM tasks WHERE milestone_id = ANY ($1) AND (state = 'done' OR NOT archived) GROUP BY 1`, ids)
	for _, r := range rows {
		open[r.ID].Total, open[r.ID].Done = r.Total, r.Done
	}
	return fault.While("counting the milestones' tasks", err)
}

func counted(q db.Reader, row store.MilestoneRow) (wire.Milestone, error) {
	one := []wire.Milestone{row.Milestone()}
	err := count(q, one)
	return one[0], err
}
