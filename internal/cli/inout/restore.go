package inout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/portability/backup"
	"github.com/planboard-dev/planboard/web"
)

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore FILE",
		Short:   "Replace the whole database with a backup",
		Long:    "Replace the whole database with a backup, while the server runs or not.\nTo bring back an archived card, use unarchive.",
		Example: "  planboard restore board.dump\n  planboard restore board.dump --force --database-url postgres://planboard@db/planboard",
		Args:    command.Takes(1, 1), ValidArgsFunction: command.AnyFile,
	}
	addDatabaseFlags(cmd)
	force := cmd.Flags().Bool("force", false, "do it even if the database has plans or people")
	cmd.Flags().Bool("json", false, "print the file's name as JSON, and nothing else")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file := args[0]
		// Before the private Postgres is made for nothing.
		switch err := backup.CheckFile(file); {
		case errors.Is(err, os.ErrNotExist) && command.LooksLikeID(file):
			return command.Usagef("restore takes a backup file; to bring back an archived card, run `planboard unarchive %s`", strings.TrimPrefix(file, "#"))
		case err != nil:
			return command.Usagef("%w", err)
		}
		err := withDatabase(cmd, true, func(d backup.Database) error {
			if err := d.Restore(cmd.Context(), file, *force); err != nil {
				return err
			}
			if err := keepLocalAdmin(cmd.Context(), d); err != nil {
				return fmt.Errorf("the database is restored, but the local admin token could not be renewed: %w", err)
			}
			return nil
		})
		if errors.Is(err, backup.ErrHasData) {
			return command.Exitf(command.ExitConflict, "%w", err)
		} else if err != nil {
			return err
		}
		return reportFile(cmd, file, "Restored the database from %s")
	}
	return cmd
}

// keepLocalAdmin gives a server that is running beside us an admin token again, if the backup did not know its own.
func keepLocalAdmin(ctx context.Context, d backup.Database) error {
	if command.ReadDataFile(d.DataDir, web.DatabaseURLFile) != d.URL {
		return nil
	}
	database, err := db.Open(ctx, d.URL)
	if err != nil {
		return err
	}
	defer database.Close()
	_, err = auth.New(database, "").KeepLocalAdmin(ctx, filepath.Join(d.DataDir, web.AdminTokenFile))
	return err
}
