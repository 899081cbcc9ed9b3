package board

import "github.com/planboard-dev/planboard/wire"

// Dep is what a task needs to know of one of its dependencies.
type Dep struct {
	ID       string
	Number   int
	State    wire.State
	Archived bool
	ClosedAs wire.ClosedAs
	// DuplicateOf is the number of the task that it repeats, or 0.
	DuplicateOf int
	Footing
}

// DepOf returns a task as its dependents see it.
func DepOf(task wire.Task) Dep {
	dep := Dep{ID: task.ID, Number: task.Number, State: task.State, Archived: task.Archived, ClosedAs: task.ClosedAs, Footing: footingOf(task)}
	if task.DuplicateOf != nil {
		dep.DuplicateOf = task.DuplicateOf.Number
	}
	return dep
}

// Met reports whether the dependency is satisfied. Only being done does that: archiving does not.
func (d Dep) Met() bool { return d.State == wire.StateDone }

// MattersToDependents reports whether a change to a task changes what its dependents wait for, or stand on.
func MattersToDependents(before, after wire.Task) bool {
	was, is := DepOf(before), DepOf(after)
	shownAlike := was.Archived == is.Archived && was.ClosedAs == is.ClosedAs && was.DuplicateOf == is.DuplicateOf
	return was.Met() != is.Met() || !is.Met() && !shownAlike || was.Footing != is.Footing
}

// Derive works out a task's state from the rest of it.
func Derive(task *wire.Task, columns Columns) { task.State = columns.state(*task) }

// Await works out what a task waits for. deps must hold each of its dependencies.
func (r Rules) Await(task *wire.Task, deps map[string]Dep) {
	task.WaitingFor, task.WaitingCount = []wire.Wait{}, 0
	for _, id := range task.Deps {
		dep := deps[id]
		if dep.Met() || r.Policy.startsOn(*task, dep) {
			continue
		}
		if task.WaitingCount++; len(task.WaitingFor) < maxWaitsNamed {
			task.WaitingFor = append(task.WaitingFor, wire.Wait{
				ID: id, Number: dep.Number, Archived: dep.Archived, ClosedAs: dep.ClosedAs, DuplicateOf: dep.DuplicateOf, TooDeep: r.Policy.tooDeep(*task, dep),
			})
		}
	}
	Derive(task, r.Columns)
}

func (cs Columns) state(task wire.Task) wire.State {
	column, _ := cs.ByID(task.ColumnID)
	switch {
	case task.Archived: // it keeps its state, so that editing columns cannot finish it or undo it
		return task.State
	case task.Run != nil && !task.RunsInReview():
		return wire.StateRunning
	case task.Blocked != nil:
		return wire.StateBlocked
	case task.Review != nil:
		return wire.StateReview
	case !cs.Queues(column):
		return wire.State(column.Kind) // every other kind has a state of the same name
	case task.WaitingCount > 0:
		return wire.StateWaiting
	default:
		return wire.StateReady
	}
}
