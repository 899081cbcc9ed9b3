// Package command holds what every command shares: finding the server and the plan, reading arguments, flags and
// files, printing, completions and exit codes.
package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/wire"
)

// Action is one use of a command that calls the API. Everything that it prints passes through package terminal.
type Action struct {
	*Session
	Cmd    *cobra.Command
	Args   []string
	AsJSON bool
	out    *stickyWriter
}

// NewAction starts a use of a command that has --json. The session is nil for one that calls no server.
func NewAction(cmd *cobra.Command, s *Session) *Action {
	asJSON, _ := cmd.Flags().GetBool("json")
	return &Action{Session: s, Cmd: cmd, Args: cmd.Flags().Args(), AsJSON: asJSON, out: &stickyWriter{to: cmd.OutOrStdout()}}
}

// WithAction gives a command --json, and has it connect and then act.
func WithAction(cmd *cobra.Command, act func(context.Context, *Action) error) *cobra.Command {
	cmd.Flags().Bool("json", false, "print the API's JSON, and nothing else")
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := Connect(cmd)
		if err != nil {
			return err
		}
		a := NewAction(cmd, s)
		if err := act(cmd.Context(), a); err != nil {
			return err
		}
		return a.out.err
	}
	return cmd
}

// WithPlan is WithAction for a command that works on the chosen plan.
func WithPlan(cmd *cobra.Command, act func(context.Context, *Action, wire.Plan) error) *cobra.Command {
	return WithAction(cmd, func(ctx context.Context, a *Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		return act(ctx, a, plan)
	})
}
