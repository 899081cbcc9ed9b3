package setup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [NAME]",
		Short: "Make a plan, and remember it for this folder",
		Long: `Make a plan with columns for agents, and remember it for this folder and those
below it. NAME is the folder's by default. With --plan, remember a plan that
exists instead.

In a git repository, it offers to set the plan up for it. The flags answer those
questions, and change a plan that the folder has already.

It also offers to join the plan to the forge of the clone's remote, so that cards
go by pull request. It asks for that forge's token, or reads ` + forgeTokenVariable + `.

The plan's id goes in a file called ` + command.PlanFile + `, which is safe to commit.`,
		Example: `  planboard init "Release 2.0"
  planboard init --plan "Release 1.0"
  planboard init --repo app --base main --check 'make test' --land`,
		Args: command.Takes(0, 1),
	}
	var workflow workflowFlags
	workflow.addTo(cmd)
	var forge joinFlags
	forge.addTo(cmd)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		dir, err := os.Getwd()
		if err != nil {
			return fmt.Errorf("cannot tell which folder this is: %w", err)
		}
		path := filepath.Join(dir, command.PlanFile)
		if a.Cmd.Flags().Changed("plan") && len(a.Args) > 0 {
			return command.Usagef("give a NAME to make a plan, or --plan to use one that exists, but not both")
		}
		// Opened first, so that a folder which cannot be written leaves no stray plan behind.
		draft, err := os.CreateTemp(dir, command.PlanFile+"-")
		if err != nil {
			return fmt.Errorf("cannot remember a plan in this folder: %w", err)
		}
		defer os.Remove(draft.Name())
		defer draft.Close()

		found := findClone(ctx)
		plan, made, err := planForFolder(ctx, a, path, func(isNew bool) (workflowChange, error) { return workflow.choose(a, found, isNew) })
		if err != nil {
			return err
		}
		if err := rememberPlan(draft, path, plan.ID); err != nil {
			return fmt.Errorf("plan %s exists, but this folder cannot remember it: %w", plan.ID, err)
		}
		repo, err := forge.joinAtInit(ctx, a, plan, found, workflow.asked, workflow.yes)
		if err == nil && repo.Name != "" {
			plan, err = a.Client.Plan(ctx, plan.ID)
		}
		if err != nil {
			a.Hint("This folder uses plan %s. Its repository is not joined; try that again with: planboard repo join", command.Quoted(plan.Name))
			return err
		}
		tellTeam := offerTeam(a, plan, found)
		return a.Report(plan, func() {
			if made {
				a.Say("Made plan %s, and remembered it in %s", command.Quoted(plan.Name), command.PlanFile)
			} else {
				a.Say("This folder uses plan %s", command.Quoted(plan.Name))
			}
			a.Say("Board: %s/plans/%s", a.URL, plan.ID)
			describeJoin(a, repo)
			describeWorkflow(ctx, a, plan, found)
			tellTeam()
			if plan.Total == 0 {
				a.Hint(`Next, add a card: planboard create "TITLE"`)
			}
			if os.Getenv("PLANBOARD_PLAN") != "" {
				a.Hint("PLANBOARD_PLAN is set, and comes before this folder's plan; unset it.")
			}
		})
	})
}

// planForFolder makes no second plan when init is merely repeated.
func planForFolder(ctx context.Context, a *command.Action, path string, choose func(isNew bool) (workflowChange, error)) (plan wire.Plan, made bool, err error) {
	if a.Cmd.Flags().Changed("plan") {
		if plan, err = a.FindPlan(ctx, a.PlanName); err != nil {
			return plan, false, err
		}
	} else if command.NearestPlanFile() == path {
		if had, err := a.RememberedPlan(ctx, path); err == nil && !had.Archived && cmp.Or(a.Arg(0), had.Name) == had.Name {
			plan = had
		}
	}
	made = plan.ID == ""
	chosen, err := choose(made)
	switch {
	case err != nil:
	case made:
		name := cmp.Or(a.Arg(0), filepath.Base(filepath.Dir(path)))
		plan, err = a.Client.CreatePlan(ctx, wire.NewPlan{Name: name, Template: "agents", WorkflowFields: chosen.over(wire.Defaults{})})
	case chosen != workflowChange{}:
		plan, err = a.Client.UpdatePlan(ctx, plan.ID, wire.PlanPatch{WorkflowFields: chosen.over(plan.Defaults)})
	}
	return plan, made, err
}

// rememberPlan renames a draft into place, since writing to the path would follow a symlink there.
func rememberPlan(draft *os.File, path, id string) error {
	if _, err := draft.WriteString(id + "\n"); err != nil {
		return err
	}
	if err := draft.Close(); err != nil {
		return err
	}
	if err := os.Chmod(draft.Name(), 0o644); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
