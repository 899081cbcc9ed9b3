package setup

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/remote"
	"github.com/planboard-dev/planboard/wire"
)

// joinAtInit joins the plan's repository to its clone's forge, if that is wanted. It returns the zero Repo if not.
// asked means that init has been putting questions, and yes that it takes the suggested answers.
func (f *joinFlags) joinAtInit(ctx context.Context, a *command.Action, plan wire.Plan, found *clone, asked, yes bool) (none wire.Repo, _ error) {
	name, address := plan.DefaultRepo(), ""
	if found != nil {
		address = found.remote
	}
	told := f.kind != "" || f.merge != "" || a.Cmd.Flags().Changed("issue-label")
	switch {
	case told && name == "":
		return none, command.Usagef("the plan's cards are in no repository, so there is none to join; add --repo NAME, or --yes")
	case told:
	case name == "" || remote.Page(address) == nil || slices.Contains(plan.JoinedRepos, name):
		return none, nil
	case os.Getenv(forgeTokenVariable) != "":
	case !offersJoin(ctx, a, address, asked, yes):
		return none, nil
	}
	return f.join(ctx, a, plan, name, address)
}

// offersJoin reports whether a server's admin wants the join. With yes alone, they do if the server has the token.
func offersJoin(ctx context.Context, a *command.Action, address string, asked, yes bool) bool {
	if !asked && !yes {
		return false
	}
	known, err := a.Client.Forges(ctx)
	if err != nil { // they are no admin
		return false
	}
	_, err = remote.Join(address, "", "", known)
	if yes || errors.Is(err, remote.ErrNoPage) {
		return err == nil
	}
	ask := newInterview(a.Cmd)
	return ask.agrees("Open pull requests on "+remote.Page(address).Host+", and merge through them? A protected branch needs that.") && ask.err == nil
}
