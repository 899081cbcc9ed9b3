package wire

import (
	"slices"
	"time"
)

// Stack says what a task stands on: the work of other tasks that its branch holds, and that its diff leaves out.
type Stack struct {
	Status StackStatus `json:"status"`
	On     []Below     `json:"on" doc:"What its work stands on."`
	Next   []Below     `json:"next,omitempty" doc:"What its latest run was given to stand on, until a run has finished with that."`
	Depth  int         `json:"depth" doc:"How many unreviewed tasks deep that is."`
	Cause  string      `json:"cause,omitempty" doc:"If it is broken: what has become of which task, however far below."`
	// NeedsBase is set by a forge, and so needs no task below.
	NeedsBase bool       `json:"needs_base,omitempty" doc:"Its forge merges only a branch that has the newest base."`
	Failures  int        `json:"failures,omitempty" doc:"Updates in a row that did not come to a result."`
	RetryAt   time.Time  `json:"retry_at,omitzero" doc:"No update starts before this."`
	Stop      *StackStop `json:"stop,omitempty" doc:"Only while the stack has it blocked."`
}

// StackStatus is what a stack means for the task on top of it.
type StackStatus string

// The statuses of a stack.
const (
	// StackClear holds nothing up.
	StackClear StackStatus = "clear"
	// StackWaits keeps the task from landing until those below have.
	StackWaits StackStatus = "waits"
	// StackChanging has a task below that is being worked on again, or updated.
	StackChanging StackStatus = "changing"
	// StackBehind needs an update.
	StackBehind StackStatus = "behind"
	// StackBroken has a task below that is stopped or lost.
	StackBroken StackStatus = "broken"
)

// StackStatuses lists every status of a stack.
var StackStatuses = []StackStatus{StackClear, StackWaits, StackChanging, StackBehind, StackBroken}

// Below is some work that a task stands on.
type Below struct {
	ID      string      `json:"id" doc:"That of the work's task."`
	Number  int         `json:"number"`
	Attempt int         `json:"attempt"`
	Branch  string      `json:"branch"`
	Commit  string      `json:"commit"`
	Status  BelowStatus `json:"status"`
}

// BelowStatus is what has become of some work that a task stands on.
type BelowStatus string

// The statuses of work below. Work whose very commit has landed is no longer listed.
const (
	BelowInReview BelowStatus = "in_review"
	BelowApproved BelowStatus = "approved"
	// BelowDone is approved, in a plan that lands nothing.
	BelowDone BelowStatus = "done"
	// BelowChanging has no checked work to offer at present.
	BelowChanging BelowStatus = "changing"
	// BelowChanged has another commit now.
	BelowChanged BelowStatus = "changed"
	// BelowLanded is on the base branch, but perhaps not as this commit.
	BelowLanded BelowStatus = "landed"
	// BelowSkipped was made done, and will not land. So it becomes a part of the diff above it.
	BelowSkipped BelowStatus = "skipped"
	// BelowStopped is archived or has given up, or stands on a task that has stopped.
	BelowStopped BelowStatus = "stopped"
	// BelowLost was discarded, or its task is no longer a dependency.
	BelowLost BelowStatus = "lost"
)

// BelowStatuses lists every status of work below.
var BelowStatuses = []BelowStatus{
	BelowInReview, BelowApproved, BelowDone, BelowChanging, BelowChanged, BelowLanded, BelowSkipped, BelowStopped, BelowLost,
}

// StackStop is how a stack has blocked a task.
type StackStop struct {
	Cause  StopCause `json:"cause"`
	Reason string    `json:"reason" doc:"The same as in blocked."`
	Review *Review   `json:"review,omitempty" doc:"If the task was in review, to which it returns."`
}

// StopCause is why a stack has blocked a task.
type StopCause string

// The causes of a stop.
const (
	// StopBelow lasts while the stack is broken.
	StopBelow StopCause = "below"
	// StopConflict lasts until some of the work below changes: it does not merge.
	StopConflict StopCause = "conflict"
	// StopFailures lasts until someone unblocks the task.
	StopFailures StopCause = "failures"
)

// StopCauses lists every cause of a stop.
var StopCauses = []StopCause{StopBelow, StopConflict, StopFailures}

// StackCheckout is what a run in a stack is to stand on.
type StackCheckout struct {
	On     []Below  `json:"on" doc:"Merge these in, and measure the diff from them."`
	Landed []string `json:"landed" doc:"Commits that the branch holds, and whose changes the base now has in some form."`
}

// StackStatus returns the status of the task's stack, or StackClear if it has none.
func (t Task) StackStatus() StackStatus {
	if t.Stack == nil || t.Repo() == "" {
		return StackClear
	}
	return t.Stack.Status
}

// HeldByStack reports whether the task's work must not land yet.
func (t Task) HeldByStack() bool { return t.StackStatus() != StackClear }

// StandsOn lists the work that the task's branch holds or may hold, once for each task.
func (t Task) StandsOn() (all []Below) {
	if t.Stack == nil || t.Repo() == "" {
		return nil
	}
	for _, below := range slices.Concat(t.Stack.On, t.Stack.Next) {
		if !slices.ContainsFunc(all, func(other Below) bool { return other.ID == below.ID }) {
			all = append(all, below)
		}
	}
	return all
}

// BeingUpdated reports whether the task's open run is an update.
func (t Task) BeingUpdated() bool { return t.Run != nil && t.Run.Kind == RunUpdate }
