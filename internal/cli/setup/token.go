package setup

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func tokenCommand() *cobra.Command {
	cmd := command.WithAction(&cobra.Command{
		Use:   "token",
		Short: "Make, list and revoke tokens",
		Long:  "Make, list and revoke tokens: your own or, for an admin, all. Alone, it lists them.",
		Example: `  planboard token create builder
  planboard token revoke builder`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return command.Usagef("token takes create, list or revoke, not %q; to make one, use `planboard token create NAME`", args[0])
			}
			return nil
		},
	}, listTokens)
	list := command.WithAction(&cobra.Command{
		Use:     "list",
		Short:   "List the tokens that have not expired or been revoked",
		Example: "  planboard token list",
		Args:    command.Takes(0, 0),
	}, listTokens)
	cmd.AddCommand(createTokenCommand(), list, revokeTokenCommand())
	return cmd
}

func createTokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Make a token, and print its secret once",
		Long: `Make a token, and print its secret once. An agent claims under its token's NAME.
With --plan, the token sees only that plan.`,
		Example: `  planboard token create builder --plan "Release 2.0"
  planboard token create dashboard --role viewer`,
		Args: command.Takes(1, 1),
	}
	role := cmd.Flags().String("role", string(wire.RoleMember), "viewer, member or admin")
	kind := cmd.Flags().String("kind", string(wire.Agent), "agent or person")
	days := cmd.Flags().Uint16("days", 0, "let it expire after this many days (default: never)")
	command.CompleteChoices(cmd, "role", wire.Roles)
	command.CompleteChoices(cmd, "kind", wire.ActorKinds)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		wanted := wire.NewToken{Name: a.Arg(0), Role: wire.Role(*role), Kind: wire.ActorKind(*kind)}
		if *days > 0 {
			wanted.ExpiresAt = new(time.Now().AddDate(0, 0, int(*days)))
		}
		if cmd.Flags().Changed("plan") {
			plan, err := a.FindPlan(ctx, a.PlanName)
			if err != nil {
				return err
			}
			wanted.PlanID = plan.ID
		}
		token, err := a.Client.CreateToken(ctx, wanted)
		if err != nil {
			return err
		}
		return a.Report(token, func() {
			a.Hint("Made the %s token %s. Its secret, for PLANBOARD_TOKEN, is shown only now:", token.Role, command.Quoted(token.Name))
			a.Say("%s", token.Token)
		})
	})
}

func listTokens(ctx context.Context, a *command.Action) error {
	return command.Listing[wire.Token]{
		Heading: []string{"ID", "NAME", "ROLE", "KIND", "PLAN", "LAST USED", "EXPIRES", "NOTE"},
		Empty:   "No tokens. Make one with `planboard token create NAME`.",
		Row: func(token wire.Token) []string {
			plan, used, expires := "all", "never", "never"
			if token.ExpiresAt != nil {
				expires = command.LocalTime(*token.ExpiresAt)
			}
			if token.LastUsedAt != nil {
				used = command.LocalTime(*token.LastUsedAt)
			}
			if token.PlanID != nil {
				plan = *token.PlanID
			}
			return []string{token.ID, token.Name, string(token.Role), command.KindOf(token.Name, token.Kind), plan, used, expires, tokenNote(token)}
		},
	}.Report(a, a.Client.Tokens(ctx))
}

func tokenNote(token wire.Token) string {
	switch {
	case token.Stopped != "":
		return "stopped: " + token.Stopped
	case token.LimitedTo != "":
		return "limited to " + string(token.LimitedTo)
	}
	return ""
}

func revokeTokenCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "revoke NAME",
		Short:   "Stop a token, given by name or id, from working",
		Example: "  planboard token revoke builder",
		Args:    command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action) error {
		tokens, err := client.Collect(a.Client.Tokens(ctx))
		tokens = slices.DeleteFunc(tokens, func(t wire.Token) bool { return t.ID != a.Arg(0) && t.Name != a.Arg(0) })
		switch {
		case err != nil:
			return err
		case len(tokens) == 0:
			return command.Exitf(command.ExitNotFound, "no token has that name or id; `planboard token list` shows them")
		case len(tokens) > 1:
			return command.Usagef("%d tokens are called %q; give an id from `planboard token list`", len(tokens), a.Arg(0))
		}
		if err := a.Client.RevokeToken(ctx, tokens[0].ID); err != nil {
			return err
		}
		return a.Report(tokens[0], func() { a.Say("Revoked the token %s", command.Quoted(tokens[0].Name)) })
	})
}
