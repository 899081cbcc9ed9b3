package board

import (
	"fmt"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	firstBackoff          = time.Second
	longestBackoff        = 5 * time.Minute
	firstRateLimitBackoff = 30 * time.Second
	longestRateLimitWait  = 30 * time.Minute
	maxRateLimits         = 10
)

// Ending is how a run ended.
type Ending struct {
	Outcome wire.Outcome
	Error   string
	// Verified means that the task's check was seen to pass.
	Verified bool
	// Branch and Commit hold the work, if it is in git.
	Branch, Commit string
}

// Fate is what becomes of a task when its run ends.
type Fate struct {
	// Kind is the kind of column that it goes to.
	Kind    wire.Kind
	Blocked *wire.Block
	Review  *wire.Review
	Landing *wire.Landing
	Retry   wire.Retry
}

// FateOf decides it, from the outcome alone and never from the words of an error.
func FateOf(task wire.Task, end Ending, columns Columns, policy Policy, now time.Time) Fate {
	fate := Fate{Kind: wire.KindReady, Retry: task.Retry}
	landing := task.Run.Kind == wire.RunLand
	if sentBack := end.Outcome == wire.Conflict || end.Outcome == wire.CheckFailed; landing && !sentBack {
		// Nothing was found wrong with the work, so it is the landing that is tried again.
		fate = toLand(task.Landing, task.Retry)
	} else if landing && task.Landing != nil && task.Landing.ApprovedBy != "" && task.Retry.Runs < policy.Attempts {
		return fate // each such round takes an approval, so it needs no budget
	}
	spent := ""
	switch end.Outcome {
	case wire.Completed:
		if landing {
			return Fate{Kind: wire.KindDone}
		}
		unverified := task.Check != "" && !end.Verified && !task.Planning
		if _, canFinish := columns.FirstOf(wire.KindDone); task.NeedsReview || task.Planning || unverified || !canFinish {
			return Fate{Kind: wire.KindReview, Review: &wire.Review{Unverified: unverified}, Retry: task.Retry}
		}
		return policy.Accept(task, wire.Landing{Branch: end.Branch, Commit: end.Commit, Since: now}, task.Retry)
	case wire.Blocked:
		return Fate{Kind: wire.KindBlocked, Blocked: &wire.Block{Reason: end.Error, By: task.Run.Agent}, Landing: fate.Landing, Retry: task.Retry}
	case wire.Cancelled:
	case wire.RateLimited:
		fate.Retry.RateLimits++
		fate.Retry.At = backOff(now, firstRateLimitBackoff, longestRateLimitWait, fate.Retry.RateLimits)
		if fate.Retry.RateLimits >= maxRateLimits {
			spent = fmt.Sprintf("gave up after being rate limited %d times", fate.Retry.RateLimits)
		}
	default:
		fate.Retry.Failures++
		fate.Retry.At = backOff(now, firstBackoff, longestBackoff, fate.Retry.Failures)
		if fate.Retry.Failures >= task.MaxRetries {
			spent = fmt.Sprintf("gave up after %d of %d failed attempts", fate.Retry.Failures, max(task.MaxRetries, 1))
		}
	}
	if spent == "" && fate.Retry.Runs >= policy.Attempts {
		spent = fmt.Sprintf("gave up after %d runs, the plan's cap", fate.Retry.Runs)
	}
	if spent != "" {
		last := strings.TrimSuffix(fmt.Sprintf("%s: %s", end.Outcome, say.Cut(end.Error, MaxNoteChars)), ": ")
		fate.Kind, fate.Review, fate.Retry.At = wire.KindBlocked, nil, nil
		fate.Blocked = &wire.Block{Reason: spent + "; the last was " + last, By: task.Run.Agent, GaveUp: true}
	}
	return fate
}

// Accept returns the fate of a task whose work is good: it is done, unless there is a commit to land first.
func (p Policy) Accept(task wire.Task, work wire.Landing, retry wire.Retry) Fate {
	if p.Lands(task) && work.Commit != "" {
		return toLand(&work, retry)
	}
	return Fate{Kind: wire.KindDone}
}

// Requeue returns the fate of a task that is unblocked: with fresh budgets, it goes back to what it waited for.
func Requeue(task wire.Task) Fate {
	if task.Landing != nil {
		return toLand(task.Landing, wire.Retry{})
	}
	return Fate{Kind: wire.KindReady}
}

// toLand keeps a task in review, since it is not done, while it waits for a lander.
func toLand(work *wire.Landing, retry wire.Retry) Fate {
	return Fate{Kind: wire.KindReview, Review: &wire.Review{}, Landing: work, Retry: retry}
}

func backOff(now time.Time, first, longest time.Duration, times int) *time.Time {
	return new(now.Add(min(longest, first<<min(times-1, 16))))
}

// Meet gives a task, which has been put in the fate's column if the plan has one, the rest of its fate.
func (f Fate) Meet(task *wire.Task, columns Columns) {
	task.Blocked, task.Review, task.Landing, task.Retry = f.Blocked, f.Review, f.Landing, f.Retry
	Derive(task, columns)
}

// Gated reports whether an agent's word is not enough to make the task done.
func (p Policy) Gated(task wire.Task) bool {
	return task.NeedsReview || task.Check != "" || task.Planning || p.Lands(task)
}
