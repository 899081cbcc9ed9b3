// Package inout holds the commands that bring data in, take it out, and delete it for good.
package inout

import "github.com/spf13/cobra"

// Commands returns the commands, in the order in which help lists them.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		importCommand(),
		importsCommand(),
		exportCommand(),
		backupCommand(),
		restoreCommand(),
		purgeCommand(),
	}
}
