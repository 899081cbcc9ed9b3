package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func digestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Say what finished, failed, waits for a person and was spent",
		Example: `  planboard digest
  planboard digest --since 18:00`,
		Args: takes(0, 0),
	}
	since := cmd.Flags().String("since", "24h", "a `time` such as 18:00 or 2027-01-31, or how long ago, such as 12h or 7d")
	return withAction(cmd, func(ctx context.Context, a *action) error {
		plan, err := a.plan(ctx)
		if err != nil {
			return err
		}
		digest, err := a.client.Digest(ctx, plan.ID, withZone(*since, time.Now()))
		if err != nil {
			return err
		}
		return a.report(digest, func() { printDigest(a, plan, digest) })
	})
}

// withZone writes a local time as the server needs it. A time of day is the last one that has passed.
func withZone(text string, now time.Time) string {
	if clock, err := time.Parse("15:04", text); err == nil {
		at := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), 0, 0, now.Location())
		if at.After(now) {
			at = at.AddDate(0, 0, -1)
		}
		return at.Format(time.RFC3339)
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04"} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at.Format(time.RFC3339)
		}
	}
	return text
}

func printDigest(a *action, plan wire.Plan, digest wire.Digest) {
	a.say("%s, since %s", plan.Name, localTime(digest.Since))
	for _, part := range []struct {
		heading string
		wire.DigestPart
	}{{"Finished", digest.Finished}, {"Failed", digest.Failed}, {"Waiting for a person", digest.Waiting}, {"Waiting to land", digest.Landing}} {
		if part.Count == 0 {
			continue
		}
		a.out.print(fmt.Sprintf("\n%s (%d)\n", part.heading, part.Count))
		for _, item := range part.Items {
			a.indented(2, fmt.Sprintf("#%d %s (%s)", item.Number, item.Title, item.State))
			a.indented(4, item.Detail)
			if item.State == wire.StateReview && item.PullRequestURL != "" {
				a.out.print("    " + terminal.Line(item.PullRequestURL) + "\n")
			}
		}
		if more := part.Count - len(part.Items); more > 0 {
			a.indented(2, fmt.Sprintf("and %d more", more))
		}
	}
	a.out.print("\n")
	for _, agent := range digest.Paused {
		a.say("%s is paused until %s: %s", agent.Name, localTime(agent.Paused.Until), agent.Paused.Reason)
	}
	cost := say.Dollars(digest.Spent.CostUSD)
	switch unpriced := digest.Spent.Unpriced; {
	case unpriced > 0 && unpriced == digest.Runs:
		cost = "cost unknown"
	case unpriced > 0:
		cost += fmt.Sprintf(", and %s of unknown cost", say.Count(unpriced, "run"))
	}
	a.say("Spent: %s, %d tokens, %s", say.Count(digest.Runs, "run"), digest.Spent.Tokens, cost)
	if digest.Spent.Running > 0 {
		a.say("Still running: %d", digest.Spent.Running)
	}
}

// indented prints a line that fits the terminal, unless it is empty.
func (a *action) indented(by int, text string) {
	if text != "" {
		a.out.print(terminal.Cut(fmt.Sprintf("%*s%s", by, "", terminal.Line(text)), a.width()) + "\n")
	}
}
