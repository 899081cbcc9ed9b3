// Package cards holds the commands that add, read and change cards.
package cards

import "github.com/spf13/cobra"

// Commands returns the commands, in the order in which help lists them.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		createCommand(),
		listCommand(),
		showCommand(),
		boardCommand(),
		moveCommand(),
		editCommand(),
		descriptionsCommand(),
		commentCommand(),
		editCommentCommand(),
		deleteCommentCommand(),
		attachCommand(),
		issueEditCommand(),
		triageCommand(),
		similarCommand(),
		closeCommand(),
		archiveCommand(),
		unarchiveCommand(),
		recurringCommand(),
	}
}
