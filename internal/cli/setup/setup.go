// Package setup holds the commands that start a server and set up a plan, its people and its agents.
package setup

import "github.com/spf13/cobra"

// Commands returns the commands, in the order in which help lists them.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		serveCommand(),
		loginCommand(),
		logoutCommand(),
		initCommand(),
		plansCommand(),
		repoCommand(),
		forgeCommand(),
		intakeCommand(),
		connectCommand(),
		tokenCommand(),
		devicesCommand(),
		adminCommand(),
		versionCommand(),
	}
}
