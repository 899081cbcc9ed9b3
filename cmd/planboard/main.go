// Command planboard runs a live kanban board that people and AI agents share, and works with one from a terminal.
package main

import (
	"os"

	"github.com/planboard-dev/planboard/internal/cli"
)

func main() { os.Exit(cli.Run()) }
