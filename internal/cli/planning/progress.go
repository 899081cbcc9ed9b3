package planning

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
)

func progressCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "progress",
		Short:   "Say how far the plan has got, in all and for each agent",
		Example: "  planboard progress",
		Args:    command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		p, err := a.Client.Progress(ctx, plan.ID)
		if err != nil {
			return err
		}
		return a.Report(p, func() {
			a.Say("%d of %s done (%.0f%%), and %v of %v in effort.", p.Done, say.Count(p.Total, "card"), p.Percent, p.EffortDone, p.Effort)
			a.Print(command.Listing[string]{Heading: []string{"AGENT", "DONE", "OF", "PERCENT"}, Row: func(name string) []string {
				tally := p.ByAgent[name]
				return []string{name, strconv.Itoa(tally.Done), strconv.Itoa(tally.Total), fmt.Sprintf("%.0f%%", tally.Percent)}
			}}.Table(a.Width(), slices.Sorted(maps.Keys(p.ByAgent))))
		})
	})
}
