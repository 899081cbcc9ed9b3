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
	// maxLandings ends the tries at one approval that spend no other budget.
	maxLandings = 50
)

// Ending is how a run ended.
type Ending struct {
	Outcome wire.Outcome
	Error   string
	// Verified means that the task's check was seen to pass.
	Verified bool
	// Work is what a run of work has left in git, if anything.
	Work *wire.TaskWork
	// SameChange and Squashed are as in wire.Completion.
	SameChange, Squashed bool
	// Output is what a forge's failed checks have printed.
	Output string
	// Findings counts those of a review, and Blocking the ones among them that block the work.
	Findings, Blocking int
	// GaveUp means that the run spent the last of a budget. Transition sets it.
	GaveUp bool
	// Wait is how long the task rests before it is tried again. Transition sets it.
	Wait time.Duration
}

// judged reports whether the run got as far as a result: its work was finished, and any check was run on it.
func (e Ending) judged() bool { return e.Outcome == wire.Completed || e.Outcome == wire.CheckFailed }

// fate is where a task goes, and how it stands there.
type fate struct {
	// kind is the kind of column that it goes to.
	kind    wire.Kind
	blocked *wire.Block
	review  *wire.Review
	landing *wire.Landing
	retry   wire.Retry
}

// fateOf decides what the end of its run makes of a task, from the outcome alone and never from the words of an error.
func (r Rules) fateOf(task wire.Task, end Ending) fate {
	landing := task.Run.Kind == wire.RunLand
	rejected := end.Outcome == wire.Conflict || end.Outcome == wire.CheckFailed
	again := fate{kind: wire.KindReady, retry: task.Retry}
	if landing && !rejected { // nothing was found wrong with the work, so it is the landing that is tried again
		again = toLand(task.Landing, task.Retry)
	}
	approved := task.Landing != nil && task.Landing.ApprovedBy != ""
	switch {
	case end.Outcome == wire.Completed && landing:
		return done(task.Retry)
	case end.Outcome == wire.Completed, AsPushed(task) && end.judged() && end.Work != nil:
		return r.fateOfWork(task, end)
	case end.Outcome == wire.Blocked:
		question := &wire.Block{Reason: end.Error, By: task.Run.Agent}
		return fate{kind: wire.KindBlocked, blocked: question, landing: again.landing, retry: task.Retry}
	case landing && rejected && approved && !r.Policy.OutOfRuns(task):
		return again // each such round takes an approval, so it needs no budget
	default:
		return r.charge(again, task, end)
	}
}

func (r Rules) fateOfWork(task wire.Task, end Ending) fate {
	unverified := task.Check != "" && !end.Verified && !task.Planning
	_, canFinish := r.Columns.FirstOf(wire.KindDone)
	unmerged := end.Work == nil && task.PullRequest.IsOpen() && HoldsWork(task) // an earlier attempt's work
	if task.NeedsReview || task.Planning || AsPushed(task) || unverified || unmerged || !canFinish {
		return fate{kind: wire.KindReview, review: &wire.Review{Unverified: unverified}, retry: task.Retry}
	}
	if end.Work == nil || end.Work.Unchanged && r.Policy.Merges(task) && !task.HeldByStack() {
		return done(task.Retry)
	}
	return r.Policy.accept(task, wire.Landing{Branch: end.Work.Branch, Commit: end.Work.Commit, Since: r.Now}, task.Retry)
}

// charge takes a run that did not succeed from the task's budgets. It returns next, or gives up if one is spent.
func (r Rules) charge(next fate, task wire.Task, end Ending) fate {
	retry, spent := &next.retry, ""
	switch end.Outcome {
	case wire.Cancelled:
	case wire.RateLimited:
		retry.RateLimits++
		retry.At = backOff(r.Now, firstRateLimitBackoff, longestRateLimitWait, retry.RateLimits)
		if retry.RateLimits >= maxRateLimits {
			spent = fmt.Sprintf("gave up after being rate limited %d times", retry.RateLimits)
		}
	default:
		retry.Failures++
		retry.At = backOff(r.Now, firstBackoff, longestBackoff, retry.Failures)
		if retry.Failures >= task.MaxRetries {
			spent = fmt.Sprintf("gave up after %d of %d failed attempts", retry.Failures, max(task.MaxRetries, 1))
		}
	}
	switch {
	case spent != "":
	case next.landing != nil && retry.Landings >= maxLandings:
		spent = fmt.Sprintf("gave up after %d landings", retry.Landings)
	case next.landing == nil && r.Policy.OutOfRuns(task):
		spent = fmt.Sprintf("gave up after %d runs, the plan's cap", retry.Runs)
	default:
		return next
	}
	reason := fmt.Sprintf("%s; the last was %s", spent, end.Outcome)
	if wire.WaitedToLand(task.Run.Kind, end.Outcome) {
		reason = "gave up after waiting to land " + say.Count(retry.RateLimits, "time")
	}
	reason = strings.TrimSuffix(reason+": "+say.Cut(end.Error, MaxNoteChars), ": ")
	next.kind, next.review, retry.At = wire.KindBlocked, nil, nil
	next.blocked = &wire.Block{Reason: reason, By: task.Run.Agent, GaveUp: true}
	return next
}

func backOff(now time.Time, first, longest time.Duration, times int) *time.Time {
	return new(now.Add(min(longest, first<<min(times-1, 16))))
}

// accept returns the fate of a task whose work is good: it is done, unless there is a commit to land first, or it
// stands on work that is not done.
func (p Policy) accept(task wire.Task, work wire.Landing, retry wire.Retry) fate {
	if (p.Lands(task) || task.HeldByStack()) && work.Commit != "" && !isMerged(task, work.Commit) {
		return toLand(&work, retry)
	}
	return done(retry)
}

// done keeps the count of runs, which would otherwise start afresh for an agent that finishes and reopens a task.
func done(retry wire.Retry) fate {
	return fate{kind: wire.KindDone, retry: wire.Retry{Runs: retry.Runs}}
}

// toLand keeps a task in review, since it is not done, while it waits for a lander.
func toLand(work *wire.Landing, retry wire.Retry) fate {
	return fate{kind: wire.KindReview, review: &wire.Review{}, landing: work, retry: retry}
}
