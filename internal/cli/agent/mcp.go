package agent

import (
	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/runner/bridge"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve MCP on standard input and output, for a client that starts a program",
		Long: `Serve MCP on standard input and output, for a client that starts a program.

It passes each message to the server's /mcp. Give it an agent's token in
PLANBOARD_TOKEN: beside a local server it otherwise acts as the admin.`,
		Example: `  claude mcp add planboard --env PLANBOARD_TOKEN="$(planboard token create claude)" -- planboard mcp`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := command.Connect(cmd)
			if err != nil {
				return err
			}
			return bridge.Run(cmd.Context(), s.Client, cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
