package client_test

import (
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func callForgeRoutes(t *testing.T, c *client.Client) {
	ctx, site := t.Context(), forgetest.New(t, "gitea")
	plan := ok(c.CreatePlan(ctx, wire.NewPlan{Name: "joined"}))
	ok(c.SetForge(ctx, "home", wire.ForgeFields{Kind: wire.Gitea, URL: site.URL, Token: site.Token}))
	expect.Equal(t, "forges", ok(c.Forges(ctx)), []wire.Forge{ok(c.Forge(ctx, "home"))})
	ok(c.JoinRepo(ctx, plan.ID, "web/app", wire.RepoFields{Forge: "home", Path: site.Path}))
	expect.Equal(t, "the repository", ok(c.Repos(ctx, plan.ID))[0].Name, "web/app")
	task := ok(c.CreateTask(ctx, plan.ID, ready("from no issue")))
	_, err := c.OriginEdit(ctx, task.ID)
	expect.Equal(t, "reading an edit", client.Code(err), "no_edit")
	_, err = c.AnswerOriginEdit(ctx, task.ID, wire.OriginEditAnswer{ID: "none"})
	expect.Equal(t, "answering one", client.Code(err), "no_edit")
	ok(0, c.RemoveRepo(ctx, plan.ID, "web/app"))
	ok(0, c.RemoveForge(ctx, "home"))
}
