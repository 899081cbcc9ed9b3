package inout

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/embedded"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/portability/backup"
	"github.com/planboard-dev/planboard/web"
)

// addDatabaseFlags is for backup and restore, which reach the database itself: a restore must work with no server.
func addDatabaseFlags(cmd *cobra.Command) {
	cmd.Flags().String("data-dir", "", "the server's data folder, or PLANBOARD_DATA_DIR")
	cmd.Flags().String("database-url", "", "its Postgres if that is not the private one, or PLANBOARD_DATABASE_URL or DATABASE_URL")
}

// withDatabase finds the database. It starts the private Postgres for a while if no server has, and makes it if create is set.
func withDatabase(cmd *cobra.Command, create bool, work func(backup.Database) error) error {
	flag := func(name string) string { value, _ := cmd.Flags().GetString(name); return value }
	if cmd.Flags().Changed("url") || cmd.Flags().Changed("plan") {
		return command.Usagef("a backup is of the whole database, and is taken where that can be reached; for one plan, use `planboard export` and `planboard import`")
	}
	d := backup.Database{
		DataDir: cmp.Or(flag("data-dir"), os.Getenv("PLANBOARD_DATA_DIR"), command.DefaultDataDir()),
		URL:     cmp.Or(flag("database-url"), os.Getenv("PLANBOARD_DATABASE_URL"), os.Getenv("DATABASE_URL")),
	}
	if d.URL != "" {
		return work(d)
	}
	embedded.ClearEnvironment()
	d.URL = command.ReadDataFile(d.DataDir, web.DatabaseURLFile)
	if d.URL != "" {
		if running, err := db.Open(cmd.Context(), d.URL); err == nil {
			return errors.Join(running.Close(), work(d))
		}
	} else if command.ReadDataFile(d.DataDir, web.URLFile) != "" {
		return command.Usagef("the server in %s does not use the private Postgres; name its own with --database-url", d.DataDir)
	}
	if _, err := os.Stat(filepath.Join(d.DataDir, "postgres")); err != nil && !create {
		return command.Exitf(command.ExitNotFound, "there is no database in %s; give the server's --data-dir or --database-url", d.DataDir)
	}
	postgres, err := embedded.Start(cmd.Context(), embedded.Options{Dir: d.DataDir, Progress: cmd.ErrOrStderr()})
	if err != nil {
		return fmt.Errorf("cannot start the private Postgres: %w", err)
	}
	d.URL = postgres.URL()
	return cmp.Or(work(d), postgres.Stop())
}
