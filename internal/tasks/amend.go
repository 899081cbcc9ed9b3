package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Amend makes the planner's changes to many tasks of the locked plan, with one event for each task. The
// caller has checked the values. If order is not empty, those tasks trade ranks so that each column has
// them in that order. It returns the tasks whose assignee changed.
func Amend(tx *journal.Tx, amendments []wire.Amendment, order []string) (reassigned []wire.Task, err error) {
	ids := slices.Clone(order)
	for _, a := range amendments {
		ids = append(ids, a.TaskID)
	}
	before, err := store.Select(tx, store.BriefFields, `t.id = ANY ($1) ORDER BY t.number`, ids)
	if err != nil {
		return nil, err
	}
	before = slices.DeleteFunc(before, func(task wire.Task) bool { return task.PlanID != tx.Plan.ID })
	after := make(map[string]*wire.Task, len(before))
	for _, task := range before {
		after[task.ID] = &task
	}
	for _, a := range amendments {
		if after[a.TaskID] == nil {
			return nil, board.UnknownTask("task_id", a.TaskID)
		}
		amend(after[a.TaskID], a)
	}
	tradeRanks(after, order)

	all := batch{tx: tx}
	for _, was := range before {
		c := &change{tx: tx, before: was, task: *after[was.ID]}
		if set := all.add(c); set["assignee"] != nil {
			reassigned = append(reassigned, c.task)
		}
	}
	for chunk := range slices.Chunk(all.changed, board.MaxBatch) {
		if err := storeAmended(tx, chunk); err != nil {
			return nil, err
		}
	}
	return reassigned, addDeps(tx, amendments)
}

func amend(task *wire.Task, a wire.Amendment) {
	if a.Assignee != nil {
		task.Assignee = *a.Assignee
	}
	if a.Priority != nil {
		task.Priority = *a.Priority
	}
	if a.Due != nil {
		task.Due = a.Due
	}
}

func tradeRanks(tasks map[string]*wire.Task, order []string) {
	ranks := map[string][]string{}
	for _, id := range order {
		ranks[tasks[id].ColumnID] = append(ranks[tasks[id].ColumnID], tasks[id].Rank)
	}
	for _, column := range ranks {
		slices.Sort(column)
	}
	for _, id := range order {
		task := tasks[id]
		task.Rank, ranks[task.ColumnID] = ranks[task.ColumnID][0], ranks[task.ColumnID][1:]
	}
}

func storeAmended(tx *journal.Tx, tasks []wire.Task) error {
	type amended struct {
		Assignee string  `json:"assignee"`
		Priority int     `json:"priority"`
		Due      *string `json:"due"`
	}
	ids, byID := make([]string, len(tasks)), make(map[string]amended, len(tasks))
	for i, t := range tasks {
		ids[i], byID[t.ID] = t.ID, amended{t.Assignee, t.Priority, t.Due}
	}
	err := tx.Exec(`
		UPDATE tasks t
		SET (assignee, priority, due) = (SELECT assignee, priority, due FROM jsonb_populate_record(NULL::tasks, $2::jsonb -> t.id))
		WHERE t.id = ANY ($1)`, ids, db.JSON[map[string]amended]{V: byID})
	return fault.While("storing the planner's changes", err)
}

func addDeps(tx *journal.Tx, amendments []wire.Amendment) error {
	for _, a := range amendments {
		if len(a.AddDeps) == 0 {
			continue
		}
		task, err := Load(tx, a.TaskID)
		if err != nil {
			return err
		}
		if _, err := changeTask(tx, task, func(c *change) error { return c.addDeps(a.AddDeps...) }); err != nil {
			return err
		}
	}
	return nil
}
