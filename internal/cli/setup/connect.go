package setup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	configs "github.com/planboard-dev/planboard/internal/runner/connect"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
	"github.com/planboard-dev/planboard/internal/text/hint"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// connection is a new token, and the configuration that holds it.
type connection struct {
	wire.Token
	Config string `json:"config"`
}

func connectCommand() *cobra.Command {
	var ids []string
	for _, client := range configs.Clients {
		ids = append(ids, client.ID)
	}
	choices := strings.Join(ids, ", ")
	cmd := &cobra.Command{
		Use:   "connect CLIENT",
		Short: "Make a token for this plan, and print an agent's configuration",
		Long: `Make a member token that sees only this plan, and print the configuration that
joins an agent's program with it. It changes no file. Any person who is a member
of the plan may run it, and so may an admin token.

CLIENT is one of: ` + choices + ".",
		Example: `  planboard connect claude
  planboard connect codex --agent reviewer >> ~/.codex/config.toml`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || !slices.Contains(ids, args[0]) {
				return command.Usagef("say which client to connect: %s", choices)
			}
			return command.Takes(1, 1)(cmd, args)
		},
	}
	agent := cmd.Flags().String("agent", "", "the agent's `name` on the board (default: CLIENT)")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		client := configs.Clients[slices.Index(ids, a.Arg(0))]
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		token, err := a.Client.CreateToken(ctx, wire.NewToken{Name: cmp.Or(*agent, client.ID), PlanID: plan.ID, Role: wire.RoleMember})
		if err != nil {
			return err
		}
		runner := hint.ForPlan(plan.ID, plan.Workflow).Joined(plan.JoinedRepos)
		runner.Sandbox = sandbox.Works(ctx)
		config := client.Config(configs.Target{
			Server: strings.TrimRight(a.URL, "/"), PlanID: plan.ID, Runner: runner, Agent: token.Name, Token: token.Token,
		})
		return a.Report(connection{token, config}, func() {
			a.Hint("Made the token %s, which sees only %s. It is shown only now.", command.Quoted(token.Name), command.Quoted(plan.Name))
			a.Hint("%s", client.Where)
			// The blank lines also keep it apart from the rest of a file that it is added to.
			a.Print("\n" + terminal.Text(config) + "\n\n")
			a.Hint("%s", client.Then)
		})
	})
}
