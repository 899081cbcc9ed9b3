package setup

import (
	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
)

func logoutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "logout [URL]",
		Short:             "Forget the token that login stored last, or the one for URL",
		Example:           "  planboard logout",
		Args:              command.Takes(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().Bool("json", false, "print the server's address as JSON, and nothing else")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		stored, err := command.ReadLogins()
		var gone struct {
			URL string `json:"url"`
		}
		switch {
		case err != nil:
		case len(args) > 0:
			gone.URL, err = command.ServerAddress("URL", args[0])
		case len(stored) > 0:
			gone.URL = stored[0].URL
		}
		if err != nil {
			return err
		}
		if stored.Token(gone.URL) == "" {
			return command.Exitf(command.ExitNotFound, "there is no such login to forget")
		}
		if _, err := stored.Without(gone.URL).Write(); err != nil {
			return err
		}
		a := command.NewAction(cmd, nil)
		return a.Report(gone, func() { a.Say("Forgot the token for %s. It works until someone revokes it.", gone.URL) })
	}
	return cmd
}
