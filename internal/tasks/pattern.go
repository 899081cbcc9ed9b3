package tasks

import (
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// pattern is what new tasks start from.
type pattern struct {
	task   wire.Task
	column wire.Column
}

func blankPattern(tx *journal.Tx) pattern {
	return pattern{task: tx.Plan.Policy.BlankTask(), column: tx.Plan.Columns[0]}
}

// patternFor returns the start of n new tasks. Those that a run adds take after its task, and are queued.
func patternFor(tx *journal.Tx, n int) (pattern, error) {
	p := blankPattern(tx)
	if tx.By.RunID == "" {
		return p, nil
	}
	maker, err := Load(tx, tx.By.TaskID)
	if err != nil {
		return p, err
	}
	if maker.Run == nil || maker.Run.ID != tx.By.RunID {
		return p, board.RunEnded()
	}
	if maker.BeingReviewed() {
		return p, fault.Forbidden("forbidden", "a review adds no tasks; say it in a finding, or in your summary")
	}
	if maker.BeingAnswered() {
		return p, fault.Forbidden("forbidden", "an answer adds no tasks; say it in your answer")
	}
	if maker.BeingCombined() {
		return p, fault.Forbidden("forbidden", "the check on a whole adds no tasks; say it in its output")
	}
	if maker.Planning {
		return p, fault.Forbidden("forbidden", "a planning task adds no tasks itself; list them in your plan, and they are added when it is approved")
	}
	var total int
	if err := tx.ExecReturning(&total, `UPDATE runs SET follow_ups = follow_ups + $2 WHERE id = $1 RETURNING follow_ups`, tx.By.RunID, n); err != nil {
		return p, err
	}
	board.InheritOrders(&p.task, maker)
	p.task.MilestoneID = maker.MilestoneID
	p.task.MadeByRun, p.task.Generation = &maker.Run.ID, maker.Generation+1
	if queue, ok := tx.Plan.Columns.For(wire.KindReady); ok {
		p.column = queue
	}
	return p, board.CheckFollowUps(maker, total)
}

func (p pattern) columnFor(tx *journal.Tx, status string) (wire.Column, error) {
	switch {
	case status == "":
		return p.column, nil
	case tx.By.RunID != "":
		return p.column, fault.Forbidden("forbidden", "cannot be set with a run's token; leave it out").On("status")
	}
	return tx.Plan.Columns.Find("status", status)
}

// fill returns a new task with its fields written, in the column that they name or else the pattern's.
func (p pattern) fill(tx *journal.Tx, task wire.Task, in wire.TaskFields) (wire.Task, error) {
	task, err := DecideUnworked(tx, task, board.Update{Fields: in})
	if err != nil {
		return task, err
	}
	column, err := p.columnFor(tx, in.Status.Value)
	if err != nil {
		return task, err
	}
	return DecideUnworked(tx, task, board.Add{To: column})
}
