package steering

import (
	"context"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// maxWatchedCards bounds what a long watch remembers.
const maxWatchedCards = 10_000

func watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Print what happens in the plan, as it happens",
		Long: `Print what happens in the plan, as it happens, until Ctrl-C. If the link breaks,
it reconnects and misses nothing. With --json, each line is one event.`,
		Example: `  planboard watch --assignee builder
  planboard watch --since 0 --json`,
		Args: command.Takes(0, 0),
	}
	assignee := cmd.Flags().String("assignee", "", "only cards that are assigned to this `name`")
	since := cmd.Flags().Int64("since", 0, "start after the event with this `seq`; 0 is the beginning (default: now)")
	count := cmd.Flags().Int("count", 0, "stop after this many lines")
	command.CompleteFlags(cmd, command.FlagCompletions{"assignee": command.AgentNames})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		from := client.After(plan)
		from.Seq = command.IfGiven(cmd.Flags(), "since", *since).Or(from.Seq)
		a.Client = a.Client.With(client.WithRetryFor(followRetryFor))
		a.Hint("Watching %s. Ctrl-C stops.", command.Quoted(plan.Name))
		w := watcher{Action: a, assignee: *assignee, cards: map[string]watchedCard{}}
		err = w.watch(ctx, plan.ID, from, *count)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // Ctrl-C is how a watch ends
		}
		return err
	})
}

type watcher struct {
	*command.Action
	assignee string
	cards    map[string]watchedCard
}

// watchedCard is what an event may not say about its card.
type watchedCard struct {
	number          int
	title, assignee string
}

func (w watcher) watch(ctx context.Context, planID string, from client.Position, count int) error {
	for event, err := range w.Client.Follow(ctx, planID, from) {
		if err != nil {
			return err
		}
		card, wanted, err := w.track(ctx, event)
		if err != nil {
			return err
		}
		what := describeEvent(event)
		if !wanted || (what == "" && !w.AsJSON) {
			continue
		}
		err = w.Stream(event, func() {
			subject := "plan"
			if event.TaskID != "" {
				subject = board.Ref(card.number) + " " + terminal.Cut(terminal.Line(card.title), 30)
			}
			w.Say("%s", terminal.Cut(terminal.Line(event.At.Local().Format(time.TimeOnly)+" "+subject+": "+what), w.Width()))
		})
		count--
		if count == 0 || err != nil {
			return err
		}
	}
	return nil
}

// track returns an event's card, and whether it passes the filter just before or just after the event.
func (w watcher) track(ctx context.Context, event wire.Event) (card watchedCard, wanted bool, err error) {
	if event.TaskID == "" || (w.AsJSON && w.assignee == "") {
		return card, w.assignee == "", nil
	}
	card, known := w.cards[event.TaskID]
	if !known && event.Type != wire.TaskCreated {
		if card, err = w.cardBefore(ctx, event); err != nil {
			return card, false, err
		}
	}
	before := card.assignee
	readField(event.Set, "number", &card.number)
	readField(event.Set, "title", &card.title)
	readField(event.Set, "assignee", &card.assignee)
	if len(w.cards) >= maxWatchedCards {
		clear(w.cards)
	}
	w.cards[event.TaskID] = card
	return card, w.assignee == "" || w.assignee == before || w.assignee == card.assignee, nil
}

// cardBefore reads an event's card. It may have been reassigned since, so for a filter its history is undone.
func (w watcher) cardBefore(ctx context.Context, event wire.Event) (watchedCard, error) {
	task, err := w.Client.Task(ctx, event.TaskID)
	card := watchedCard{task.Number, task.Title, task.Assignee}
	if err != nil || w.assignee == "" {
		return card, err
	}
	for later, err := range w.Client.TaskEvents(ctx, task.ID) {
		if err != nil || later.Seq < event.Seq {
			return card, err
		}
		readField(later.Was, "assignee", &card.assignee)
	}
	return card, nil
}

// readField sets into from one of an event's fields, if it has that field.
func readField(fields wire.Fields, name string, into any) {
	_ = json.Unmarshal(fields[name], into) // an absent field is an error, and leaves into as it was
}
