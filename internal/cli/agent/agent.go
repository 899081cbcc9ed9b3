// Package agent holds the commands that an agent uses to claim a card, report on it, and talk to others.
package agent

import "github.com/spf13/cobra"

// Commands returns the commands, in the order in which help lists them.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		claimCommand(),
		heartbeatCommand(),
		completeCommand(),
		failCommand(),
		sendCommand(),
		messagesCommand(),
		mcpCommand(),
	}
}
