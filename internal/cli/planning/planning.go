// Package planning holds the commands that write a plan's documents, and ask the planner.
package planning

import "github.com/spf13/cobra"

// Commands returns the commands, in the order in which help lists them.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		milestoneCommand(),
		docCommand(),
		decomposeCommand(),
		mergeCommand(),
		teamCommand(),
		allocateCommand(),
		scheduleCommand(),
		conflictsCommand(),
		progressCommand(),
		outlookCommand(),
		calendarCommand(),
		resourcesCommand(),
	}
}
