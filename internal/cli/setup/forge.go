package setup

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

const webhookSecretVariable = "PLANBOARD_FORGE_WEBHOOK_SECRET"

func forgeCommand() *cobra.Command {
	cmd := command.WithAction(&cobra.Command{
		Use:   "forge",
		Short: "List the server's forges, and replace a token",
		Long:  "List the server's forges, and replace a token. It takes a server's admin. `planboard repo join` sets a new forge up.",
		Example: `  planboard forge
  planboard forge set github`,
		Args: command.Takes(0, 0),
	}, listForges)
	remove := command.WithAction(&cobra.Command{
		Use:     "remove NAME",
		Short:   "Forget a forge that no plan is joined to, and its token",
		Example: "  planboard forge remove github",
		Args:    command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action) error {
		if err := a.Client.RemoveForge(ctx, a.Arg(0)); err != nil {
			return err
		}
		return a.Report(struct{}{}, func() { a.Say("Forgot the forge %s", a.Arg(0)) })
	})
	cmd.AddCommand(setForgeCommand(), remove)
	return cmd
}

func listForges(ctx context.Context, a *command.Action) error {
	forges, err := a.Client.Forges(ctx)
	if err != nil {
		return err
	}
	return a.Report(forges, func() {
		for _, forge := range forges {
			describeForge(a, forge)
		}
		if len(forges) == 0 {
			a.Hint("The server has no forge. In a clone, run: planboard repo join")
		}
	})
}

func describeForge(a *command.Action, forge wire.Forge) {
	a.Say("%s: %s at %s", forge.Name, forge.Kind, forge.URL)
	a.Field("Token of", forge.Account)
	if forge.HasWebhook {
		a.Field("Webhook", a.URL+"/forges/"+forge.Name+"/webhook")
	}
	if forge.NeedsToken {
		forge.Trouble = "the server cannot open its token; run: planboard forge set " + forge.Name
	}
	a.Field("Trouble", forge.Trouble)
}

func setForgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set NAME [URL]",
		Short: "Test a forge's token, and store it",
		Long: `Test a forge's token, and store it. It asks for the token, or reads
` + forgeTokenVariable + `. A new forge needs its URL and --kind.

With ` + webhookSecretVariable + `, the forge's signed webhooks start a poll
early, and the token may stay as it is.`,
		Example: `  planboard forge set github
  planboard forge set work https://example.com/gitlab --kind gitlab`,
		Args: command.Takes(1, 2),
	}
	kind := cmd.Flags().String("kind", "", "github, gitlab or gitea")
	command.CompleteChoices(cmd, "kind", wire.ForgeKinds)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		old, err := a.Client.Forge(ctx, a.Arg(0))
		if err != nil && client.Code(err) != "not_found" {
			return err
		}
		fields := wire.ForgeFields{Kind: cmp.Or(wire.ForgeKind(*kind), old.Kind), URL: cmp.Or(a.Arg(1), old.URL), Token: os.Getenv(forgeTokenVariable)}
		if fields.Kind == "" || fields.URL == "" {
			return command.Usagef("the server has no forge %s; to set one up, give its URL and --kind", command.Quoted(a.Arg(0)))
		}
		if secret := os.Getenv(webhookSecretVariable); secret != "" {
			fields.WebhookSecret = wire.Set(secret)
		} else if fields.Token == "" {
			if fields.Token, err = askSecret(cmd, "Paste the forge's token: "); err != nil {
				return err
			}
		}
		forge, err := a.Client.SetForge(ctx, a.Arg(0), fields)
		if err != nil {
			return err
		}
		return a.Report(forge, func() { describeForge(a, forge) })
	})
}
