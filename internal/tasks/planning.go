package tasks

import (
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// LinkPlan points a planning task at the document that its worker has put up for review.
func LinkPlan(tx *journal.Tx, task wire.Task, doc string) error {
	c := begin(tx, task)
	c.task.Doc = &doc
	_, err := c.save()
	return err
}

// AcceptPlan turns a planning task whose plan was approved into the work itself, and queues it.
func AcceptPlan(tx *journal.Tx, id, doc string) error {
	task, err := Load(tx, id)
	if err != nil || !isPlanning(task) {
		return err
	}
	_, err = Apply(tx, task, board.StartPlan{Doc: doc})
	return err
}

// ReturnPlan sends a planning task back for another plan, if it is waiting for the verdict on this one.
func ReturnPlan(tx *journal.Tx, id, doc, comment string) error {
	task, err := Load(tx, id)
	if err != nil || !isPlanning(task) {
		return err
	}
	if task.State == wire.StateReview && task.Doc != nil && *task.Doc == doc {
		_, err = Apply(tx, task, board.RequestChanges{Comment: comment})
	}
	return err
}

func isPlanning(task wire.Task) bool {
	return task.Planning && !task.Archived && task.State != wire.StateDone
}
