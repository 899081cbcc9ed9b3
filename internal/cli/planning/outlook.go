package planning

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func outlookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "outlook",
		Short:   "Say when the plan will be done and what it will cost, from its history",
		Example: "  planboard outlook\n  planboard outlook --label billing --due 2027-03-01\n  planboard outlook --record",
		Args:    command.Takes(0, 0),
	}
	var query wire.OutlookQuery
	flags := cmd.Flags()
	flags.StringVar(&query.Milestone, "milestone", "", "only the cards of the milestone with this `name`")
	flags.StringVar(&query.Label, "label", "", "only the cards with this `label`")
	flags.StringVar(&query.Doc, "doc", "", "only the cards of the document with this `name`")
	flags.StringVar(&query.Due, "due", "", "give the chance of finishing by this `date`")
	flags.IntVar(&query.Seed, "seed", 0, "another `number` gives other trials")
	parent := flags.String("parent", "", "only the subtasks of this `card`")
	record := flags.Bool("record", false, "show how the whole plan's outlook would have done at past dates")
	for _, other := range []string{"milestone", "label", "doc", "due", "seed", "parent"} {
		cmd.MarkFlagsMutuallyExclusive("record", other)
	}
	return command.WithPlan(cmd, func(ctx context.Context, a *command.Action, plan wire.Plan) (err error) {
		if *parent != "" {
			query.ParentID, err = a.CardID(ctx, *parent)
		}
		if err != nil {
			return err
		}
		if *record {
			return reportRecord(ctx, a, plan.ID)
		}
		o, err := a.Client.Outlook(ctx, plan.ID, query)
		if err != nil {
			return err
		}
		return a.Report(o, func() { printOutlook(a, o) })
	})
}

func printOutlook(a *command.Action, o wire.Outlook) {
	a.Say("%s.", say.Outlook(o))
	if o.Trials > 0 {
		a.Say("%s: 50%% by %s, and 95%% by %s.", say.Count(o.Cards, "card"), dateOr(o.Finish.P50, "no date"), dateOr(o.Finish.P95, "no date"))
		if o.Due != nil {
			a.Say("The chance by %s is %s.", o.Due.Date, say.Chance(*o.Due.Chance))
		}
	}
	if o.Bottleneck != "" {
		a.Say("%s", o.Bottleneck)
	}
	for _, gain := range o.Gains[:min(len(o.Gains), 3)] {
		a.Say("Settling the %s of %s now would gain about %s.", gain.Kind, board.Ref(gain.Number), say.About(gain.Seconds))
	}
	a.Say("%s", say.Basis(o))
	for _, note := range o.Notes {
		a.Say("%s", note)
	}
	for _, card := range o.LeftOut {
		a.Say("%s is left out: %s.", board.Ref(card.Number), card.Reason)
	}
}

func reportRecord(ctx context.Context, a *command.Action, planID string) error {
	record, err := a.Client.OutlookRecord(ctx, planID)
	if err != nil {
		return err
	}
	return a.Report(record, func() {
		a.Say("%s", say.Record(record))
		a.Print(recordListing.Table(a.Width(), record.Items))
	})
}

var recordListing = command.Listing[wire.PastOutlook]{
	Heading: []string{"AS OF", "CARDS", "50%", "85%", "DONE", "RESULT"},
	Row: func(past wire.PastOutlook) []string {
		return []string{past.Date, strconv.Itoa(past.Cards), dateOr(past.Finish.P50, ""), dateOr(past.Finish.P85, ""), dateOr(past.Finished, "not yet"), string(past.Result)}
	},
}

func dateOr(date *string, otherwise string) string {
	if date == nil {
		return otherwise
	}
	return *date
}
