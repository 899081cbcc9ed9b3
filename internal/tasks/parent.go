package tasks

import (
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// lineage returns the given tasks of the plan and all their ancestors, each pointing at its parent.
func lineage(tx *journal.Tx, ids ...string) (board.Graph, error) {
	graph := board.Graph{}
	if len(ids) == 0 {
		return graph, nil
	}
	var rows []struct {
		ID       string  `db:"id"`
		ParentID *string `db:"parent_id"`
		PlanID   string  `db:"plan_id"`
	}
	err := tx.Select(&rows, `
		WITH RECURSIVE line AS (
			SELECT id, parent_id, plan_id FROM tasks WHERE id = ANY ($1)
			UNION
			SELECT t.id, t.parent_id, t.plan_id FROM line JOIN tasks t ON t.id = line.parent_id
		)
		SELECT id, parent_id, plan_id FROM line`, ids)
	for _, r := range rows {
		if r.PlanID == tx.Plan.ID {
			graph[r.ID] = parentOf(r.ParentID)
		}
	}
	return graph, fault.While("reading the task's ancestors", err)
}

func parentOf(id *string) []string {
	if id == nil {
		return nil
	}
	return []string{*id}
}

// checkLine checks a task's way up through graph. height is how many levels of subtasks it has below it.
func checkLine(graph board.Graph, task wire.Task, height int) error {
	if _, known := graph[*task.ParentID]; !known {
		return board.UnknownTask("parent_id", *task.ParentID)
	}
	levels := height
	for up := graph[task.ID]; up != nil; up = graph[up[0]] {
		levels++
	}
	return board.CheckSubtaskDepth(levels)
}

func checkNewParents(tx *journal.Tx, made []wire.Task, name func(id string) string, at blame) error {
	var parents []string
	for _, task := range made {
		parents = append(parents, parentOf(task.ParentID)...)
	}
	graph, err := lineage(tx, parents...)
	if err != nil {
		return err
	}
	for _, task := range made {
		graph[task.ID] = parentOf(task.ParentID)
	}
	for i, task := range made {
		if task.ParentID == nil {
			continue
		}
		if loop := graph.Cycle(task.ID); loop != nil {
			return at(i, board.ParentCycle(loop, name))
		}
		if err := checkLine(graph, task, 0); err != nil {
			return at(i, err)
		}
	}
	return nil
}

// checkParent checks the new parent of a stored task.
func checkParent(tx *journal.Tx, task wire.Task) error {
	graph, err := lineage(tx, *task.ParentID)
	if err != nil {
		return err
	}
	graph[task.ID] = parentOf(task.ParentID)
	if loop := graph.Cycle(task.ID); loop != nil {
		name, err := namer(tx, loop)
		if err != nil {
			return err
		}
		return board.ParentCycle(loop, name)
	}
	var height int
	_, err = tx.Find(&height, `
		WITH RECURSIVE below (id, level) AS (
			SELECT $1::text COLLATE "C", 0
			UNION ALL
			SELECT t.id, level + 1 FROM below JOIN tasks t ON t.parent_id = below.id
		)
		SELECT max(level) FROM below`, task.ID)
	if err != nil {
		return err
	}
	return checkLine(graph, task, height)
}
