package setup

import (
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/app/version"
	"github.com/planboard-dev/planboard/internal/cli/command"
)

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "version", Short: "Print this program's version", Example: "  planboard version", Args: command.Takes(0, 0),
	}
	asJSON := cmd.Flags().Bool("json", false, "print it as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		build := struct {
			Version  string `json:"version"`
			Schema   int    `json:"schema"`
			Go       string `json:"go"`
			Platform string `json:"platform"`
		}{version.String(), db.SchemaVersion(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(build)
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "planboard %s (database schema %d, %s, %s)\n", build.Version, build.Schema, build.Go, build.Platform)
		return err
	}
	return cmd
}
