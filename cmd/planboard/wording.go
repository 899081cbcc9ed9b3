package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func localTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// standing says what a card's column does not: who works on it, or what holds it. It is often empty.
func standing(task wire.Task) string {
	switch {
	case task.Archived:
		return "archived"
	case task.Run != nil && task.Run.Kind == wire.RunLand:
		return "landing: " + task.Run.Agent
	case task.Run != nil:
		return fmt.Sprintf("running: %s, attempt %d", task.Run.Agent, task.Run.Attempt)
	case task.Blocked != nil && task.Blocked.GaveUp:
		return task.Blocked.Reason // it starts with "gave up"
	case task.Blocked != nil:
		return strings.TrimSuffix("blocked: "+task.Blocked.Reason, ": ")
	case task.Landing != nil:
		return "waits for a lander"
	case task.Review != nil && task.Review.Unverified:
		return "unverified: no runner passed its check"
	case task.State != wire.StateDone && task.WaitingCount > 0:
		return "waits for " + waits(task)
	case task.Retry.At != nil && task.Retry.At.After(time.Now()):
		return "retries at " + task.Retry.At.Local().Format(time.TimeOnly)
	}
	return ""
}

func waits(task wire.Task) string {
	var names []string
	for _, wait := range task.WaitingFor {
		names = append(names, board.Ref(wait.Number))
	}
	if more := task.WaitingCount - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return strings.Join(names, ", ")
}

// place is a card's column, with its standing.
func place(task wire.Task) string {
	if note := standing(task); note != "" {
		return fmt.Sprintf("%s (%s)", task.Status, note)
	}
	return task.Status
}

// reportCard tells what a write did to a card, and where that leaves it.
func (a *action) reportCard(did string, task wire.Task, err error) error {
	if err != nil {
		return err
	}
	return a.report(task, func() { a.say("%s #%d %s, now in %s", did, task.Number, quoted(task.Title), place(task)) })
}

// quoted differs from %q in leaving other scripts' joiners and a title's own quotes as they are.
func quoted(text string) string { return `"` + text + `"` }

func outcomeOf(run wire.Run) string {
	switch {
	case run.Outcome == nil:
		return "running"
	case run.GaveUp:
		return string(*run.Outcome) + ", gave up"
	}
	return string(*run.Outcome)
}

func timeTaken(run wire.Run) string {
	end := time.Now()
	if run.EndedAt != nil {
		end = *run.EndedAt
	}
	return length(max(end.Sub(run.StartedAt), 0))
}

// length writes a time as the flags take it, such as 1h rather than 1h0m0s.
func length(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.Round(time.Second).String())
}

func costOf(usage wire.Usage) string {
	if usage.CostUSD == nil {
		return ""
	}
	return say.Dollars(*usage.CostUSD)
}

// unlessUsual is a value as text, or "" if it is the usual one, so that only what applies is shown.
func unlessUsual[T comparable](value, usual T) string {
	if value == usual {
		return ""
	}
	return fmt.Sprint(value)
}

func runName(kind wire.RunKind, attempt int) string {
	if kind == wire.RunLand {
		return "a landing"
	}
	return fmt.Sprint("attempt ", attempt)
}
