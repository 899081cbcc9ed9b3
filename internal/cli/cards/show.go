package cards

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/steptext"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// maxShownDeps bounds the calls that show makes to name a card's dependencies.
const maxShownDeps = 20

func showCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "show [ID]",
		Short:             "Show a card, with its last run and its comments",
		Long:              "Show a card, with its last run and its comments. Inside a run, it needs no ID.",
		Example:           "  planboard show 12",
		Args:              command.Takes(0, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, cmp.Or(a.Arg(0), a.OwnTask()))
		if err != nil {
			return err
		}
		var page cardPage
		if !a.AsJSON {
			if page, err = readCardPage(ctx, a.Client, task); err != nil {
				return err
			}
		}
		return a.Report(task, func() { page.print(a) })
	})
}

// cardPage is a card, and what a person wants to see with it.
type cardPage struct {
	task       wire.Task
	parent     string
	milestone  wire.Milestone
	deps       []string
	duplicates []string
	runs       []wire.Run
	cost       wire.Cost
	comments   []wire.Comment
	requests   []wire.Step
}

func readCardPage(ctx context.Context, c *client.Client, task wire.Task) (page cardPage, err error) {
	page.task = task
	name := func(id string) (string, error) {
		other, err := c.Task(ctx, id)
		standing := string(other.State)
		if other.ClosedAs != "" {
			standing = say.Archived(other)
		}
		return fmt.Sprintf("#%d %s (%s)", other.Number, terminal.Line(other.Title), standing), err
	}
	if task.ParentID != nil {
		if page.parent, err = name(*task.ParentID); err != nil {
			return page, err
		}
	}
	if task.MilestoneID != nil {
		if page.milestone, err = c.Milestone(ctx, task.PlanID, *task.MilestoneID); err != nil {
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
	duplicates, err := c.Duplicates(ctx, task.ID)
	if err != nil {
		return page, err
	}
	for _, other := range duplicates {
		page.duplicates = append(page.duplicates, board.Ref(other.Number)+" "+terminal.Line(other.Title))
	}
	if page.runs, err = client.Collect(c.Runs(ctx, task.ID)); err != nil {
		return page, err
	}
	if page.cost, err = c.TaskCost(ctx, task.ID); err != nil {
		return page, err
	}
	if last := len(page.runs) - 1; last >= 0 && page.runs[last].Doing != nil && page.runs[last].Doing.Requests > 0 {
		if page.requests, err = command.Requests(ctx, c, page.runs[last].ID); err != nil {
			return page, err
		}
	}
	page.comments, err = client.Collect(c.Comments(ctx, task.ID))
	return page, err
}

func (p cardPage) print(a *command.Action) {
	task := p.task
	a.Say("#%d %s", task.Number, task.Title)
	a.Field("Column", command.ColumnAndNote(task))
	if board.ShowsWork(task) {
		a.Field("Commit", task.ReviewedCommit())
	}
	a.Field("Branch", command.BranchNews(task))
	a.Field("Stands on", board.StandsOnWords(task))
	printForge(a, task)
	a.Field("Review agent", task.AgentReview().Detail)
	if board.AwaitsVerdict(task) {
		a.Field("Warning", command.MissedWarning(p.comments))
	}
	a.Field("Assignee", task.Assignee)
	a.Field("Part of", p.parent)
	if task.Doc != nil {
		a.Field("Document", *task.Doc)
	}
	if task.Planning {
		a.Field("Planning", "its agent writes a plan for review")
	}
	a.Field("Milestone", p.milestone.Name)
	a.Field("Labels", strings.Join(task.Labels, ", "))
	if task.Due != nil {
		a.Field("Due", *task.Due)
	}
	a.Field("Priority", priorityText(task.Priority))
	a.Field("Effort", command.UnlessDefault(task.Effort, 1))
	a.Field("Capabilities", strings.Join(task.Capabilities, ", "))
	a.Field("Resources", strings.Join(task.Resources, ", "))
	a.Field("Workspace", task.Workspace)
	a.Field("Model", task.Model)
	a.Field("Reviewer", task.Reviewer)
	a.Field("Paths", strings.Join(task.Paths, ", "))
	if task.NeedsReview {
		a.Field("Review", "needed")
	}
	a.Field("Limits", fmt.Sprintf("%d of %s, %s a run",
		task.Retry.Failures, say.Count(task.MaxRetries, "failure"), command.Duration(time.Duration(task.MaxRuntimeS)*time.Second)))
	a.Field("All runs", say.CostInFull(p.cost))
	if task.BudgetUSD != nil {
		a.Field("Budget", say.Amount(*task.BudgetUSD))
	}
	a.Field("Metadata", command.UnlessDefault(string(task.Metadata), "{}"))
	a.Field("Id", task.ID)
	a.Field("Link", a.URL+"/tasks/"+task.ID)
	a.Section("Description", task.Description)
	a.Section("Check", task.Check)
	a.Section("Collides with", collisionsText(task))
	a.Section("Depends on", strings.Join(p.deps, "\n"))
	a.Section("Duplicates", strings.Join(p.duplicates, "\n"))
	work := p.work()
	for i, run := range p.runs {
		if i == len(p.runs)-1 || run.ID == work.ID {
			a.Print("\n")
			if task.PullRequest != nil {
				run.PullRequestURL = "" // it would open a second
			}
			printRun(a, run)
		}
	}
	for _, request := range p.requests {
		a.Print("\n" + steptext.Text(request, true))
		a.Field("Step", request.ID)
		a.Field("Options", steptext.Options(request))
	}
	for _, comment := range p.comments {
		a.Section(commentHeading(comment), comment.Body)
	}
}

func printForge(a *command.Action, task wire.Task) {
	if pull := task.PullRequest; pull != nil {
		a.Field("Pull request", fmt.Sprintf("%s (%s)", pull.URL, say.Pull(*pull)))
		for _, check := range pull.CheckList {
			a.Field("Forge's check", strings.TrimSuffix(fmt.Sprintf("%s %s: %s", check.Name, check.State, check.Description), ": "))
		}
	}
	if origin := task.Origin; origin != nil {
		a.Field("From", origin.URL)
		if origin.Intake != "" {
			a.Field("Intake", origin.Intake+", "+say.Reported(*origin))
		}
		if origin.EditWaits {
			a.Field("Edited there", fmt.Sprint("read it with: planboard issue-edit ", task.Number))
		}
	}
}

// work returns the attempt that is shown besides the last run: the one that is reviewed, or else the latest.
func (p cardPage) work() wire.Run {
	if run := board.ReviewedRun(p.task, p.runs); run != nil && board.ShowsWork(p.task) {
		return *run
	}
	for _, run := range slices.Backward(p.runs) {
		if run.Kind == wire.RunWork {
			return run
		}
	}
	return wire.Run{}
}

func printRun(a *command.Action, run wire.Run) {
	a.Say("%s by %s: %s, %s", command.RunTitle(run), run.Agent, command.Outcome(run), command.TimeTaken(run))
	a.Field("Run", run.ID)
	a.Field("Note", run.Note)
	if run.Doing != nil {
		a.Field("Now", run.Doing.Step)
	}
	a.Field("Session", say.Session(run))
	a.Field("Branch", run.Branch)
	a.Field("Commit", run.Commit)
	a.Field("Pull request", run.PullRequestURL)
	if tokens := run.Usage.InputTokens + run.Usage.OutputTokens; tokens > 0 {
		a.Field("Tokens", say.AtLeast(fmt.Sprint(tokens), run.Usage.Incomplete))
	} else if run.Usage.Incomplete {
		a.Field("Tokens", "unknown")
	}
	if run.Kind.CallsModel() {
		a.Field("Model", run.Usage.Model)
		a.Field("Cost", say.Cost(run.Usage.Cost()))
	}
	a.Field("Metadata", command.UnlessDefault(command.UnlessDefault(string(run.Metadata), "{}"), "null"))
	for _, artifact := range run.Artifacts {
		a.Field("Artifact", fmt.Sprintf("%s (%s)", artifact.Name, say.Count(artifact.Bytes, "byte")))
	}
	if run.Check != nil && run.Check.Passed {
		a.Field("Check", "passed")
	}
	a.Section("Summary", run.Summary)
	a.Section("Not in the commit", strings.Join(run.Kept(), "\n"))
	if command.Waited(run) {
		a.Section("Why it waits", run.Error)
	} else {
		a.Section("Error", run.Error)
	}
	if run.Check != nil && !run.Check.Passed {
		a.Section("The check failed", run.Check.Output)
	}
}
