package runs

import (
	"fmt"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const planningOrders = `## This is a planning task

Read what you need, and change nothing: any change to the files is discarded. Your result is a plan in Markdown, for a
person to review. Write it with write_session_plan, call exit_plan_mode, and then complete the run. From a shell, that
is "planboard doc submit FILE". If you must ask something first, block the run with the question; the answer comes
as a comment.

Say what is to be done and why. Each item of a task list becomes a card for another agent, who will get the whole plan:

- [ ] T1 A short title ~2 +capability #label
  What to do, and how to tell that it is done.
- [ ] T2 Another (depends on T1)

~2 is the effort. Name a capability only if you know that an agent has it. A plan with no list is carried out as this one task.`

// aboutDoc returns the paragraphs of a prompt that give the task's document.
func aboutDoc(task wire.Task, doc *wire.DocBrief) (paragraphs []string) {
	if doc == nil {
		return nil
	}
	heading, scope := "The approved plan", "Do only this task's part of it. If that part is a list of subtasks, they are done: check that they add up, and finish what is left."
	if task.Planning {
		heading, scope = "The plan so far", ""
	}
	paragraphs = []string{fmt.Sprintf("## %s: %s, revision %d", heading, doc.Name, doc.Revision), scope}
	if doc.Comment != "" {
		paragraphs = append(paragraphs, "Its reviewer said: "+doc.Comment)
	}
	if doc.Truncated && !task.Planning {
		paragraphs = append(paragraphs, "This is a part of it. read_plan, or planboard doc read, gives all of that revision.")
	}
	return append(paragraphs, doc.Content)
}

// checkPlanned refuses to complete a planning task that has no plan up for review.
func checkPlanned(tx *journal.Tx, task wire.Task, end board.Ending) error {
	if end.Outcome != wire.Completed || !task.Planning {
		return nil
	}
	return documents.CheckSubmitted(tx, task)
}
