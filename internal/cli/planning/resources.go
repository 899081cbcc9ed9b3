package planning

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

var resourceListing = command.Listing[wire.Resource]{
	Heading: []string{"RESOURCE", "UNITS", "HELD BY", "WAITING"},
	Empty:   "No resource is declared or in use. Declare one: planboard resources gpu --units 2",
	Row: func(r wire.Resource) []string {
		var holders []string
		for _, holder := range r.Holders {
			holders = append(holders, holder.Agent)
		}
		return []string{r.Name, strconv.Itoa(r.Units), strings.Join(holders, ", "), strings.Join(r.Waiting, ", ")}
	},
}

func resourcesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resources [NAME]",
		Short:   "List the plan's resources, or say how many units one has",
		Example: "  planboard resources gpu --units 2\n  planboard resources",
		Args:    command.Takes(0, 1),
	}
	units := cmd.Flags().Int("units", 1, "how many can use it at once")
	forget := cmd.Flags().Bool("forget", false, "undeclare it, so that it has one unit")
	cmd.MarkFlagsMutuallyExclusive("units", "forget")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		var resource wire.Resource
		switch changes := *forget || cmd.Flags().Changed("units"); {
		case err != nil:
		case changes != (len(a.Args) == 1):
			err = command.Usagef("give a NAME with --units or --forget, or nothing to list them")
		case !changes:
			return resourceListing.Report(a, a.Client.Resources(ctx, plan.ID))
		case *forget:
			resource, err = a.Client.ForgetResource(ctx, plan.ID, a.Arg(0))
		default:
			resource, err = a.Client.DeclareResource(ctx, plan.ID, a.Arg(0), *units)
		}
		if err != nil {
			return err
		}
		return a.Report(resource, func() { a.Print(resourceListing.Table(a.Width(), []wire.Resource{resource})) })
	})
}
