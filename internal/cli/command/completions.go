package command

import (
	"context"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// completionWait keeps a slow server from hanging the shell. What came by then is offered.
	completionWait = 3 * time.Second
	maxCompletions = 500
)

// Completer offers the shell the words that start with what was typed. It has nowhere to show an error.
type Completer func(ctx context.Context, s *Session, typed string) []cobra.Completion

// FlagCompletions holds a Completer for each flag, by its name.
type FlagCompletions map[string]Completer

// CompleteArgs completes each argument with the completer in its position.
func CompleteArgs(completers ...Completer) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= len(completers) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completers[len(args)].complete(cmd, args, typed)
	}
}

// CompleteFlags has the shell complete flags' values from the server.
func CompleteFlags(cmd *cobra.Command, completers FlagCompletions) {
	for name, completer := range completers {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, completer.complete))
	}
}

// CompleteChoices has the shell complete a flag's value from a fixed list.
func CompleteChoices[T ~string](cmd *cobra.Command, flag string, choices []T) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(AsStrings(choices), cobra.ShellCompDirectiveNoFileComp)))
}

// AsStrings converts values of a named string type.
func AsStrings[T ~string](values []T) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return words
}

func (c Completer) complete(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionWait)
	defer cancel()
	cmd.SetContext(ctx)
	s, err := Connect(cmd)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return c(ctx, s, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// Completions makes completions of a list, with word giving each item's word and description.
func Completions[T any](list iter.Seq2[T, error], typed string, word func(T) (string, string)) (offers []cobra.Completion) {
	for item, err := range list {
		if err != nil || len(offers) == maxCompletions {
			break
		}
		text, about := word(item)
		// Others wrote these words, and some shells' completion scripts expand what they are offered.
		if text = terminal.Line(text); strings.HasPrefix(text, typed) && !strings.ContainsAny(text, "$`<>") {
			offers = append(offers, cobra.CompletionWithDesc(text, inert.Replace(terminal.Line(about))))
		}
	}
	return offers
}

var inert = strings.NewReplacer("$", "", "`", "'", "<(", "< (", ">(", "> (")

// CardNumbers completes the number of a card on the board.
func CardNumbers(ctx context.Context, s *Session, typed string) []cobra.Completion {
	return numbersOf(ctx, s, typed, wire.ArchivedNo)
}

// ArchivedNumbers completes the number of an archived card.
func ArchivedNumbers(ctx context.Context, s *Session, typed string) []cobra.Completion {
	return numbersOf(ctx, s, typed, wire.ArchivedYes)
}

func numbersOf(ctx context.Context, s *Session, typed string, archived wire.Archived) []cobra.Completion {
	plan, err := s.Plan(ctx)
	if err != nil {
		return nil
	}
	return Completions(s.Client.Tasks(ctx, plan.ID, wire.TaskFilter{Archived: archived}), typed,
		func(task wire.Task) (string, string) { return strconv.Itoa(task.Number), task.Title })
}

// ColumnNames completes a column's name.
func ColumnNames(ctx context.Context, s *Session, typed string) []cobra.Completion {
	plan, _ := s.Plan(ctx) // with no plan, there are no columns
	columns := func(yield func(wire.Column, error) bool) {
		for _, column := range plan.Columns {
			if !yield(column, nil) {
				return
			}
		}
	}
	return Completions(columns, typed, func(column wire.Column) (string, string) { return column.Name, string(column.Kind) })
}

// MilestoneNames completes a milestone's name.
func MilestoneNames(ctx context.Context, s *Session, typed string) []cobra.Completion {
	plan, err := s.Plan(ctx)
	if err != nil {
		return nil
	}
	return Completions(s.Client.Milestones(ctx, plan.ID), typed, func(m wire.Milestone) (string, string) { return m.Name, "milestone" })
}

// AgentNames completes an agent's name.
func AgentNames(ctx context.Context, s *Session, typed string) []cobra.Completion {
	return Completions(s.Client.Agents(ctx), typed, func(agent wire.AgentInfo) (string, string) { return agent.Name, "agent" })
}

// PlanNames completes a plan's name.
func PlanNames(ctx context.Context, s *Session, typed string) []cobra.Completion {
	return Completions(s.Client.Plans(ctx, wire.ArchivedNo), typed, func(plan wire.Plan) (string, string) { return plan.Name, plan.ID })
}

// AnyFile leaves it to the shell to complete a file's name.
func AnyFile(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}
