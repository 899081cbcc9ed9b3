package wire

import "time"

// WholeRequested is the event of someone asking for a feature to be merged and checked again. It has no data.
const WholeRequested EventType = "whole.requested"

// Whole says how a feature's cards in one repository do together: merged with the base, and checked.
type Whole struct {
	Repo       string       `json:"repo"`
	Status     WholeStatus  `json:"status" doc:"Of the cards' present commits."`
	Detail     string       `json:"detail" doc:"How it stands, for a person to read."`
	LeftOut    []int        `json:"left_out" doc:"The numbers of the repository's cards that have no work to merge at present."`
	CanRecheck bool         `json:"can_recheck" doc:"It is over, and could be run again."`
	Result     *WholeResult `json:"result" doc:"That of the present commits, or else the latest."`
}

// WholeStatus is how far a Whole has got.
type WholeStatus string

// The statuses of a Whole.
const (
	// WholeNone has nothing to merge, or nobody left to read it.
	WholeNone WholeStatus = "none"
	// WholeWaiting has cards that are still on their way to review.
	WholeWaiting WholeStatus = "waiting"
	WholeDue     WholeStatus = "due"
	WholeRunning WholeStatus = "running"
	WholePassed  WholeStatus = "passed"
	// WholeUnchecked merges, and no check has run on that.
	WholeUnchecked   WholeStatus = "unchecked"
	WholeCheckFailed WholeStatus = "check_failed"
	WholeConflicts   WholeStatus = "conflict"
	// WholeFailed has spent its tries, with no result.
	WholeFailed WholeStatus = "failed"
)

// WholeStatuses lists every status of a Whole.
var WholeStatuses = []WholeStatus{
	WholeNone, WholeWaiting, WholeDue, WholeRunning, WholePassed, WholeUnchecked, WholeCheckFailed, WholeConflicts, WholeFailed,
}

// WholeResult is what a run of the kind whole has found.
type WholeResult struct {
	RunID      string      `json:"run_id"`
	TaskID     string      `json:"task_id" doc:"The card that has the run. Its diff at commit is the combined diff."`
	Outdated   bool        `json:"outdated" doc:"The cards' commits or checks are others now, or it is to be run again."`
	Cards      []WholeCard `json:"cards" doc:"Those that it merged."`
	BaseCommit string      `json:"base_commit"`
	Commit     string      `json:"commit" doc:"The merge, which is pushed nowhere. Empty after a conflict."`
	Changes    DiffSize    `json:"changes"`
	WholeReport
	EndedAt time.Time `json:"ended_at"`
}

// WholeOrder is what a run of the kind whole is to do.
type WholeOrder struct {
	Cards  []WholeCard `json:"cards" doc:"Merge these into the newest base, in this order."`
	Checks []string    `json:"checks" doc:"Run each of these on that."`
}

// WholeCard is one card's work in a whole.
type WholeCard struct {
	Number int    `json:"number"`
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// WholeReport is a runner's word on a whole.
type WholeReport struct {
	Checks   []CheckResult  `json:"checks,omitempty" doc:"One for each check that was asked for, in that order, or none if they were not run."`
	Conflict *WholeConflict `json:"conflict,omitempty" doc:"The first that the merge met."`
}

// WholeConflict is a card that does not merge with what comes before it.
type WholeConflict struct {
	Card  int      `json:"card" doc:"Its number."`
	Base  bool     `json:"base,omitempty" doc:"It conflicts with the base branch."`
	With  []int    `json:"with,omitempty" doc:"The earlier cards that it conflicts with, each taken alone."`
	Files []string `json:"files" doc:"The first 100."`
}

// BeingCombined reports whether the task's open run is that of a feature's whole.
func (t Task) BeingCombined() bool { return t.Run != nil && t.Run.Kind == RunWhole }
