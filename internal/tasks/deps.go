package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// LookUp returns those of the ids that are tasks of the plan.
func LookUp(tx *journal.Tx, ids []string) (map[string]board.Dep, error) {
	found := map[string]board.Dep{}
	slices.Sort(ids)
	for chunk := range slices.Chunk(slices.Compact(ids), 10*board.MaxBatch) {
		if err := store.LoadDeps(tx, chunk, found); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func depIDs(tasks ...wire.Task) (ids []string) {
	for _, task := range tasks {
		ids = append(ids, task.Deps...)
	}
	return ids
}

func checkDepsExist(task wire.Task, known map[string]board.Dep) error {
	for _, id := range task.Deps {
		if _, ok := known[id]; !ok {
			return board.UnknownTask("deps", id)
		}
	}
	return nil
}

// linkNew checks the dependencies and parents of tasks that are being made, and returns the former. No
// stored task points at a new one, so only the new ones can form a cycle.
func linkNew(tx *journal.Tx, made []wire.Task, name func(i int) string, at blame) (map[string]board.Dep, error) {
	deps, err := LookUp(tx, depIDs(made...))
	if err != nil {
		return nil, err
	}
	graph, index, ids := board.Graph{}, map[string]int{}, make([]string, len(made))
	for i, task := range made {
		deps[task.ID], graph[task.ID], index[task.ID], ids[i] = board.DepOf(task), task.Deps, i, task.ID
	}
	for i, task := range made {
		if err := checkDepsExist(task, deps); err != nil {
			return nil, at(i, err)
		}
	}
	byID := func(id string) string { return name(index[id]) }
	if loop := graph.Cycle(ids...); loop != nil {
		return nil, at(index[loop[0]], board.DependencyCycle(loop, byID))
	}
	return deps, checkNewParents(tx, made, byID, at)
}

// relink checks a task's new dependencies, and works out what it now waits for.
func relink(tx *journal.Tx, task *wire.Task) error {
	deps, err := LookUp(tx, depIDs(*task))
	if err != nil {
		return err
	}
	if err := checkDepsExist(*task, deps); err != nil {
		return err
	}
	if err := checkAcyclic(tx, *task); err != nil {
		return err
	}
	Rules(tx).Await(task, deps)
	return nil
}

// checkAcyclic walks from a task to those that depend on it: it has a cycle if it meets one of its own
// dependencies. That side is the short one as a plan is written, since new work waits for old.
func checkAcyclic(tx *journal.Tx, task wire.Task) error {
	if len(task.Deps) == 0 {
		return nil
	}
	graph, err := dependentsOf(tx, task.ID)
	if err != nil {
		return err
	}
	graph[task.ID] = task.Deps
	if loop := graph.Cycle(task.ID); loop != nil {
		name, err := namer(tx, loop)
		if err != nil {
			return err
		}
		return board.DependencyCycle(loop, name)
	}
	return nil
}

// dependentsOf returns the dependencies by which other tasks wait, however indirectly, for the given ones.
func dependentsOf(tx *journal.Tx, ids ...string) (board.Graph, error) {
	var edges []struct {
		TaskID string `db:"task_id"`
		DepID  string `db:"dep_id"`
	}
	err := tx.Select(&edges, `
		WITH RECURSIVE later (id) AS (
			SELECT unnest($1::text[]) COLLATE "C"
			UNION
			SELECT e.task_id FROM later JOIN task_deps e ON e.dep_id = later.id
		)
		SELECT e.task_id, later.id AS dep_id
		FROM later JOIN task_deps e ON e.dep_id = later.id`, ids)
	graph := board.Graph{}
	for _, edge := range edges {
		graph[edge.TaskID] = append(graph[edge.TaskID], edge.DepID)
	}
	return graph, fault.While("following dependencies", err)
}

// namer returns how to call the given tasks in a message: by number for people, and id for programs.
func namer(tx *journal.Tx, ids []string) (func(id string) string, error) {
	known, err := LookUp(tx, slices.Clone(ids))
	return func(id string) string { return board.Ref(known[id].Number) + " (" + id + ")" }, err
}

func replaceEdges(tx *journal.Tx, old []string, task wire.Task) error {
	if err := tx.Exec(`DELETE FROM task_deps WHERE dep_id = ANY ($1) AND task_id = $2`, old, task.ID); err != nil {
		return err
	}
	return insertEdges(tx, task)
}

func insertEdges(tx *journal.Tx, tasks ...wire.Task) error {
	var from []string
	for _, task := range tasks {
		from = append(from, slices.Repeat([]string{task.ID}, len(task.Deps))...)
	}
	if len(from) == 0 {
		return nil
	}
	return tx.Exec(`
		INSERT INTO task_deps (plan_id, task_id, dep_id)
		SELECT $1, task_id, dep_id FROM unnest($2::text[], $3::text[]) AS e (task_id, dep_id)`,
		tx.Plan.ID, from, depIDs(tasks...))
}
