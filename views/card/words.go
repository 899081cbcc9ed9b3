package card

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/views/kit/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// WaitingFor says which dependencies hold a task up.
func WaitingFor(task wire.Task) string {
	const most = 3
	var names []string
	for _, wait := range task.WaitingFor {
		switch {
		case wait.Archived: // always named, since it will not finish by itself
			names = append(names, board.WaitName(wait))
		case wait.TooDeep && len(names) < most:
			names = append(names, board.Ref(wait.Number)+" (the stack is full)")
		case len(names) < most:
			names = append(names, board.Ref(wait.Number))
		}
	}
	text := "Waiting for " + strings.Join(names, ", ")
	if rest := task.WaitingCount - len(names); rest > 0 {
		text += fmt.Sprintf(" and %d more", rest)
	}
	return text
}

// IsWaiting is false for work in review whose stack says the same.
func IsWaiting(task wire.Task) bool {
	stackSays := task.HeldByStack() && (task.State == wire.StateReview || board.IsStoppedByStack(task))
	return task.WaitingCount > 0 && task.State != wire.StateDone && !stackSays
}

func blockedBy(block wire.Block) string {
	switch {
	case block.GaveUp:
		return kit.Capital(terminal.Plain(block.Reason))
	case block.Reason != "":
		return "Blocked: " + terminal.Plain(block.Reason)
	default:
		return "Blocked by " + block.By
	}
}

func ReviewWords(task wire.Task) string {
	switch {
	case IsLanding(task):
		return "Landing"
	case task.BeingAnswered():
		return "In review, its agent is answering"
	case task.HeldByStack() && task.Landing != nil && task.Landing.ApprovedBy != "":
		return "Approved, waits for " + board.StackWaitsFor(task)
	case task.HeldByStack() && task.Landing != nil:
		return "Waits for " + board.StackWaitsFor(task)
	case task.BeingUpdated():
		return "In review, being brought up to date"
	case task.StackStatus() == wire.StackChanging, task.StackStatus() == wire.StackBehind:
		return "In review, waits for " + board.StackWaitsFor(task)
	case board.IsBeingMerged(task):
		return "Merging"
	case task.MergeWaitsFor() != "" && task.Landing.ApprovedBy != "":
		return "Approved, waits for " + task.MergeWaitsFor()
	case task.MergeWaitsFor() != "":
		return "Waits for " + task.MergeWaitsFor()
	case WaitsToLandAgain(task):
		return "Waiting to land"
	case task.Landing != nil && task.Landing.ApprovedBy != "":
		return "Approved, waits for a lander"
	case task.Landing != nil:
		return "Waits for a lander"
	}
	words := cmp.Or(agentReviewWords[task.AgentReview().Status], "In review")
	if task.Review != nil && task.Review.Unverified {
		words += ", unverified"
	}
	return words
}

var agentReviewWords = map[wire.AgentReviewStatus]string{
	wire.AgentReviewWaiting:  "Waits for the review agent",
	wire.AgentReviewRunning:  "An agent is reviewing",
	wire.AgentReviewLate:     "In review, the review agent has not come",
	wire.AgentReviewPassed:   "In review, passed by an agent",
	wire.AgentReviewBlocking: "In review, with blocking findings",
	wire.AgentReviewFailed:   "In review, the agent’s review failed",
	wire.AgentReviewSkipped:  "In review, the review agent left it",
}

func IsBackingOff(task wire.Task) bool {
	return task.State == wire.StateReady && task.Retry.At != nil && task.Retry.At.After(time.Now())
}

func IsLanding(task wire.Task) bool { return task.Run != nil && task.Run.Kind == wire.RunLand }

// WaitsToLandAgain reports whether the task's landing is tried again at a time that is still to come.
func WaitsToLandAgain(task wire.Task) bool {
	return task.Landing != nil && task.Retry.At != nil && task.Retry.At.After(time.Now())
}

// CostWords says what all of a task's runs have cost, against its budget if it has one.
func CostWords(task wire.Task, cost wire.Cost) string {
	words := kit.Capital(say.CostInFull(cost))
	if cost.CostUSD != nil && cost.Unpriced == 0 {
		words += " for " + say.Count(cost.Runs, "run")
	}
	switch {
	case task.BudgetUSD == nil:
		return words
	case board.OverBudget(task, cost):
		return words + " · its budget of " + say.Amount(*task.BudgetUSD) + " is spent"
	}
	return words + " · its budget is " + say.Amount(*task.BudgetUSD)
}
