// Package reviewing holds the commands that read an agent's work, talk about it, and give a verdict on it.
package reviewing

import "github.com/spf13/cobra"

// Commands returns the commands, in the order in which help lists them.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		inboxCommand(),
		watchersCommand(),
		notificationsCommand(),
		diffCommand(),
		viewedCommand(),
		checkoutCommand(),
		threadsCommand(),
		replyCommand(),
		resolveCommand(),
		approveCommand(),
		requestChangesCommand(),
		takeBranchCommand(),
		featureCommand(),
	}
}
