// Command planboard runs a live kanban board that people and AI agents share, and works with one from a terminal.
package main

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/app/version"
)

func main() { os.Exit(run()) }

func run() int {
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
	if !started && exitCode(err) != exitUsage {
		err = usagef("%s (see `%s --help`)", inOneLine(err), cmd.CommandPath())
	}
	printError(cmd, err)
	return exitCode(err)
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

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "planboard",
		Short: "One live kanban board that people and AI agents share",
		Long: `One live kanban board that people and AI agents share.

An ID is a card's number, such as 12, or its id. Beside a local server, no
setting is needed.

Exit codes: 0 done, 1 failed, 2 bad usage or input, 3 not found, 4 conflict,
5 refused, 6 no server answers, 7 nothing to claim, 130 interrupted.`,
		Example: `  planboard serve                 # and then, in another terminal:
  planboard init
  planboard create "Say hello"
  planboard work --agent me --root . --exec 'echo hello' --once
  planboard show 1`,
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	addSettings(root)
	completeFlags(root, flagCompletions{"plan": planNames})
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Setting up:", serveCommand(), loginCommand(), logoutCommand(), initCommand(), plansCommand(), connectCommand(),
		tokenCommand(), adminCommand(), versionCommand())
	group("Cards:", createCommand(), listCommand(), showCommand(), boardCommand(), moveCommand(), editCommand(),
		commentCommand(), archiveCommand(), unarchiveCommand())
	group("In and out:", importCommand(), exportCommand(), backupCommand(), restoreCommand(), purgeCommand())
	group("Planning:", docCommand(), decomposeCommand(), mergeCommand(), teamCommand(), allocateCommand(), scheduleCommand(),
		conflictsCommand(), progressCommand(), resourcesCommand())
	group("Steering agents:", workCommand(), watchCommand(), runsCommand(), logCommand(), diagnosticsCommand(),
		assigneesCommand(), blockCommand(), unblockCommand(), approveCommand(), requestChangesCommand(), pauseCommand(),
		resumeCommand(), stopCommand(), retryCommand(), digestCommand())
	group("Working as an agent:", claimCommand(), heartbeatCommand(), completeCommand(), failCommand(), sendCommand(), messagesCommand(), mcpCommand())
	return root
}
