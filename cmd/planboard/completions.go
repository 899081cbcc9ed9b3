package main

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

// completer offers the shell the words that start with what was typed. It has nowhere to show an error.
type completer func(ctx context.Context, s *session, typed string) []cobra.Completion

type flagCompletions map[string]completer

// completeArgs completes each argument with the completer in its position.
func completeArgs(completers ...completer) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= len(completers) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completers[len(args)].complete(cmd, args, typed)
	}
}

func completeFlags(cmd *cobra.Command, completers flagCompletions) {
	for name, completer := range completers {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, completer.complete))
	}
}

func completeChoices[T ~string](cmd *cobra.Command, flag string, choices []T) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(asStrings(choices), cobra.ShellCompDirectiveNoFileComp)))
}

func asStrings[T ~string](values []T) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return words
}

func (c completer) complete(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionWait)
	defer cancel()
	cmd.SetContext(ctx)
	s, err := connect(cmd)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return c(ctx, s, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// offer makes completions of a list, with word giving each item's word and description.
func offer[T any](list iter.Seq2[T, error], typed string, word func(T) (string, string)) (offers []cobra.Completion) {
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

func cardNumbers(ctx context.Context, s *session, typed string) []cobra.Completion {
	return numbersOf(ctx, s, typed, wire.ArchivedNo)
}

func archivedNumbers(ctx context.Context, s *session, typed string) []cobra.Completion {
	return numbersOf(ctx, s, typed, wire.ArchivedYes)
}

func numbersOf(ctx context.Context, s *session, typed string, archived wire.Archived) []cobra.Completion {
	plan, err := s.plan(ctx)
	if err != nil {
		return nil
	}
	return offer(s.client.Tasks(ctx, plan.ID, wire.TaskFilter{Archived: archived}), typed,
		func(task wire.Task) (string, string) { return strconv.Itoa(task.Number), task.Title })
}

func columnNames(ctx context.Context, s *session, typed string) []cobra.Completion {
	plan, _ := s.plan(ctx) // with no plan, there are no columns
	columns := func(yield func(wire.Column, error) bool) {
		for _, column := range plan.Columns {
			if !yield(column, nil) {
				return
			}
		}
	}
	return offer(columns, typed, func(column wire.Column) (string, string) { return column.Name, string(column.Kind) })
}

func agentNames(ctx context.Context, s *session, typed string) []cobra.Completion {
	return offer(s.client.Agents(ctx), typed, func(agent wire.AgentInfo) (string, string) { return agent.Name, "agent" })
}

func planNames(ctx context.Context, s *session, typed string) []cobra.Completion {
	return offer(s.client.Plans(ctx, wire.ArchivedNo), typed, func(plan wire.Plan) (string, string) { return plan.Name, plan.ID })
}
