package cli

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
)

// Run does what the process's arguments say, and returns its exit code.
func Run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	root, started := rootCommand(), false
	noteStart(root, &started)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	// Cobra's errors have no type. They are those that come before a command starts.
	if !started && command.ExitCode(err) != command.ExitUsage {
		err = command.Usagef("%s (see `%s --help`)", inOneLine(err), cmd.CommandPath())
	}
	printError(cmd, err)
	return command.ExitCode(err)
}

// inOneLine rewords the list of commands that Cobra suggests for a typo.
func inOneLine(err error) string {
	mistake, suggestions, found := strings.Cut(err.Error(), "\n\nDid you mean this?")
	if !found {
		return mistake
	}
	return mistake + "; did you mean " + strings.Join(strings.Fields(suggestions), " or ") + "?"
}

func noteStart(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		noteStart(child, started)
	}
}
