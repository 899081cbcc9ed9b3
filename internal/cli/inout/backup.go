package inout

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/portability/backup"
)

func reportFile(cmd *cobra.Command, file, words string) error {
	a := command.NewAction(cmd, nil)
	return a.Report(savedFile{file}, func() { a.Say(words, file) })
}

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "backup [FILE]",
		Short:   "Copy the whole database to a file, while the server runs or not",
		Example: "  planboard backup\n  planboard backup board.dump --database-url postgres://planboard@db/planboard",
		Args:    command.Takes(0, 1), ValidArgsFunction: command.AnyFile,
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
