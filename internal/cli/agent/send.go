package agent

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func sendCommand() *cobra.Command {
	var in wire.NewMessage
	var deadline, lease command.SecondsFlag
	cmd := &cobra.Command{
		Use:   "send TYPE [TEXT]",
		Short: "Offer a card, bid, propose, vote, ask for a resource, or say something",
		Example: `  planboard send task_offer --card 12 --to bo        # with no --to, an auction
  planboard send task_bid --reply-to 0f1e2d3c4b5a --accept
  planboard send plan_proposal --voter ana,bo,cy --assign 12=bo
  planboard send plan_proposal --reply-to 0f1e2d3c4b5a --decline
  planboard send resource_request --resource staging --lease 10m
  planboard send status_update --reply-to 0f1e2d3c4b5a --close`,
		Args:      command.Takes(1, 2),
		ValidArgs: command.AsStrings([]wire.EventType{wire.TaskOffer, wire.TaskBid, wire.PlanProposal, wire.ResourceRequest, wire.StatusUpdate}),
	}
	flags := cmd.Flags()
	flags.StringVar(&in.To, "to", "", "one agent (default: everyone)")
	flags.StringVar(&in.From, "from", "", "send as another; admins only")
	flags.StringVar(&in.ReplyTo, "reply-to", "", "the negotiation that this answers")
	flags.BoolVar(&in.Close, "close", false, "withdraw that negotiation, or give its resource back")
	flags.StringVar(&in.Resource, "resource", "", "the resource to ask for")
	flags.StringVar(&in.Doc, "doc", "", "propose to add the cards that this document lists")
	flags.StringSliceVar(&in.Voters, "voter", nil, "who may vote")
	flags.IntVar(&in.Quorum, "quorum", 0, "how many must accept (default: more than half)")
	flags.Var(&deadline, "deadline", "how long it stays open (default 5m)")
	flags.Var(&lease, "lease", "how long to hold the resource (default 5m)")
	card := flags.String("card", "", "the card that it is about")
	accept, decline := flags.Bool("accept", false, "take the offer, or vote for"), flags.Bool("decline", false, "turn it down, or vote against")
	bid := flags.Float64("bid", 0, "in an auction; the highest wins")
	assign := flags.StringArray("assign", nil, "propose to give a card to an agent, as ID=NAME")
	cmd.MarkFlagsMutuallyExclusive("accept", "decline", "bid")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) (err error) {
		in.Type, in.DeadlineS, in.LeaseS = wire.EventType(a.Arg(0)), command.IfGiven(flags, "deadline", int(deadline)), command.IfGiven(flags, "lease", int(lease))
		if *accept || *decline {
			in.Accept = accept
		} else if flags.Changed("bid") {
			in.Bid = bid
		}
		plan, err := a.Plan(ctx)
		if err == nil {
			in.Body, err = a.ReadText("TEXT", a.Arg(1))
		}
		if err == nil && *card != "" {
			in.TaskID, err = a.CardID(ctx, *card)
		}
		if err == nil {
			in.Motion, err = readMotion(ctx, a, *assign)
		}
		if err != nil {
			return err
		}
		sent, err := a.Client.SendMessage(ctx, plan.ID, in)
		if err != nil {
			return err
		}
		return a.Report(sent, func() {
			a.Say("Sent: %s", sent.Body)
			if n := sent.Negotiation; n != nil {
				a.Say("%s", describeNegotiation(*n))
			}
		})
	})
}

func readMotion(ctx context.Context, a *command.Action, assignments []string) (motion wire.Motion, err error) {
	for _, assignment := range assignments {
		ref, agent, ok := strings.Cut(assignment, "=")
		if !ok {
			return motion, command.Usagef("--assign must be ID=NAME, such as 12=bo")
		}
		id, err := a.CardID(ctx, ref)
		if err != nil {
			return motion, err
		}
		motion.Assignments = append(motion.Assignments, wire.ProposedAssignment{TaskID: id, Agent: agent})
	}
	return motion, nil
}
