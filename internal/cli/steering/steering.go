// Package steering holds the commands that run agents, follow their work, and answer them.
package steering

import "github.com/spf13/cobra"

// Commands returns the commands, in the order in which help lists them.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		workCommand(),
		upCommand(),
		agentCommand(),
		instructCommand(),
		doctorCommand(),
		watchCommand(),
		runsCommand(),
		transcriptCommand(),
		logCommand(),
		allowCommand(),
		denyCommand(),
		diagnosticsCommand(),
		assigneesCommand(),
		blockCommand(),
		unblockCommand(),
		pauseCommand(),
		resumeCommand(),
		stopCommand(),
		retryCommand(),
		digestCommand(),
		costCommand(),
		priceCommand(),
	}
}
