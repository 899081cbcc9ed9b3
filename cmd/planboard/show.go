package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// maxShownDeps bounds the calls that show makes to name a card's dependencies.
const maxShownDeps = 20

func showCommand() *cobra.Command {
	return withAction(&cobra.Command{
		Use:               "show [ID]",
		Short:             "Show a card, with its last run and its comments",
		Long:              "Show a card, with its last run and its comments. Inside a run, it needs no ID.",
		Example:           "  planboard show 12",
		Args:              takes(0, 1),
		ValidArgsFunction: completeArgs(cardNumbers),
	}, func(ctx context.Context, a *action) error {
		task, err := a.card(ctx, cmp.Or(a.arg(0), a.ownTask()))
		if err != nil {
			return err
		}
		var page cardPage
		if !a.asJSON {
			if page, err = readCardPage(ctx, a.client, task); err != nil {
				return err
			}
		}
		return a.report(task, func() { page.print(a) })
	})
}

// cardPage is a card, and what a person wants to see with it.
type cardPage struct {
	task     wire.Task
	parent   string
	deps     []string
	runs     []wire.Run
	comments []wire.Comment
}

func readCardPage(ctx context.Context, c *client.Client, task wire.Task) (page cardPage, err error) {
	page.task = task
	name := func(id string) (string, error) {
		other, err := c.Task(ctx, id)
		return fmt.Sprintf("#%d %s (%s)", other.Number, terminal.Line(other.Title), other.State), err
	}
	if task.ParentID != nil {
		if page.parent, err = name(*task.ParentID); err != nil {
			return page, err
		}
	}
	for i, id := range task.Deps {
		if i == maxShownDeps {
			page.deps = append(page.deps, fmt.Sprintf("and %d more", len(task.Deps)-i))
			break
		}
		dep, err := name(id)
		if err != nil {
			return page, err
		}
		page.deps = append(page.deps, dep)
	}
	if page.runs, err = client.Collect(c.Runs(ctx, task.ID)); err != nil {
		return page, err
	}
	page.comments, err = client.Collect(c.Comments(ctx, task.ID))
	return page, err
}

func (p cardPage) print(a *action) {
	task := p.task
	a.say("#%d %s", task.Number, task.Title)
	a.field("Column", place(task))
	a.field("Assignee", task.Assignee)
	a.field("Part of", p.parent)
	if task.Doc != nil {
		a.field("Document", *task.Doc)
	}
	if task.Planning {
		a.field("Planning", "its agent writes a plan for review")
	}
	a.field("Labels", strings.Join(task.Labels, ", "))
	if task.Due != nil {
		a.field("Due", *task.Due)
	}
	a.field("Priority", unlessUsual(task.Priority, 0))
	a.field("Effort", unlessUsual(task.Effort, 1))
	a.field("Capabilities", strings.Join(task.Capabilities, ", "))
	a.field("Resources", strings.Join(task.Resources, ", "))
	a.field("Workspace", task.Workspace)
	a.field("Paths", strings.Join(task.Paths, ", "))
	if task.NeedsReview {
		a.field("Review", "needed")
	}
	a.field("Limits", fmt.Sprintf("%d of %s, %s a run",
		task.Retry.Failures, say.Count(task.MaxRetries, "failure"), length(time.Duration(task.MaxRuntimeS)*time.Second)))
	a.field("Metadata", unlessUsual(string(task.Metadata), "{}"))
	a.field("Id", task.ID)
	a.field("Link", a.url+"/tasks/"+task.ID)
	a.passage("Description", task.Description)
	a.passage("Check", task.Check)
	a.passage("Depends on", strings.Join(p.deps, "\n"))
	// A landing is shown with the work that it was to land.
	for i, run := range p.runs {
		later := p.runs[i+1:]
		if len(later) == 0 || run.Kind == wire.RunWork && !slices.ContainsFunc(later, func(r wire.Run) bool { return r.Kind == wire.RunWork }) {
			a.out.print("\n")
			printRun(a, run)
		}
	}
	for _, comment := range p.comments {
		a.passage(fmt.Sprintf("Comment by %s (%s), %s", comment.Author, comment.AuthorKind, localTime(comment.CreatedAt)), comment.Body)
	}
}

// field prints a named value, unless it is empty.
func (a *action) field(name, value string) {
	if value != "" {
		a.out.print(fmt.Sprintf("  %-13s %s\n", name, terminal.Line(value)))
	}
}

func printRun(a *action, run wire.Run) {
	what := fmt.Sprint("Attempt ", run.Attempt)
	if run.Kind == wire.RunLand {
		what = "Landing"
	}
	a.say("%s by %s: %s, %s", what, run.Agent, outcomeOf(run), timeTaken(run))
	a.field("Run", run.ID)
	a.field("Note", run.Note)
	a.field("Branch", run.Branch)
	a.field("Commit", run.Commit)
	a.field("Pull request", run.PullRequestURL)
	a.field("Tokens", unlessUsual(run.Usage.InputTokens+run.Usage.OutputTokens, 0))
	if run.Kind == wire.RunWork {
		a.field("Cost", cmp.Or(costOf(run.Usage), "unknown"))
	}
	a.field("Metadata", unlessUsual(unlessUsual(string(run.Metadata), "{}"), "null"))
	for _, artifact := range run.Artifacts {
		a.field("Artifact", fmt.Sprintf("%s (%s)", artifact.Name, say.Count(artifact.Bytes, "byte")))
	}
	if run.Check != nil && run.Check.Passed {
		a.field("Check", "passed")
	}
	a.passage("Summary", run.Summary)
	a.passage("Error", run.Error)
	if run.Check != nil && !run.Check.Passed {
		a.passage("The check failed", run.Check.Output)
	}
}
