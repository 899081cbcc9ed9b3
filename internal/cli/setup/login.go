package setup

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
)

func loginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "login URL",
		Short: "Store a token for a server, and use that server from now on",
		Long: `Store a token for a server, and use that server from now on. It asks for the
token, or reads it from standard input, unless PLANBOARD_TOKEN is set.

The token is kept in planboard/logins.json in your configuration folder, where
only your account can read it. --url and --token still come first.`,
		Example: `  planboard login https://board.example.com
  planboard login https://board.example.com < token.txt`,
		Args:              command.Takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().Bool("json", false, "print the API's JSON, and nothing else")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		to := command.Destination{Token: command.Setting(cmd, "token")}
		if to.URL, err = command.ServerAddress("URL", args[0]); err != nil {
			return err
		}
		stored, err := command.ReadLogins()
		if err == nil && to.Token == "" {
			to.Token, err = askToken(cmd, to.URL)
		}
		if err := cmp.Or(err, to.CheckToken()); err != nil {
			return err
		}
		s, err := command.ConnectTo(cmd, to)
		if err != nil {
			return err
		}
		path, err := append(command.Logins{{URL: to.URL, Token: to.Token}}, stored.Without(to.URL)...).Write()
		if err != nil {
			return err
		}
		a := command.NewAction(cmd, s)
		return a.Report(s.Me, func() { a.Say("Logged in to %s as %s (%s). The token is in %s", to.URL, s.Me.Name, s.Me.Role, path) })
	}
	return cmd
}

func askToken(cmd *cobra.Command, url string) (string, error) {
	token, err := askSecret(cmd, "Make a token at "+url+"/tokens, and paste it here: ")
	if err == nil && token == "" {
		err = command.Usagef("no token was given; make one at %s/tokens, and send it on standard input", url)
	}
	return token, err
}
