// Package cli is the planboard command. Each heading of its help is a package below this one, with a file for each
// command. Package command holds what they share.
package cli

import (
	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/app/version"
	"github.com/planboard-dev/planboard/internal/cli/agent"
	"github.com/planboard-dev/planboard/internal/cli/cards"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/cli/inout"
	"github.com/planboard-dev/planboard/internal/cli/planning"
	"github.com/planboard-dev/planboard/internal/cli/reviewing"
	"github.com/planboard-dev/planboard/internal/cli/setup"
	"github.com/planboard-dev/planboard/internal/cli/steering"
)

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
	command.AddSettings(root)
	command.CompleteFlags(root, command.FlagCompletions{"plan": command.PlanNames})
	addGroup(root, "Setting up:", setup.Commands())
	addGroup(root, "Cards:", cards.Commands())
	addGroup(root, "In and out:", inout.Commands())
	addGroup(root, "Planning:", planning.Commands())
	addGroup(root, "Steering agents:", steering.Commands())
	addGroup(root, "Reviewing:", reviewing.Commands())
	addGroup(root, "Working as an agent:", agent.Commands())
	return root
}

func addGroup(root *cobra.Command, title string, commands []*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}
