package steering

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/runner"
)

func workCommand() *cobra.Command {
	var options workOptions
	cmd := &cobra.Command{
		Use:   "work --agent NAME (--root DIR | --repo NAME=PATH) (--exec 'COMMAND' | --acp 'COMMAND' | --preset NAME [-- ARGS] | --land)",
		Short: "Claim cards, and have a command or a coding agent work on them",
		Long: `Claim cards, and have a command or a coding agent work on them.

The worker starts in the card's workspace, with the card on its standard input.
It reports with "planboard complete", "fail" or "block". An --exec command that
does none of those has completed if it exits 0.

A coding agent, given by --preset or --acp, shows its steps on the card, gets
comments at the end of its turn, and resumes its session when a card comes back.
One that speaks ACP asks for permission on the card, unless you allow it here.

If a plan names the agent as its review agent, the worker also gets other
agents' work to review, with PLANBOARD_REVIEW=1. It must then give a verdict.

Ctrl-C hands the cards back. SIGTERM first lets their runs finish.

With --sandbox, a worker can write only its workspace, cannot read your home, and
reaches only the board, its provider and each --allow-host. Without it, a worker
can do whatever your account can.`,
		Example: `  planboard work --agent sorter --root ~/work --exec 'sort input.txt > output.txt' --once
  planboard work --agent coder --repo app=. --sandbox --preset claude --allow-checks --push --land --model opus
  planboard work --agent coder --repo app=. --acp 'my-agent --acp' --allow-kind read,search,edit`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			settings := options.Settings
			settings.PresetArgs = args
			if err := settings.Check(); err != nil {
				return command.Usagef("%v", err)
			}
			s, err := awaitServer(cmd, settings)
			if err != nil {
				return err
			}
			plans, err := s.FindPlans(cmd.Context(), options.planNames)
			if err != nil {
				return err
			}
			settings.URL, settings.OperatorToken, settings.Out = s.URL, s.Token, cmd.OutOrStdout()
			ctx, stopping, release := drainOnSIGTERM(cmd.Context())
			defer release()
			settings.Stopping = stopping
			return runner.Work(ctx, s.Client, plans, settings)
		},
	}
	options.addFlags(cmd)
	return cmd
}

// askAgainEvery paces a runner that starts before its server.
const askAgainEvery = 2 * time.Second

// awaitServer waits for a server that is away, unless the runner is to exit once it finds nothing to do.
func awaitServer(cmd *cobra.Command, settings runner.Settings) (*command.Session, error) {
	for first := true; ; first = false {
		s, err := command.Connect(cmd)
		if err == nil || command.ExitCode(err) != command.ExitUnreachable || settings.Brief() {
			return s, err
		}
		if first {
			// What is wrong on this machine is better said now than when the server is back.
			if err := runner.Examine(cmd.Context(), settings, nil).Failure(); err != nil {
				return nil, err
			}
			cmd.Printf("waiting for the server: %v\n", err)
		}
		select {
		case <-cmd.Context().Done():
			return nil, cmd.Context().Err()
		case <-time.After(askAgainEvery):
		}
	}
}

// drainOnSIGTERM closes stopping at SIGTERM, and ends its context at Ctrl-C or a second signal. One after that
// ends the process.
func drainOnSIGTERM(parent context.Context) (_ context.Context, stopping <-chan struct{}, release func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	signals, draining := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if parent.Err() != nil {
		cancel()
	}
	go func() {
		defer signal.Stop(signals)
		defer cancel()
		for first := true; ; first = false {
			select {
			case got := <-signals:
				if !first || got != syscall.SIGTERM {
					return
				}
				close(draining)
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, draining, cancel
}
