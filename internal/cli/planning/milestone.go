package planning

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/quickadd"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func milestoneCommand() *cobra.Command {
	cmd := command.WithPlan(&cobra.Command{
		Use:   "milestone",
		Short: "Plan releases and iterations",
		Long:  "Plan releases and iterations. Alone, it lists them. Put a card in one with --milestone, in create or edit.",
		Example: `  planboard milestone create "Sprint 4" --start monday --due 2027-01-15
  planboard edit 12 --milestone "Sprint 4"
  planboard milestone close "Sprint 3"`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return command.Usagef("milestone has no command %q; to see a milestone, use `planboard milestone show NAME`", args[0])
			}
			return nil
		},
	}, listMilestones)
	cmd.AddCommand(
		command.WithPlan(&cobra.Command{Use: "list", Short: "List the milestones", Example: "  planboard milestone list", Args: command.Takes(0, 0)}, listMilestones),
		createMilestoneCommand(), showMilestoneCommand(), editMilestoneCommand(), closeMilestoneCommand(),
		changeMilestone(&cobra.Command{
			Use: "reopen NAME", Short: "Let a closed milestone take cards again", Example: `  planboard milestone reopen "Sprint 3"`,
		}, "Reopened", (*client.Client).ReopenMilestone),
		changeMilestone(&cobra.Command{
			Use: "delete NAME", Short: "Delete a milestone, and leave its cards with none", Example: `  planboard milestone delete "Sprint 3"`,
		}, "Deleted", (*client.Client).DeleteMilestone),
	)
	return cmd
}

func listMilestones(ctx context.Context, a *command.Action, plan wire.Plan) error {
	return command.Listing[wire.Milestone]{
		Heading: []string{"MILESTONE", "START", "DUE", "DONE", "CARDS", "STATE"},
		Empty:   `No milestones yet. Add one: planboard milestone create "NAME" --due DATE`,
		Row: func(m wire.Milestone) []string {
			fields, state := board.MilestoneFields(m), "open"
			if !m.Open() {
				state = "closed"
			}
			return []string{m.Name, fields.Start, fields.Due, strconv.Itoa(m.Done), strconv.Itoa(m.Total), state}
		},
	}.Report(a, a.Client.Milestones(ctx, plan.ID))
}

// withMilestone is command.WithPlan for a command whose one argument is a milestone's name.
func withMilestone(cmd *cobra.Command, act func(ctx context.Context, a *command.Action, planID, name string) error) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = command.Takes(1, 1), command.CompleteArgs(command.MilestoneNames)
	return command.WithPlan(cmd, func(ctx context.Context, a *command.Action, plan wire.Plan) error {
		return act(ctx, a, plan.ID, a.Arg(0))
	})
}

// milestoneWrite is a method of the client that changes the milestone with a name.
type milestoneWrite func(c *client.Client, ctx context.Context, planID, name string) (wire.Milestone, error)

func changeMilestone(cmd *cobra.Command, did string, write milestoneWrite) *cobra.Command {
	return withMilestone(cmd, func(ctx context.Context, a *command.Action, planID, name string) error {
		m, err := write(a.Client, ctx, planID, name)
		if err != nil {
			return err
		}
		return a.Report(m, func() {
			if m.Carried == 0 {
				a.Say("%s %s.", did, m.Name)
			} else {
				a.Say("%s %s: %s.", did, m.Name, standing(ctx, a.Client, m))
			}
		})
	})
}

func standing(ctx context.Context, c *client.Client, m wire.Milestone) string {
	if m.CarriedTo == nil {
		return say.Milestone(m, "")
	}
	heir, err := c.Milestone(ctx, m.PlanID, *m.CarriedTo)
	if err != nil && client.Code(err) != "not_found" {
		heir.Name = *m.CarriedTo
	}
	return say.Milestone(m, heir.Name)
}

// dateFlags adds --start and --due, and returns what reads them.
func dateFlags(cmd *cobra.Command) func() wire.MilestonePatch {
	flags := cmd.Flags()
	start := flags.String("start", "", "its first `date`, such as 2027-01-04, tomorrow or monday")
	due := flags.String("due", "", "its last `date`")
	read := func(flag, typed string) wire.Optional[string] {
		if day, understood := quickadd.ReadDay(typed, time.Now()); understood {
			typed = day.Format(time.DateOnly)
		}
		date := command.IfGiven(flags, flag, typed)
		date.Null = date.Given && typed == ""
		return date
	}
	return func() wire.MilestonePatch {
		return wire.MilestonePatch{Start: read("start", *start), Due: read("due", *due)}
	}
}

func createMilestoneCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME", Short: "Add a milestone", Example: `  planboard milestone create 1.0 --due 2027-03-01`}
	dates := dateFlags(cmd)
	return changeMilestone(cmd, "Added", func(c *client.Client, ctx context.Context, planID, name string) (wire.Milestone, error) {
		given := dates()
		return c.CreateMilestone(ctx, planID, wire.NewMilestone{Name: name, Start: given.Start.Value, Due: given.Due.Value})
	})
}

func editMilestoneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "edit NAME", Short: "Rename a milestone, or change its dates",
		Example: `  planboard milestone edit 1.0 --due 2027-03-15
  planboard milestone edit 1.0 --name Launch --start ""`,
	}
	dates := dateFlags(cmd)
	newName := cmd.Flags().String("name", "", "its new `name`")
	return changeMilestone(cmd, "Changed", func(c *client.Client, ctx context.Context, planID, name string) (wire.Milestone, error) {
		patch := dates()
		patch.Name = command.IfGiven(cmd.Flags(), "name", *newName)
		if patch == (wire.MilestonePatch{}) {
			return wire.Milestone{}, command.Usagef("say what to change, with --name, --start or --due")
		}
		return c.UpdateMilestone(ctx, planID, name, patch)
	})
}

func closeMilestoneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "close NAME", Short: "Close a milestone, and carry its unfinished cards over",
		Example: `  planboard milestone close "Sprint 3"
  planboard milestone close 1.0 --carry-to 1.1`,
	}
	heir := cmd.Flags().String("carry-to", "", "the `milestone` that takes the unfinished cards, or - for none; the next open one unless set")
	command.CompleteFlags(cmd, command.FlagCompletions{"carry-to": command.MilestoneNames})
	return changeMilestone(cmd, "Closed", func(c *client.Client, ctx context.Context, planID, name string) (wire.Milestone, error) {
		return c.CloseMilestone(ctx, planID, name, wire.MilestoneClosing{CarryTo: command.IfGiven(cmd.Flags(), "carry-to", *heir)})
	})
}

var burnUpListing = command.Listing[wire.BurnUpDay]{
	Heading: []string{"DAY", "CARDS", "DONE", "ADDED", "REMOVED"},
	Row: func(d wire.BurnUpDay) []string {
		return []string{d.Date, strconv.Itoa(d.Scope), strconv.Itoa(d.Done), strconv.Itoa(d.Added), strconv.Itoa(d.Removed)}
	},
}

func showMilestoneCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show NAME", Short: "Show a milestone, with its burn-up", Example: `  planboard milestone show "Sprint 4"`}
	return withMilestone(cmd, func(ctx context.Context, a *command.Action, planID, name string) (err error) {
		var shown struct {
			wire.Milestone
			BurnUp wire.BurnUp `json:"burn_up"`
		}
		if shown.Milestone, err = a.Client.Milestone(ctx, planID, name); err != nil {
			return err
		}
		if shown.BurnUp, err = a.Client.BurnUp(ctx, planID, shown.ID); err != nil {
			return err
		}
		return a.Report(shown, func() {
			fields := board.MilestoneFields(shown.Milestone)
			a.Say("%s", shown.Name)
			a.Field("Start", fields.Start)
			a.Field("Due", fields.Due)
			if !shown.Open() {
				a.Field("Closed", shown.ClosedAt.Local().Format(time.DateOnly))
			}
			a.Field("Cards", standing(ctx, a.Client, shown.Milestone))
			a.Field("Link", a.URL+"/plans/"+planID+"/milestones/"+shown.ID)
			if len(shown.BurnUp.Days) > 0 {
				a.Field("Scope", say.BurnUp(shown.BurnUp))
				a.Print("\n" + burnUpListing.Table(a.Width(), shown.BurnUp.Days))
			}
		})
	})
}
