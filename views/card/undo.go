package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Undoing names the changes that made the tasks as they are, for a script to take back.
func Undoing(changed ...wire.Task) string {
	changes := make([]string, len(changed))
	for i, task := range changed {
		changes[i] = fmt.Sprint(task.ID, ":", task.Version)
	}
	return strings.Join(slices.Compact(changes), " ")
}

// Undo is what the answer to a write tells a script.
type Undo struct {
	// Changes is from Undoing.
	Changes string
	// Undone is from Doing, if the write was itself an undo.
	Undone string
}

var actionDoings = map[wire.Action]string{
	wire.ActionApprove: "approving", wire.ActionRequestChanges: "asking for changes to", wire.ActionWithdrawApproval: "withdrawing the approval of",
	wire.ActionBlock: "blocking", wire.ActionUnblock: "unblocking",
}

var typeDoings = map[wire.EventType]string{
	wire.TaskCreated: "adding", wire.TaskArchived: "archiving", wire.TaskRestored: "restoring", wire.TaskMoved: "moving",
}

// Doing names a change to some tasks by the event of one of them, as in "editing the title of #4".
func Doing(event wire.Event, tasks []wire.Task) string {
	subject := say.Count(len(tasks), "card")
	if len(tasks) == 1 {
		subject = board.Ref(tasks[0].Number)
	}
	if event.Type == wire.TaskArchived && event.Set["closed_as"] != nil {
		return "closing " + subject
	}
	return cmp.Or(actionDoings[event.Action], typeDoings[event.Type], editing(event)) + " " + subject
}

var fieldWords = map[string]string{
	"due": "due date", "parent_id": "parent", "milestone_id": "milestone", "deps": "dependencies", "needs_review": "need for review",
	"max_retries": "limit on failures", "max_runtime_s": "time limit", "doc": "document", "budget_usd": "budget",
}

func editing(event wire.Event) string {
	var fields []string
	for _, name := range board.ContentFields {
		if event.Set[name] != nil {
			fields = append(fields, cmp.Or(fieldWords[name], name))
		}
	}
	onlyDeps := len(fields) == 1 && event.Set["deps"] != nil
	switch {
	case onlyDeps && len(event.Set["deps"]) > len(event.Was["deps"]):
		return "adding a dependency to"
	case onlyDeps && len(event.Set["deps"]) < len(event.Was["deps"]):
		return "removing a dependency from"
	case len(fields) == 0 || len(fields) > 2:
		return "editing"
	}
	return "editing the " + strings.Join(fields, " and ") + " of"
}
