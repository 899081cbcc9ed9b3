package steering

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func assigneesCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "assignees",
		Short:   "List whom the plan's cards are assigned to, and who is online",
		Example: "  planboard assignees",
		Args:    command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		return command.Listing[wire.Assignee]{
			Heading: []string{"NAME", "KIND", "ONLINE", "CARDS"},
			Empty:   "No card is assigned, so any agent may take any. Assign one: planboard edit ID --assignee NAME",
			Row: func(assignee wire.Assignee) []string {
				var counts []string
				for _, state := range wire.States {
					if n := assignee.Tasks[state]; n > 0 {
						counts = append(counts, fmt.Sprintf("%d %s", n, state))
					}
				}
				online := "no"
				if assignee.Online {
					online = "yes"
				} else if assignee.Kind == string(wire.Person) {
					online = "-"
				}
				return []string{assignee.Name, assignee.Kind, online, strings.Join(counts, ", ")}
			},
		}.Report(a, a.Client.Assignees(ctx, plan.ID))
	})
}
