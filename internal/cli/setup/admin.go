package setup

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func adminCommand() *cobra.Command {
	cmd := command.WithAction(&cobra.Command{
		Use:   "admin",
		Short: "Invite people, set their roles, and reset passwords",
		Long: `Invite people, set their roles, and reset passwords. Alone, it lists them.
On the server's machine it needs no password: it uses the local admin token.`,
		Example: `  planboard admin invite name@example.com
  planboard admin reset-password name@example.com`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return command.Usagef("admin takes people, invite, reset-password, set-role, deactivate or reactivate, not %q", args[0])
			}
			return nil
		},
	}, listPeople)
	people := command.WithAction(&cobra.Command{
		Use: "people", Short: "List everyone who has an account", Example: "  planboard admin people", Args: command.Takes(0, 0),
	}, listPeople)
	cmd.AddCommand(people, inviteCommand(), resetPasswordCommand(),
		personCommand(&cobra.Command{
			Use: "set-role EMAIL ROLE", Short: "Make a person a viewer, member or admin of the server",
			Example: "  planboard admin set-role name@example.com admin", Args: command.Takes(2, 2),
		}, func(a *command.Action) wire.AccountPatch {
			return wire.AccountPatch{Role: wire.Set(wire.Role(a.Arg(1)))}
		}),
		personCommand(&cobra.Command{
			Use: "deactivate EMAIL", Short: "Sign a person out, and stop their tokens and shares",
			Example: "  planboard admin deactivate name@example.com", Args: command.Takes(1, 1),
		}, func(*command.Action) wire.AccountPatch { return wire.AccountPatch{Active: wire.Set(false)} }),
		personCommand(&cobra.Command{
			Use: "reactivate EMAIL", Short: "Let a deactivated person in again",
			Example: "  planboard admin reactivate name@example.com", Args: command.Takes(1, 1),
		}, func(*command.Action) wire.AccountPatch { return wire.AccountPatch{Active: wire.Set(true)} }))
	return cmd
}

func roleOrDeactivated(person wire.Account) string {
	if !person.Active {
		return "deactivated"
	}
	return string(person.Role)
}

func listPeople(ctx context.Context, a *command.Action) error {
	return command.Listing[wire.Account]{
		Heading: []string{"EMAIL", "NAME", "ROLE", "LAST SIGN-IN"},
		Empty:   "Nobody has an account. Invite someone with `planboard admin invite`.",
		Row: func(person wire.Account) []string {
			seen := "never"
			if person.LastSignInAt != nil {
				seen = command.LocalTime(*person.LastSignInAt)
			}
			return []string{person.Email, person.Name, roleOrDeactivated(person), seen}
		},
	}.Report(a, a.Client.People(ctx))
}

func inviteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "invite [EMAIL]",
		Short:   "Print a link that makes one account",
		Example: "  planboard admin invite name@example.com --role viewer",
		Args:    command.Takes(0, 1),
	}
	role := cmd.Flags().String("role", string(wire.RoleMember), "viewer, member or admin")
	command.CompleteChoices(cmd, "role", wire.Roles)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		invitation, err := a.Client.CreateInvitation(ctx, wire.NewInvitation{Email: a.Arg(0), Role: wire.Role(*role)})
		if err != nil {
			return err
		}
		return a.Report(invitation, func() {
			step := "Send this link."
			if invitation.Mailed {
				step = "This link is being mailed to " + invitation.Email + "."
			}
			a.Hint("%s It works once, until %s:", step, command.LocalTime(invitation.ExpiresAt))
			a.Say("%s", invitation.URL)
		})
	})
}

func resetPasswordCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "reset-password EMAIL",
		Short:   "Print a link with which a person chooses a new password",
		Example: "  planboard admin reset-password name@example.com",
		Args:    command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action) error {
		link, err := a.Client.CreatePasswordLink(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		return a.Report(link, func() {
			a.Hint("Open this link to choose a new password. It works once, until %s:", command.LocalTime(link.ExpiresAt))
			a.Say("%s", link.URL)
		})
	})
}

func personCommand(cmd *cobra.Command, patch func(*command.Action) wire.AccountPatch) *cobra.Command {
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		person, err := a.Client.UpdatePerson(ctx, a.Arg(0), patch(a))
		if err != nil {
			return err
		}
		return a.Report(person, func() { a.Say("%s: %s", person.Email, roleOrDeactivated(person)) })
	})
}
