package proposal

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// Revise returns a task with what has changed between two proposals for it, and nothing else: an edit
// that someone made on the board stays, unless the proposal has changed the same field.
func Revise(task wire.Task, was, now wire.TaskFields) (wire.Task, error) {
	before, err := board.Edit(board.BlankTask(), was)
	if err != nil {
		return task, err
	}
	after, err := board.Edit(board.BlankTask(), now)
	if err != nil {
		return task, err
	}
	changed, _ := board.Diff(before, after)
	if len(changed) == 0 {
		return task, nil
	}
	revised, err := task.With(changed)
	if err != nil {
		return task, err
	}
	// Decoding may respell these, which would count as a change.
	if revised.CreatedAt, revised.UpdatedAt = task.CreatedAt, task.UpdatedAt; changed["metadata"] == nil {
		revised.Metadata = task.Metadata
	}
	return board.Edit(revised, wire.TaskFields{
		Deps:         wire.Set(ReviseList(task.Deps, before.Deps, after.Deps)),
		Labels:       wire.Set(ReviseList(task.Labels, before.Labels, after.Labels)),
		Capabilities: wire.Set(ReviseList(task.Capabilities, before.Capabilities, after.Capabilities)),
	})
}

// ReviseList takes from current what was dropped between was and now, and adds what was added.
func ReviseList(current, was, now []string) []string {
	had, has, there := setOf(was), setOf(now), setOf(current)
	list := slices.DeleteFunc(slices.Clone(current), func(item string) bool { return had[item] && !has[item] })
	for _, item := range now {
		if !had[item] && !there[item] {
			list = append(list, item)
		}
	}
	return list
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
