package setup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/remote"
	"github.com/planboard-dev/planboard/wire"
)

// forgeTokenVariable is no flag, which ps would show.
const forgeTokenVariable = "PLANBOARD_FORGE_TOKEN"

func repoCommand() *cobra.Command {
	cmd := command.WithAction(&cobra.Command{
		Use:   "repo",
		Short: "Join the plan to a repository on GitHub, GitLab or Gitea",
		Long:  "Join the plan to a repository on GitHub, GitLab or Gitea, so that its cards go by pull request. Alone, it lists those that are joined.",
		Example: `  planboard repo join
  planboard repo remove app`,
		Args: command.Takes(0, 0),
	}, listRepos)
	remove := command.WithAction(&cobra.Command{
		Use:     "remove NAME",
		Short:   "Stop following a repository; its pull requests stay on the forge",
		Example: "  planboard repo remove app",
		Args:    command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err == nil {
			err = a.Client.RemoveRepo(ctx, plan.ID, a.Arg(0))
		}
		if err != nil {
			return err
		}
		return a.Report(struct{}{}, func() { a.Say("repo:%s no longer follows its forge", a.Arg(0)) })
	})
	cmd.AddCommand(joinCommand(), remove)
	return cmd
}

func listRepos(ctx context.Context, a *command.Action) error {
	plan, err := a.Plan(ctx)
	if err != nil {
		return err
	}
	repos, err := a.Client.Repos(ctx, plan.ID)
	if err != nil {
		return err
	}
	return a.Report(repos, func() {
		for _, repo := range repos {
			a.Say("%s%s", wire.RepoWorkspace, repo.Name)
			describeJoin(a, repo)
		}
		if len(repos) == 0 {
			a.Hint("No repository is joined. In a clone, run: planboard repo join")
		}
	})
}

func describeJoin(a *command.Action, repo wire.Repo) {
	a.Field("Pull requests", repo.URL)
	a.Field("Merged by", string(repo.Merge))
	a.Field("Issues' label", repo.IssueLabel)
	a.Field("Trouble", repo.Trouble)
}

// joinFlags say how a repository is joined.
type joinFlags struct{ kind, merge, issueLabel string }

func (f *joinFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.kind, "forge", "", "the `kind` of the repository's forge: github, gitlab or gitea (default: told from its address)")
	cmd.Flags().StringVar(&f.merge, "merge", "", "how pull requests are merged: squash, merge or rebase (default: squash)")
	cmd.Flags().StringVar(&f.issueLabel, "issue-label", "", "the forge's issues with this `label` become cards in the backlog")
	command.CompleteChoices(cmd, "forge", wire.ForgeKinds)
	command.CompleteChoices(cmd, "merge", wire.MergeMethods)
}

func joinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join [ADDRESS]",
		Short: "Test a forge's token, and have the plan's cards go by pull request",
		Long: `Test a forge's token, and have the plan's cards go by pull request. It takes a
server's admin. ADDRESS is the repository's page, by default this clone's remote.

If the server has no token for that forge, it asks for one, or reads
` + forgeTokenVariable + `. Repeat it to change a flag.`,
		Example: `  planboard repo join
  planboard repo join https://git.example.com/acme/app --forge gitea --issue-label planboard`,
		Args: command.Takes(0, 1),
	}
	var flags joinFlags
	flags.addTo(cmd)
	name := cmd.Flags().String("name", "", "the plan's name for it, as in repo:NAME (default: that of the plan's new cards)")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		address := a.Arg(0)
		if found := findClone(ctx); found != nil {
			address = cmp.Or(address, found.remote)
		}
		repo, err := flags.join(ctx, a, plan, *name, address)
		if err != nil {
			return err
		}
		return a.Report(repo, func() {
			a.Say("Joined %s%s to %s. Approving a card now merges its pull request", wire.RepoWorkspace, repo.Name, repo.Forge)
			describeJoin(a, repo)
			if plan.DefaultRepo() == "" {
				a.Hint("To have new cards worked on there: planboard init --repo %s", repo.Name)
			}
		})
	})
}

// join keeps what a repository that is joined already has, unless a flag says otherwise.
func (f *joinFlags) join(ctx context.Context, a *command.Action, plan wire.Plan, name, address string) (none wire.Repo, _ error) {
	fields, err := f.locate(ctx, a, address)
	if err != nil {
		return none, err
	}
	joined, err := a.Client.Repos(ctx, plan.ID)
	if err != nil {
		return none, err
	}
	usual := plan.DefaultRepo()
	for _, repo := range joined {
		if repo.Forge == fields.Forge && repo.Path == fields.Path {
			name, fields.Merge, fields.IssueLabel = cmp.Or(name, repo.Name), repo.Merge, repo.IssueLabel
		} else if repo.Name == usual { // only --name points a name at another repository
			usual = ""
		}
	}
	fields.Merge = cmp.Or(wire.MergeMethod(f.merge), fields.Merge)
	fields.IssueLabel = command.IfGiven(a.Cmd.Flags(), "issue-label", f.issueLabel).Or(fields.IssueLabel)
	return a.Client.JoinRepo(ctx, plan.ID, cmp.Or(name, usual, path.Base(fields.Path)), fields)
}

// locate finds a repository's forge, and asks a person for what the server does not know of that.
func (f *joinFlags) locate(ctx context.Context, a *command.Action, address string) (fields wire.RepoFields, _ error) {
	known, err := a.Client.Forges(ctx)
	if err != nil {
		return fields, err
	}
	kind, token, mayAsk := wire.ForgeKind(f.kind), os.Getenv(forgeTokenVariable), atTerminal() && !a.AsJSON
	fields, err = remote.Join(address, kind, token, known)
	if errors.Is(err, remote.ErrNoKind) && mayAsk {
		kind = wire.ForgeKind(newInterview(a.Cmd).text("Is that forge github, gitlab or gitea?", string(wire.Gitea)))
		fields, err = remote.Join(address, kind, token, known)
	}
	if errors.Is(err, remote.ErrNoToken) && mayAsk {
		if token, err = askSecret(a.Cmd, "Paste a token of the forge that may push, and write pull requests and issues: "); err != nil {
			return fields, err
		}
		fields, err = remote.Join(address, kind, token, known)
	}
	switch {
	case errors.Is(err, remote.ErrNoPage):
		return fields, command.Usagef("there is no remote on a forge here; give the repository's page, as in: planboard repo join https://github.com/acme/app")
	case errors.Is(err, remote.ErrNoKind):
		return fields, command.Usagef("%v; add --forge github, --forge gitlab or --forge gitea", err)
	case errors.Is(err, remote.ErrNoToken):
		return fields, command.Usagef("%v; make one there, and give it as %s", err, forgeTokenVariable)
	}
	return fields, err
}
