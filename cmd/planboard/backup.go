package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/embedded"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/portability/backup"
	"github.com/planboard-dev/planboard/web"
)

// These two commands reach the database itself, as serve does: a restore must work with no server.

func addDatabaseFlags(cmd *cobra.Command) {
	cmd.Flags().String("data-dir", "", "the server's data folder, or PLANBOARD_DATA_DIR")
	cmd.Flags().String("database-url", "", "its Postgres if that is not the private one, or PLANBOARD_DATABASE_URL or DATABASE_URL")
}

// withDatabase finds the database. It starts the private Postgres for a while if no server has, and makes it if create is set.
func withDatabase(cmd *cobra.Command, create bool, work func(backup.Database) error) error {
	flag := func(name string) string { value, _ := cmd.Flags().GetString(name); return value }
	if cmd.Flags().Changed("url") || cmd.Flags().Changed("plan") {
		return usagef("a backup is of the whole database, and is taken where that can be reached; for one plan, use `planboard export` and `planboard import`")
	}
	d := backup.Database{
		DataDir: cmp.Or(flag("data-dir"), os.Getenv("PLANBOARD_DATA_DIR"), defaultDataDir()),
		URL:     cmp.Or(flag("database-url"), os.Getenv("PLANBOARD_DATABASE_URL"), os.Getenv("DATABASE_URL")),
	}
	if d.URL != "" {
		return work(d)
	}
	embedded.ClearEnvironment()
	d.URL = readDataFile(d.DataDir, web.DatabaseURLFile)
	if d.URL != "" {
		if running, err := db.Open(cmd.Context(), d.URL); err == nil {
			return errors.Join(running.Close(), work(d))
		}
	} else if readDataFile(d.DataDir, web.URLFile) != "" {
		return usagef("the server in %s does not use the private Postgres; name its own with --database-url", d.DataDir)
	}
	if _, err := os.Stat(filepath.Join(d.DataDir, "postgres")); err != nil && !create {
		return exitf(exitNotFound, "there is no database in %s; give the server's --data-dir or --database-url", d.DataDir)
	}
	postgres, err := embedded.Start(cmd.Context(), embedded.Options{Dir: d.DataDir, Progress: cmd.ErrOrStderr()})
	if err != nil {
		return err
	}
	d.URL = postgres.URL()
	return cmp.Or(work(d), postgres.Stop())
}

func reportFile(cmd *cobra.Command, file, words string) error {
	asJSON, _ := cmd.Flags().GetBool("json")
	a := &action{cmd: cmd, asJSON: asJSON, out: &stickyWriter{to: cmd.OutOrStdout()}}
	return a.report(savedFile{file}, func() { a.say(words, file) })
}

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "backup [FILE]",
		Short:   "Copy the whole database to a file, while the server runs or not",
		Example: "  planboard backup\n  planboard backup board.dump --database-url postgres://planboard@db/planboard",
		Args:    takes(0, 1), ValidArgsFunction: anyFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			file := append(args, time.Now().Format("planboard-2006-01-02-150405.dump"))[0]
			if err := withDatabase(cmd, false, func(d backup.Database) error { return d.Take(cmd.Context(), file) }); err != nil {
				return err
			}
			return reportFile(cmd, file, "Backed up to %s. It holds every plan and account, so keep it private.")
		},
	}
	addDatabaseFlags(cmd)
	cmd.Flags().Bool("json", false, "print the file's name as JSON, and nothing else")
	return cmd
}

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore FILE",
		Short:   "Replace the whole database with a backup",
		Long:    "Replace the whole database with a backup, while the server runs or not.\nTo bring back an archived card, use unarchive.",
		Example: "  planboard restore board.dump\n  planboard restore board.dump --force --database-url postgres://planboard@db/planboard",
		Args:    takes(1, 1), ValidArgsFunction: anyFile,
	}
	addDatabaseFlags(cmd)
	force := cmd.Flags().Bool("force", false, "do it even if the database has plans or people")
	cmd.Flags().Bool("json", false, "print the file's name as JSON, and nothing else")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file := args[0]
		// Before the private Postgres is made for nothing.
		switch err := backup.CheckFile(file); {
		case errors.Is(err, os.ErrNotExist) && looksLikeID(file):
			return usagef("restore takes a backup file; to bring back an archived card, run `planboard unarchive %s`", strings.TrimPrefix(file, "#"))
		case err != nil:
			return usagef("%w", err)
		}
		err := withDatabase(cmd, true, func(d backup.Database) error {
			if err := d.Restore(cmd.Context(), file, *force); err != nil {
				return err
			}
			return keepLocalAdmin(cmd.Context(), d)
		})
		if errors.Is(err, backup.ErrHasData) {
			return exitf(exitConflict, "%w", err)
		} else if err != nil {
			return err
		}
		return reportFile(cmd, file, "Restored the database from %s")
	}
	return cmd
}

// keepLocalAdmin gives a server that is running beside us an admin token again, if the backup did not know its own.
func keepLocalAdmin(ctx context.Context, d backup.Database) error {
	if readDataFile(d.DataDir, web.DatabaseURLFile) != d.URL {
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
