package tasks

import (
	"cmp"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// A change is one task on its way from one version to the next, through any number of actions.
type change struct {
	tx     *journal.Tx
	before wire.Task
	task   wire.Task
	did    wire.Action
	// dragged means that the task was put at a new position. Respacing can leave it with its old rank even so.
	dragged bool
	// unawaited means that it is known to have no dependents, which spares looking for them.
	unawaited bool
	// report is what was said of the task's run, if the change ends it.
	report Report
	// seen is the commit that the writer names, in case a move approves the task.
	seen string
}

func begin(tx *journal.Tx, task wire.Task) *change {
	return &change{tx: tx, before: task, task: task}
}

// changeTask lets steps alter a task of the locked plan, and saves whatever they changed.
func changeTask(tx *journal.Tx, task wire.Task, steps func(*change) error) (wire.Task, error) {
	c := begin(tx, task)
	if err := steps(c); err != nil {
		return task, err
	}
	return c.save()
}

// Apply takes one action on a task of the locked plan, and saves the outcome.
func Apply(tx *journal.Tx, task wire.Task, action board.Action) (wire.Task, error) {
	return changeTask(tx, task, func(c *change) error { return c.apply(action) })
}

// apply takes an action. If that changes the task's column, the task goes to one end of the new one.
func (c *change) apply(action board.Action) error { return c.applyAt(position{}, action) }

// applyAt is apply for an action that is meant to leave the task at a position. The rules may send it elsewhere.
func (c *change) applyAt(wanted position, action board.Action) error {
	was := c.task
	outcome, err := Decide(c.tx, c.task, action)
	if err != nil {
		return err
	}
	if err := c.carryOut(outcome); err != nil {
		return err
	}
	if err := c.rank(was.ColumnID, wanted, outcome.ToTop); err != nil {
		return err
	}
	return c.followBudget(was)
}

// rank finds the task's place after an action that began in the column from.
func (c *change) rank(from string, wanted position, toTop bool) (err error) {
	switch to := c.task.ColumnID; {
	case to == wanted.columnID:
	case to == from:
		return nil
	case toTop:
		wanted, err = startOf(c.tx, to)
	default:
		wanted, err = endOf(c.tx, to)
	}
	if err != nil {
		return err
	}
	c.task.Rank, err = rankAt(c.tx, c.task, wanted)
	return err
}

// carryOut does all that an outcome asks for, but to find the task's rank and to save it.
func (c *change) carryOut(outcome board.Outcome) error {
	if err := remark(c.tx, c.task, outcome.Comment); err != nil {
		return err
	}
	if outcome.RunEnding != nil {
		if err := closeRun(c.tx, c.task, *outcome.RunEnding, c.report); err != nil {
			return err
		}
	}
	if outcome.PullEnding != nil {
		if err := recordPullEnding(c.tx, outcome.Task, *outcome.PullEnding); err != nil {
			return err
		}
	}
	c.task, c.did = outcome.Task, cmp.Or(c.did, outcome.Did)
	return c.followReturn(outcome)
}

// applyToAll takes one action on many tasks, which need not have been read whole, in a few statements. Those that change
// columns go last in the new one, in their order.
func applyToAll(tx *journal.Tx, tasks []wire.Task, ends Ends, action board.Action) (*batch, error) {
	known, err := forRules(tx, tasks...)
	if err != nil {
		return nil, err
	}
	all := &batch{tx: tx}
	for i, task := range tasks {
		outcome, err := transition(tx, known[i], action)
		if err != nil {
			return nil, err
		}
		c := begin(tx, task)
		if err := c.carryOut(outcome); err != nil {
			return nil, err
		}
		if c.task.ColumnID != task.ColumnID {
			if c.task.Rank, err = ends.Next(tx, c.task.ColumnID); err != nil {
				return nil, err
			}
		}
		all.add(c)
	}
	return all, nil
}
