package tasks

import (
	"cmp"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

const milestoneField = "milestone_id"

// resolveMilestone turns the milestone that an edit has named into an id. A closed one keeps its tasks, and takes back one
// whose leaving is undone, but takes no others.
func resolveMilestone(tx *journal.Tx, task *wire.Task, had *string, undoing bool) error {
	is := func(id string) bool { return had != nil && *had == id }
	if task.MilestoneID == nil || is(*task.MilestoneID) {
		return nil
	}
	all, err := store.Milestones(tx, tx.Plan.ID)
	if err != nil {
		return err
	}
	milestone, err := all.Find(milestoneField, *task.MilestoneID)
	if err == nil && !undoing && !is(milestone.ID) {
		_, err = all.FindOpen(milestoneField, milestone.ID)
	}
	task.MilestoneID = &milestone.ID
	return err
}

// giveMilestones gives each drafted task the milestone that its fields name. One whose fields do not say takes its
// parent's, or else keeps its pattern's, if that is open.
func giveMilestones(tx *journal.Tx, made []wire.Task, batch []wire.BatchTask, at blame) error {
	named := slices.ContainsFunc(made, func(task wire.Task) bool { return task.MilestoneID != nil })
	if !named && !slices.ContainsFunc(made, func(task wire.Task) bool { return task.ParentID != nil }) {
		return nil
	}
	all, err := store.Milestones(tx, tx.Plan.ID)
	if err != nil || len(all) == 0 && !named {
		return err
	}
	open, heirs := all.Open(), map[string]*wire.Task{}
	for i := range made {
		task := &made[i]
		if !batch[i].MilestoneID.Given {
			heirs[task.ID] = task
		} else if task.MilestoneID != nil {
			milestone, err := all.FindOpen(milestoneField, *task.MilestoneID)
			if err != nil {
				return at(i, err)
			}
			task.MilestoneID = &milestone.ID
		}
	}
	parents, err := parentsOf(tx, made)
	var inherit func(task *wire.Task)
	inherit = func(task *wire.Task) {
		if heirs[task.ID] == nil {
			return
		}
		delete(heirs, task.ID) // which also ends a cycle, for a later check to refuse
		if parent := parents[task.ID]; parent != nil {
			inherit(parent)
			task.MilestoneID = cmp.Or(parent.MilestoneID, task.MilestoneID)
		}
		if _, isOpen := open.ByID(task.MilestoneID); !isOpen {
			task.MilestoneID = nil
		}
	}
	for i := range made {
		inherit(&made[i])
	}
	return err
}

// parentsOf returns the parents of some drafted tasks, by the ids of those. A parent is one of them, or is stored.
func parentsOf(tx *journal.Tx, made []wire.Task) (map[string]*wire.Task, error) {
	var ids []string
	for _, task := range made {
		ids = append(ids, parentOf(task.ParentID)...)
	}
	stored, err := store.LoadBrief(tx, ids)
	byID := map[string]*wire.Task{}
	for _, some := range [][]wire.Task{stored, made} {
		for i := range some {
			byID[some[i].ID] = &some[i]
		}
	}
	parents := map[string]*wire.Task{}
	for _, task := range made {
		if task.ParentID != nil {
			parents[task.ID] = byID[*task.ParentID]
		}
	}
	return parents, err
}

// copyMilestones puts each copy in the open milestone, if any, that has the name of its source's. The sources are of one plan.
func copyMilestones(tx *journal.Tx, copies []wire.BatchTask, sources []wire.Task) error {
	if !slices.ContainsFunc(sources, func(task wire.Task) bool { return task.MilestoneID != nil }) {
		return nil
	}
	theirs, err := store.Milestones(tx, sources[0].PlanID)
	if err != nil {
		return err
	}
	ours, err := store.Milestones(tx, tx.Plan.ID)
	open := ours.Open()
	for i, source := range sources {
		milestone, _ := theirs.ByID(source.MilestoneID)
		namesake, _ := open.ByName(milestone.Name)
		copies[i].MilestoneID = wire.Set(namesake.ID)
	}
	return err
}

// CarryOver takes the unfinished tasks of a milestone to another, or to none, and returns how many they are.
func CarryOver(tx *journal.Tx, from string, to *string) (int, error) {
	return reassignMilestone(tx, from, to, wire.ActionCarryOver, `state <> 'done' AND NOT archived`)
}

// ClearMilestone takes every task out of a milestone, archived or not.
func ClearMilestone(tx *journal.Tx, id string) error {
	_, err := reassignMilestone(tx, id, nil, "", `true`)
	return err
}

func reassignMilestone(tx *journal.Tx, from string, to *string, did wire.Action, condition string) (int, error) {
	var all []string
	if err := tx.Select(&all, `SELECT id FROM tasks WHERE milestone_id = $1 AND `+condition+` ORDER BY number`, from); err != nil {
		return 0, fault.While("listing a milestone's tasks", err)
	}
	for ids := range slices.Chunk(all, board.MaxBatch) {
		rewritten, err := rewriteAs(tx, ids, did, func(task *wire.Task) error {
			task.MilestoneID = to
			return nil
		})
		if err == nil {
			err = RefreshDependents(tx, rewritten.Awaited...)
		}
		if err != nil {
			return 0, err
		}
	}
	return len(all), nil
}
