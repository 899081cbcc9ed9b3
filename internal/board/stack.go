package board

import (
	"cmp"
	"slices"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// A task stands on a dependency when its branch holds that work, and its diff leaves it out. Its approval is then of its
// own change alone, so it lands only after all that it stands on.

const (
	defaultStackDepth = 5
	maxStackDepth     = 50
)

// Footing is what a dependency's work is to a task that could stand on it. Without such work, it has only FreshFrom.
type Footing struct {
	Repo           string
	Branch, Commit string
	Attempt        int
	FreshFrom      int
	// Offered means that it is in review, checked and up to date.
	Offered bool
	// Accepted means that it is approved, or needed no review.
	Accepted         bool
	Landed, Squashed bool
	// Empty means that it is accepted, changes no file, and stands on nothing any more.
	Empty bool
	// Height is how many unreviewed tasks deep it is, itself included.
	Height int
	// Halt says why those on it must stop, such as "#3 is archived", or is "".
	Halt string
}

func footingOf(task wire.Task) Footing {
	if task.Repo() == "" || task.Planning || task.Work == nil || task.PullRequest.IsPersons() {
		return Footing{FreshFrom: task.FreshFrom}
	}
	work, status := task.Work, task.StackStatus()
	f := Footing{
		Repo: task.Repo(), Branch: work.Branch, Commit: task.ReviewedCommit(), Attempt: work.Attempt, FreshFrom: task.FreshFrom,
		Accepted: task.Landing != nil || work.Accepted != "", Landed: work.Landed, Squashed: work.Squashed,
	}
	if task.State == wire.StateDone {
		f.Empty = f.Accepted && ChangesNothing(task) && task.Stack == nil
		return f
	}
	if task.Stack != nil {
		f.Height = task.Stack.Depth
	}
	if !f.Accepted {
		f.Height++
	}
	checked := f.Accepted || task.Check == "" || work.Verified
	settled := status == wire.StackClear || status == wire.StackWaits
	f.Offered = underReview(task) && task.Blocked == nil && !task.Archived && checked && settled
	switch {
	case task.Archived:
		f.Halt = Ref(task.Number) + " is " + say.Archived(task)
	case task.Blocked != nil && task.Blocked.OverBudget:
		f.Halt = Ref(task.Number) + " has reached its budget"
	case task.Blocked != nil && task.Blocked.GaveUp:
		f.Halt = Ref(task.Number) + " has given up"
	case status == wire.StackBroken:
		f.Halt = cmp.Or(task.Stack.Cause, Ref(task.Number)+" has stopped")
	}
	return f
}

// MaxDepth is how many unreviewed tasks deep a stack may go.
func (p Policy) MaxDepth() int {
	if p.StackDepth == 0 {
		return defaultStackDepth
	}
	return p.StackDepth
}

// NeedsDeps reports whether a transition of the task can depend on its dependencies.
func (p Policy) NeedsDeps(task wire.Task) bool {
	return task.Stack != nil || p.Stack && task.Repo() != "" && len(task.Deps) > 0
}

func standsOn(task wire.Task, id string) bool { return lists(task.StandsOn(), id) }

func lists(list []wire.Below, id string) bool {
	return slices.ContainsFunc(list, func(below wire.Below) bool { return below.ID == id })
}

// mayStack reports whether a task may stand on a dependency's work, once that is offered. One with an open pull request
// takes on no more, since anyone who merged that would merge the work below too.
func (p Policy) mayStack(task wire.Task, dep Dep) bool {
	if task.Repo() == "" || task.Repo() != dep.Repo {
		return false
	}
	return standsOn(task, dep.ID) || p.Stack && !task.Planning && !task.PullRequest.IsOpen()
}

// tooDeep reports whether only the plan's cap keeps a task from starting on a dependency's work.
func (p Policy) tooDeep(task wire.Task, dep Dep) bool {
	return dep.Offered && p.mayStack(task, dep) && !standsOn(task, dep.ID) && dep.Height >= p.MaxDepth()
}

// startsOn reports whether a task need not wait for a dependency that is not done.
func (p Policy) startsOn(task wire.Task, dep Dep) bool {
	return dep.Offered && p.mayStack(task, dep) && !p.tooDeep(task, dep)
}

// statusOf says what has become of some work that a task stands on. It is "" once the base has that very commit.
func (p Policy) statusOf(below wire.Below, task wire.Task, dep Dep) wire.BelowStatus {
	isDep := slices.Contains(task.Deps, below.ID)
	switch {
	case below.Status == wire.BelowLanded:
		return wire.BelowLanded
	case !isDep && below.Status == wire.BelowDone && !p.Lands(task):
		return wire.BelowDone
	case !isDep && (below.Status == wire.BelowDone || below.Status == wire.BelowSkipped):
		return wire.BelowSkipped
	case !isDep, dep.Repo != task.Repo(), below.Attempt < dep.FreshFrom:
		return wire.BelowLost
	case dep.Met():
		return p.statusOfDone(below, task, dep)
	case dep.Halt != "":
		return wire.BelowStopped
	case !dep.Offered:
		return wire.BelowChanging
	case below.Commit != dep.Commit:
		return wire.BelowChanged
	case dep.Accepted:
		return wire.BelowApproved
	}
	return wire.BelowInReview
}

func (p Policy) statusOfDone(below wire.Below, task wire.Task, dep Dep) wire.BelowStatus {
	same := below.Commit == dep.Commit
	switch {
	case dep.Landed && same && !dep.Squashed:
		return ""
	case dep.Landed, dep.Empty && p.Merges(task): // no forge merges empty work, but the base has all that its commit holds
		return wire.BelowLanded
	case !dep.Accepted, p.Lands(task):
		return wire.BelowSkipped
	case same:
		return wire.BelowDone
	}
	return wire.BelowChanged
}

// follow returns a list of work below as it now stands.
func (s *step) follow(list []wire.Below) (now []wire.Below) {
	for _, below := range list {
		if below.Status = s.Policy.statusOf(below, s.Task, s.was.Below[below.ID]); below.Status != "" {
			now = append(now, below)
		}
	}
	return now
}

func anyIs(list []wire.Below, statuses ...wire.BelowStatus) bool {
	return slices.ContainsFunc(list, func(below wire.Below) bool { return slices.Contains(statuses, below.Status) })
}

func anyHasMoved(list []wire.Below) bool {
	return anyIs(list, wire.BelowChanged, wire.BelowLanded, wire.BelowSkipped)
}

// followBelow works out the task's stack again.
func (s *step) followBelow() {
	stack := *s.Task.Stack
	stack.On, stack.Next = append([]wire.Below{}, s.follow(stack.On)...), s.follow(stack.Next)
	all := slices.Concat(stack.On, stack.Next)
	stack.Status, stack.Cause, stack.Depth = sumUp(stack, s.Task), s.causeOfBreak(all), 0
	for _, below := range all {
		stack.Depth = max(stack.Depth, s.was.Below[below.ID].Height)
	}
	s.Task.Stack = &stack
}

// sumUp returns what the work below means for a task.
func sumUp(stack wire.Stack, task wire.Task) wire.StackStatus {
	switch all := slices.Concat(stack.On, stack.Next); {
	case anyIs(all, wire.BelowStopped, wire.BelowLost):
		return wire.StackBroken
	case anyIs(all, wire.BelowChanging):
		return wire.StackChanging
	case isBehind(stack, task):
		return wire.StackBehind
	case anyIs(all, wire.BelowInReview, wire.BelowApproved):
		return wire.StackWaits
	}
	return wire.StackClear
}

// isBehind reports whether a task's work, or that which its run is making, may not be measured from what is now below it.
func isBehind(stack wire.Stack, task wire.Task) bool {
	moved := anyHasMoved(stack.On) || anyHasMoved(stack.Next) || stack.NeedsBase
	switch {
	case task.BeingUpdated():
		return true
	case task.BeingWorkedOn():
		return moved
	case task.Work == nil: // there is nothing to update
		return false
	}
	return moved || len(stack.Next) > 0 // its last run came to no result
}

func holdsNothing(stack wire.Stack) bool {
	return len(stack.On) == 0 && len(stack.Next) == 0 && !stack.NeedsBase && stack.Stop == nil
}

// settleStack follows every action. It brings the task in line with what it stands on.
func (s *step) settleStack() {
	s.settleUpdate()
	s.forgetEndedStop()
	if s.Task.Stack != nil && s.Task.Repo() != "" {
		s.followBelow()
		s.settleStop()
		s.finishIfFree()
	}
	if s.Task.Stack != nil && holdsNothing(*s.Task.Stack) && !s.Task.BeingUpdated() {
		s.Task.Stack = nil
	}
	if s.was.Below != nil {
		s.Await(&s.Task, s.was.Below)
	}
}

// finishIfFree makes accepted work done that has nothing to land, and that only its stack has held up.
func (s *step) finishIfFree() {
	if task := s.Task; awaitsLander(task) && !task.HeldByStack() && s.Policy.landsNothing(task) {
		s.cancelRun("finished the task")
		s.applyFate(done(task.Retry))
	}
}

// landsNothing reports whether accepting the task's work is all that it takes. No forge merges work that changes no file.
func (p Policy) landsNothing(task wire.Task) bool {
	return !p.Lands(task) || p.Merges(task) && ChangesNothing(task)
}

// editStack changes the task's stack, or gives it one, and leaves the task that it came from alone.
func (s *step) editStack(edit func(*wire.Stack)) {
	var stack wire.Stack
	if s.Task.Stack != nil {
		stack = *s.Task.Stack
	}
	edit(&stack)
	s.Task.Stack = &stack
}

// giveFooting says what the run that has just started is to stand on. An update takes on no other task's work.
func (s *step) giveFooting() {
	task := s.Task
	var next []wire.Below
	for _, id := range task.Deps {
		dep := s.was.Below[id]
		unlanded := dep.Met() && dep.Accepted && !dep.Landed && !s.Policy.Lands(task)
		if s.Policy.mayStack(task, dep) && (dep.Offered || unlanded) && (task.BeingWorkedOn() || standsOn(task, id)) {
			next = append(next, wire.Below{ID: id, Number: dep.Number, Attempt: dep.Attempt, Branch: dep.Branch, Commit: dep.Commit})
		}
	}
	if AsPushed(task) {
		next = task.StandsOn()
	}
	if !task.Planning && (task.Stack != nil || len(next) > 0) {
		s.editStack(func(stack *wire.Stack) { stack.On, stack.Next = stillHeld(*stack, next), next })
	}
}

// stillHeld returns what a branch stands on, with what an unfinished run may have merged into it and the next is not given.
func stillHeld(stack wire.Stack, next []wire.Below) []wire.Below {
	held := slices.Clone(stack.On)
	for _, below := range stack.Next {
		if !lists(next, below.ID) && !slices.Contains(held, below) {
			held = append(held, below)
		}
	}
	return held
}

// takeFooting is for a run that has come to a result. Its work stands on what it was given.
func (s *step) takeFooting() {
	if s.Task.Stack != nil {
		s.editStack(func(stack *wire.Stack) { *stack = wire.Stack{On: stack.Next} })
	}
}

// StackCheckout returns what a run is to stand on, or nil outside a stack. before and after are its task around StartRun.
func StackCheckout(before, after wire.Task) *wire.StackCheckout {
	if after.Stack == nil && before.Stack == nil || after.Repo() == "" || after.Planning {
		return nil
	}
	checkout := &wire.StackCheckout{On: []wire.Below{}, Landed: []string{}}
	if after.Stack != nil {
		checkout.On = append(checkout.On, after.Stack.Next...)
	}
	if before.Stack != nil {
		for _, below := range slices.Concat(before.Stack.On, before.Stack.Next) {
			if below.Status == wire.BelowLanded && !slices.Contains(checkout.Landed, below.Commit) {
				checkout.Landed = append(checkout.Landed, below.Commit)
			}
		}
	}
	return checkout
}

// FollowDeps brings a task in line with its dependencies, or with its plan's settings for stacks.
type FollowDeps struct{}

func (FollowDeps) take(s *step) error {
	s.vouched = true // it follows from a change that had its own guards; settleStack does it all
	s.Did = wire.ActionFollowDeps
	return nil
}
