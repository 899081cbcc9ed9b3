package command

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// LocalTime writes a time to the minute, in this machine's zone.
func LocalTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// CardNote says what a card's column does not: who works on it, or what holds it. It is often empty.
func CardNote(task wire.Task) string {
	note := standingNote(task)
	if names := board.CollidesWithWords(task); names != "" {
		return strings.TrimPrefix(note+"; collides with "+names, "; ")
	}
	return note
}

func standingNote(task wire.Task) string {
	switch {
	case task.Archived:
		return say.Archived(task)
	case task.Run != nil && task.Run.Kind == wire.RunLand:
		return "landing: " + task.Run.Agent
	case task.BeingReviewed():
		return "reviewing: " + task.Run.Agent
	case task.BeingAnswered():
		return "answering: " + task.Run.Agent
	case task.BeingUpdated():
		return "updating: " + task.Run.Agent
	case task.BeingCombined():
		return "checking its feature: " + task.Run.Agent
	case task.Run != nil:
		return fmt.Sprintf("running: %s, attempt %d", task.Run.Agent, task.Run.Attempt)
	case task.Blocked != nil && task.Blocked.GaveUp:
		return task.Blocked.Reason // it starts with "gave up"
	case task.Blocked != nil:
		return strings.TrimSuffix("blocked: "+task.Blocked.Reason, ": ")
	case task.HeldByStack() && task.Landing != nil:
		return "accepted; waits for " + board.StackWaitsFor(task)
	case task.State == wire.StateReview && task.StackStatus() == wire.StackWaits:
		return "stands on " + board.StandsOnWords(task)
	case task.State == wire.StateReview && task.HeldByStack():
		return "waits for " + board.StackWaitsFor(task)
	case task.MergeWaitsFor() != "":
		return "waits for " + task.MergeWaitsFor()
	case task.Landing != nil && task.Retry.At != nil && task.Retry.At.After(time.Now()):
		return "waiting to land; tried again at " + task.Retry.At.Local().Format(time.TimeOnly)
	case task.Landing != nil:
		return "waits for a lander"
	case task.Review != nil && task.Review.Unverified:
		return "unverified: no runner passed its check"
	case task.AgentReview().Status == wire.AgentReviewWaiting:
		return "waits for " + task.AgentReview().Name + " to review it"
	case task.State != wire.StateDone && task.WaitingCount > 0:
		return "waits for " + waits(task)
	case task.Retry.At != nil && task.Retry.At.After(time.Now()):
		return "retries at " + task.Retry.At.Local().Format(time.TimeOnly)
	case board.AsPushed(task) && !board.ShowsWork(task):
		return "waits for a runner to read the new commit"
	case board.CanTakeBranch(task):
		return "its branch has moved on to " + say.Commit(task.Work.MovedTo)
	case board.ShowsWork(task) && board.ChangesNothing(task):
		return "nothing changed"
	case task.PullRequest.IsOpen():
		return fmt.Sprintf("pull request #%d: %s", task.PullRequest.Number, say.Checks(*task.PullRequest))
	case task.State == wire.StateReview && task.Work != nil && task.Work.NoPull != "":
		return "no pull request could be opened: " + task.Work.NoPull
	}
	return ""
}

func waits(task wire.Task) string {
	var names []string
	for _, wait := range task.WaitingFor {
		names = append(names, board.WaitName(wait))
	}
	if more := task.WaitingCount - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return strings.Join(names, ", ")
}

// ColumnAndNote is a card's column, with its CardNote.
func ColumnAndNote(task wire.Task) string {
	if note := CardNote(task); note != "" {
		return fmt.Sprintf("%s (%s)", task.Status, note)
	}
	return task.Status
}

// ReportCard tells what a write did to a card, and where that leaves it.
func (a *Action) ReportCard(did string, task wire.Task, err error) error {
	if err != nil {
		return err
	}
	return a.Report(task, func() { a.SayCard(did, task) })
}

// SayCard is ReportCard's line.
func (a *Action) SayCard(did string, task wire.Task) {
	a.Say("%s #%d %s, now in %s", did, task.Number, Quoted(task.Title), ColumnAndNote(task))
}

// Quoted differs from %q in leaving other scripts' joiners and a title's own quotes as they are.
func Quoted(text string) string { return `"` + text + `"` }

// Outcome says how a run ended, or that it has not.
func Outcome(run wire.Run) string {
	switch {
	case run.Outcome == nil:
		return "running"
	case run.GaveUp:
		return OutcomeName(run.Kind, *run.Outcome) + ", gave up"
	case run.NothingChanged():
		return OutcomeName(run.Kind, *run.Outcome) + ", nothing changed"
	}
	return OutcomeName(run.Kind, *run.Outcome)
}

// OutcomeName is an outcome as the API has it, but for a landing that must wait.
func OutcomeName(kind wire.RunKind, outcome wire.Outcome) string {
	if wire.WaitedToLand(kind, outcome) {
		return "waiting to land"
	}
	return string(outcome)
}

// Waited reports whether a run is a landing that had to wait.
func Waited(run wire.Run) bool {
	return run.Outcome != nil && wire.WaitedToLand(run.Kind, *run.Outcome)
}

// BranchNews says what a card's branch has besides the commit that is reviewed, and how to review that. It is often empty.
func BranchNews(task wire.Task) string {
	news := board.BranchNews(task)
	if board.CanTakeBranch(task) {
		news += fmt.Sprintf(" To review the new commit: planboard take-branch %d", task.Number)
	}
	return news
}

// TimeTaken says how long a run took, or has taken so far.
func TimeTaken(run wire.Run) string {
	end := time.Now()
	if run.EndedAt != nil {
		end = *run.EndedAt
	}
	return Duration(max(end.Sub(run.StartedAt), 0))
}

// Duration writes a time as the flags take it, such as 1h rather than 1h0m0s.
func Duration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.Round(time.Second).String())
}

// Cost is a cost in dollars, or "" if it is unknown.
func Cost(usage wire.Usage) string {
	if usage.CostUSD == nil {
		return ""
	}
	return say.Cost(usage.Cost())
}

// UnlessDefault is a value as text, or "" if it is the usual one, so that only what applies is shown.
func UnlessDefault[T comparable](value, usual T) string {
	if value == usual {
		return ""
	}
	return fmt.Sprint(value)
}

// RunName is what a sentence calls a run.
func RunName(kind wire.RunKind, attempt int) string {
	if kind == wire.RunLand {
		return "a landing"
	}
	if kind == wire.RunReview {
		return fmt.Sprint("a review of attempt ", attempt)
	}
	if kind == wire.RunAnswer {
		return fmt.Sprint("an answer about attempt ", attempt)
	}
	if kind == wire.RunUpdate {
		return fmt.Sprint("an update of attempt ", attempt)
	}
	if kind == wire.RunWhole {
		return "a check on its whole feature"
	}
	return fmt.Sprint("attempt ", attempt)
}

// RunTitle is what a heading calls a run.
func RunTitle(run wire.Run) string {
	if number := run.PullNumber(); number > 0 {
		return fmt.Sprint("Pull request #", number)
	}
	if run.Kind == wire.RunLand {
		return "Landing"
	}
	if run.Kind == wire.RunReview {
		return fmt.Sprint("Review of attempt ", run.Attempt)
	}
	if run.Kind == wire.RunAnswer {
		return fmt.Sprint("Answer about attempt ", run.Attempt)
	}
	if run.Kind == wire.RunUpdate {
		return fmt.Sprint("Update of attempt ", run.Attempt)
	}
	if run.Kind == wire.RunWhole {
		return "Check on the whole feature"
	}
	return fmt.Sprint("Attempt ", run.Attempt)
}

// ReportVerdict tells what came of complete, fail or block.
func (a *Action) ReportVerdict(ctx context.Context, run wire.Run, err error) error {
	if err != nil {
		return err
	}
	return a.Report(run, func() {
		if run.Outcome == nil && run.Verdict != nil {
			a.Say("Recorded as %s. It takes effect when the worker exits", run.Verdict.Outcome)
			return
		}
		line := fmt.Sprintf("Run %s ended: %s", run.ID, Outcome(run))
		// A run's own token may have ended with it, which is no failure of this command.
		if task, err := a.Client.With(client.WithRetryFor(0)).Task(ctx, run.TaskID); err == nil {
			line += fmt.Sprintf(". #%d is now in %s", task.Number, ColumnAndNote(task))
		}
		a.Say("%s", line)
	})
}

// EditableFields are the fields that people write. A change to any other follows from something that has its own line.
var EditableFields = editableFields()

func editableFields() (names []string) {
	for field := range reflect.TypeFor[wire.TaskFields]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "status" { // a change of column is a move
			names = append(names, name)
		}
	}
	return names
}

// KindOf says whether a name is a person's or an agent's. The admin token is neither.
func KindOf(name string, kind wire.ActorKind) string {
	if kind == wire.Agent && !naming.IsAgent(name, kind) {
		return "admin token"
	}
	return string(kind)
}

// Author says who wrote a comment.
func Author(comment wire.Comment) string {
	return fmt.Sprintf("%s (%s)", comment.Author, KindOf(comment.Author, comment.AuthorKind))
}
