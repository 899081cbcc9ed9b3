package cards

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/priority"
	"github.com/planboard-dev/planboard/internal/text/quickadd"
	"github.com/planboard-dev/planboard/wire"
)

// cardFlags are the fields of a card, as create and edit take them.
type cardFlags struct {
	// typed holds the values as they were typed. given points at each one's Given, by the name of its flag.
	typed    wire.TaskFields
	given    map[string]*bool
	metadata string
}

// bind adds the flag for a field. define is the flag set's method for the field's type, such as StringVar.
func bind[T any](f *cardFlags, define func(*T, string, T, string), field *wire.Optional[T], name, usage string) {
	var unset T
	define(&field.Value, name, unset, usage)
	f.given[name] = &field.Given
}

func (f *cardFlags) addTo(cmd *cobra.Command) {
	f.given = map[string]*bool{}
	flags, card := cmd.Flags(), &f.typed
	secondsVar := func(value *int, name string, _ int, usage string) {
		flags.Var((*command.SecondsFlag)(value), name, usage)
	}
	priorityVar := func(value *int, name string, _ int, usage string) {
		flags.Var((*priorityFlag)(value), name, usage)
	}
	bind(f, flags.StringVar, &card.Description, "body", "the description, in Markdown; - reads standard input")
	bind(f, flags.StringVar, &card.Status, "status", "the `column` to put it in")
	bind(f, flags.StringVar, &card.Assignee, "assignee", "the `name` of the one agent or person who may take it")
	bind(f, flags.StringVar, &card.Reviewer, "reviewer", "the `name` of the person who gets its reviews and questions first")
	bind(f, flags.StringSliceVar, &card.Deps, "dep", "the `ID` of a card that must be done first; repeat for more")
	bind(f, flags.StringVar, &card.ParentID, "parent", "the `ID` of the card that this is a part of")
	bind(f, flags.StringSliceVar, &card.Labels, "label", "a `label`; repeat for more")
	bind(f, priorityVar, &card.Priority, "priority", "its `priority`: "+strings.Join(priority.Words(), ", ")+", or a number; higher is claimed first")
	bind(f, flags.StringVar, &card.Due, "due", "the `date` that it is due, such as 2027-01-31, tomorrow or friday")
	bind(f, flags.StringVar, &card.MilestoneID, "milestone", "the `name` of its milestone")
	bind(f, flags.Float64Var, &card.Effort, "effort", "its size; 1 unless set")
	bind(f, flags.StringSliceVar, &card.Capabilities, "capability", "the `name` of something that its agent must be able to do; repeat for more")
	bind(f, flags.StringSliceVar, &card.Resources, "resource", "the `name` of something that one run at a time may use; repeat for more")
	bind(f, flags.BoolVar, &card.Planning, "planning", "its agent writes a plan for review, and changes nothing")
	bind(f, flags.StringVar, &card.Workspace, "workspace", "where a runner works on it: scratch, dir:PATH, worktree:PATH or repo:NAME; the plan's default unless set")
	bind(f, flags.StringArrayVar, &card.Paths, "path", "a file, folder or `pattern` that it may change, and it may change no other; repeat for more")
	bind(f, flags.StringVar, &card.Check, "check", "a shell `command` that must pass before it is done")
	bind(f, flags.BoolVar, &card.NeedsReview, "needs-review", "finished work waits for approval")
	bind(f, flags.IntVar, &card.MaxRetries, "max-retries", "failed attempts before it is blocked; 3 unless set")
	bind(f, secondsVar, &card.MaxRuntimeS, "max-runtime", "the longest that one run may take, such as 30m; 1h unless set")
	bind(f, flags.StringVar, &card.Model, "model", "the `model` to use, of those that an agent offers")
	flags.String("budget-usd", "", "it is blocked once its runs have cost this many US `dollars`; \"\" is no budget")
	flags.StringVar(&f.metadata, "metadata", "", "a `JSON` object, @FILE, or - for standard input")
	command.CompleteFlags(cmd, command.FlagCompletions{
		"status": command.ColumnNames, "assignee": command.AgentNames, "dep": command.CardNumbers, "parent": command.CardNumbers,
		"milestone": command.MilestoneNames,
	})
}

// fields returns the fields whose flags were given, with standard input and files read, and cards' numbers as ids.
func (f *cardFlags) fields(ctx context.Context, a *command.Action) (card wire.TaskFields, err error) {
	flags := a.Cmd.Flags()
	for name, given := range f.given {
		*given = flags.Changed(name)
	}
	card = f.typed
	if card.Description.Value == "-" && f.metadata == "-" {
		return card, command.Usagef("--body and --metadata cannot both read standard input; use --metadata @FILE")
	}
	if card.Description.Value, err = a.ReadText("--body", card.Description.Value); err != nil {
		return card, err
	}
	if card.BudgetUSD, err = a.Dollars("budget-usd"); err != nil {
		return card, err
	}
	metadata, err := a.ReadMetadata(f.metadata)
	if err != nil {
		return card, err
	}
	card.Metadata = command.IfGiven(flags, "metadata", metadata)
	card.Metadata.Null = card.Metadata.Given && metadata == nil
	if card.Deps.Given {
		if card.Deps.Value, err = a.CardIDs(ctx, card.Deps.Value); err != nil {
			return card, err
		}
	}
	if card.ParentID.Value, err = a.CardID(ctx, card.ParentID.Value); err != nil {
		return card, err
	}
	card.Paths.Value = slices.DeleteFunc(card.Paths.Value, func(path string) bool { return path == "" })
	if day, understood := quickadd.ReadDay(card.Due.Value, time.Now()); understood {
		card.Due.Value = day.Format(time.DateOnly)
	}
	clearIfEmpty(&card.ParentID, &card.Due, &card.MilestoneID, &card.Workspace)
	return card, nil
}

func clearIfEmpty(fields ...*wire.Optional[string]) {
	for _, field := range fields {
		field.Null = field.Given && field.Value == ""
	}
}
