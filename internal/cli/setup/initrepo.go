package setup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/remote"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
	"github.com/planboard-dev/planboard/internal/text/hint"
	"github.com/planboard-dev/planboard/wire"
)

// clone is what init can tell of the git repository that it is run in.
type clone struct {
	top, name, base, check string
	hasRemote              bool
	// remote is the address of origin, or else of the only remote, or "".
	remote string
}

var notInRepoName = regexp.MustCompile(`[^0-9A-Za-z_.]+`)

// findClone returns nil outside a repository.
func findClone(ctx context.Context) *clone {
	git := func(args ...string) string {
		out, _ := exec.CommandContext(ctx, "git", args...).Output()
		return strings.TrimSpace(string(out))
	}
	c := &clone{top: git("rev-parse", "--show-toplevel"), hasRemote: git("remote") != ""}
	if c.top == "" {
		return nil
	}
	for _, name := range []string{"origin", git("remote")} {
		c.remote = cmp.Or(c.remote, git("config", "--get", "remote."+name+".url"))
	}
	c.name = cmp.Or(strings.Trim(notInRepoName.ReplaceAllString(filepath.Base(c.top), "-"), "-."), "app")
	c.base = cmp.Or(strings.TrimPrefix(git("symbolic-ref", "refs/remotes/origin/HEAD"), "refs/remotes/origin/"), git("branch", "--show-current"))
	for _, guess := range [][2]string{{"go.mod", "go test ./..."}, {"Cargo.toml", "cargo test"}, {"package.json", "npm test"}} {
		if _, err := os.Stat(filepath.Join(c.top, guess[0])); err == nil {
			c.check = cmp.Or(c.check, guess[1])
		}
	}
	return c
}

// workflowFlags are how init sets up a plan for agents.
type workflowFlags struct {
	repo, base, check, agentsTake, agentLabel, reviewAgent, reviewer string
	stackDepth, escalateAfterS                                       int
	land, stack, yes                                                 bool
	// asked means that a person has answered questions in their place.
	asked bool
}

func (f *workflowFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVarP(&f.yes, "yes", "y", false, "set the plan up for this git repository, with the suggested answers")
	flags.StringVar(&f.repo, "repo", "", "new cards are worked on in the repository of this `name`")
	flags.StringVar(&f.base, "base", "", "the `branch` that work starts from and lands on")
	flags.StringVar(&f.check, "check", "", "a shell `command` that must pass on each new card")
	flags.BoolVar(&f.land, "land", false, "a card is done only once a runner has merged it into the base branch")
	flags.BoolVar(&f.stack, "stack", false, "a card may start on its dependencies' work while that is in review")
	flags.IntVar(&f.stackDepth, "stack-depth", 0, "how many unreviewed `cards` deep a stack may go; 5 at first")
	flags.StringVar(&f.agentsTake, "agents-take", "", "which ready cards agents take: any, or assigned")
	flags.StringVar(&f.agentLabel, "agent-label", "", "with assigned, agents also take the cards that have this `label`")
	flags.StringVar(&f.reviewAgent, "review-agent", "", "the `name` of an agent that reviews work before a person does; \"\" for none")
	flags.StringVar(&f.reviewer, "reviewer", "", "the `name` of the person who gets reviews and questions first; \"\" for whoever asked for each card")
	flags.Var((*command.SecondsFlag)(&f.escalateAfterS), "escalate-after", "how long those wait before the plan's admins get them too, such as 4h; 24h at first")
	command.CompleteFlags(cmd, command.FlagCompletions{"review-agent": command.AgentNames})
	command.CompleteChoices(cmd, "agents-take", wire.AgentsTakeChoices)
}

// workflowChange is a change to a plan's workflow. Its defaults are laid over those that the plan has.
type workflowChange struct {
	wire.WorkflowFields
	workspace, check wire.Optional[string]
}

func (s workflowChange) over(defaults wire.Defaults) wire.WorkflowFields {
	if s.workspace.Given || s.check.Given {
		defaults.Workspace, defaults.Check = cmp.Or(s.workspace, defaults.Workspace), cmp.Or(s.check, defaults.Check)
		s.Defaults = wire.Set(defaults)
	}
	return s.WorkflowFields
}

// choose returns what the flags say or, if they say nothing and it may ask, what the person does.
func (f *workflowFlags) choose(a *command.Action, found *clone, mayAsk bool) (workflowChange, error) {
	flags := a.Cmd.Flags()
	s := workflowChange{check: command.IfGiven(flags, "check", f.check), workspace: command.IfGiven(flags, "repo", wire.RepoWorkspace+f.repo), WorkflowFields: wire.WorkflowFields{
		BaseBranch: command.IfGiven(flags, "base", f.base), Land: command.IfGiven(flags, "land", f.land),
		AgentsTake: command.IfGiven(flags, "agents-take", wire.AgentsTake(f.agentsTake)), AgentLabel: command.IfGiven(flags, "agent-label", f.agentLabel),
		ReviewAgent: command.IfGiven(flags, "review-agent", f.reviewAgent),
		Reviewer:    command.IfGiven(flags, "reviewer", f.reviewer), EscalateAfterS: command.IfGiven(flags, "escalate-after", f.escalateAfterS),
		Stack: command.IfGiven(flags, "stack", f.stack), StackDepth: command.IfGiven(flags, "stack-depth", f.stackDepth),
	}}
	if f.agentLabel != "" {
		s.AgentsTake = cmp.Or(s.AgentsTake, wire.Set(wire.TakeAssigned))
	}
	switch {
	case f.yes && found == nil:
		return s, command.Usagef("--yes sets up a git repository, and this folder is not in one")
	case f.yes:
		s.workspace, s.check = cmp.Or(s.workspace, wire.Set(wire.RepoWorkspace+found.name)), cmp.Or(s.check, wire.Set(found.check))
		s.BaseBranch, s.Land = cmp.Or(s.BaseBranch, wire.Set(found.base)), cmp.Or(s.Land, wire.Set(found.hasRemote))
	case s == workflowChange{} && found != nil && mayAsk && !a.AsJSON && atTerminal():
		f.asked = true
		return found.offer(newInterview(a.Cmd))
	}
	return s, nil
}

func (c *clone) offer(ask *interview) (s workflowChange, _ error) {
	if !ask.agrees("This folder is in the git repository " + c.name + ". Have agents work on branches of it?") {
		return s, ask.err
	}
	s.workspace, s.BaseBranch = wire.Set(wire.RepoWorkspace+c.name), wire.Set(ask.text("Which branch does work start from?", c.base))
	if check := ask.text("Which command must pass on each card, or none?", cmp.Or(c.check, "none")); check != "none" {
		s.check = wire.Set(check)
	}
	s.Land = wire.Set(c.hasRemote && ask.agrees("When you approve a card, merge it into "+s.BaseBranch.Value+" and push?"))
	if !ask.agrees("May agents take any ready card?") {
		s.AgentsTake, s.AgentLabel = wire.Set(wire.TakeAssigned), wire.Set(ask.text("Besides those assigned to them, they take cards with which label?", "agent"))
	}
	return s, ask.err
}

// describeWorkflow says how a plan is set up, and what to do next.
func describeWorkflow(ctx context.Context, a *command.Action, plan wire.Plan, found *clone) {
	a.Field("Review agent", plan.ReviewAgent)
	a.Field("Reviewer", plan.Reviewer)
	repo := plan.DefaultRepo()
	if repo == "" {
		if found != nil {
			a.Hint("To have agents work on branches of this git repository: planboard init --yes")
		}
		return
	}
	a.Field("Repository", repo)
	a.Field("Base branch", cmp.Or(plan.BaseBranch, "its default"))
	a.Field("Check", plan.Defaults.Check.Value)
	joined := slices.Contains(plan.JoinedRepos, repo)
	switch {
	case joined:
		a.Field("Approving", "merges a card's pull request")
	case plan.Land:
		a.Field("Approving", "merges a card into the base branch")
	default:
		a.Field("Approving", "makes a card done, and merges nothing")
	}
	if plan.Stack {
		a.Field("Stacks", fmt.Sprintf("up to %d unreviewed cards deep", plan.StackDepth))
	}
	if plan.AgentsTake == wire.TakeAssigned {
		a.Field("Agents take", strings.TrimSuffix("cards assigned to them, or labelled "+plan.AgentLabel, ", or labelled "))
	}
	runner := hint.ForPlan("", plan.Workflow).Joined(plan.JoinedRepos) // init has linked this folder to the plan
	if runner.Sandbox = sandbox.Works(ctx); !runner.Sandbox {
		a.Hint("Its agent will have no sandbox; `planboard doctor` says what one needs.")
	}
	if found == nil {
		runner.PlanID = plan.ID
		a.Hint("Start a runner in a clone of %s: %s", repo, runner.Command())
		return
	}
	if !joined && remote.Page(found.remote) != nil {
		a.Hint("If %s is protected, or you want pull requests: planboard repo join", cmp.Or(plan.BaseBranch, "the base branch"))
	}
	runner.Path, runner.NoRemote = relativePath(found.top), !found.hasRemote
	a.Hint("Start a runner: %s", runner.Command())
}

func relativePath(to string) string {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	path, _ := filepath.Rel(here, to)
	return path
}
