package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) forgeRoutes() {
	s, repos := section{d, "Forges"}, d.app.Repos

	handle(s, spec{"GET /forges", "listForges", "List the server's forges", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.Forge]], error) {
			return reply(repos.Forges(ctx, by, *p))
		})

	type forgeParams struct {
		Name string `path:"name" doc:"The forge's name, such as github."`
	}
	handle(s, spec{"GET /forges/{name}", "getForge", "Read a forge, without its token", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *forgeParams) (*answer[wire.Forge], error) {
			return reply(repos.Forge(ctx, by, p.Name))
		})

	handleBody(s, spec{"PUT /forges/{name}", "setForge", "Test a forge's token, and store it", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *forgeParams, in wire.ForgeFields) (*answer[wire.Forge], error) {
			return reply(repos.SetForge(ctx, by, p.Name, in))
		})

	handle(s, spec{"DELETE /forges/{name}", "removeForge", "Forget a forge that no plan is joined to", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *forgeParams) (*none, error) {
			return &none{}, repos.RemoveForge(ctx, by, p.Name)
		})

	type page struct {
		InPlan
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/repos", "listRepos", "List a plan's joined repositories", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *page) (*answer[wire.List[wire.Repo]], error) {
			return reply(repos.List(ctx, by, p.ID, p.Paging))
		})

	type repoParams struct {
		InPlan
		Name string `path:"name" doc:"The repository's name, as in repo:NAME."`
	}
	handleBody(s, spec{"PUT /plans/{id}/repos/{name}", "joinRepo", "Join a plan's repository to a forge", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *repoParams, in wire.RepoFields) (*answer[wire.Repo], error) {
			return reply(repos.Join(ctx, by, d.site(ctx), p.ID, p.Name, in))
		})

	handle(s, spec{"DELETE /plans/{id}/repos/{name}", "removeRepo", "Stop following a repository's forge", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *repoParams) (*none, error) {
			return &none{}, repos.Part(ctx, by, p.ID, p.Name)
		})

	handle(s, spec{"GET /tasks/{id}/origin-edit", "getOriginEdit", "Read the edit of a task's issue that waits for a person", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *ByID) (*answer[wire.OriginEdit], error) {
			return reply(repos.Edit(ctx, by, p.ID))
		})

	handleBody(s, spec{"POST /tasks/{id}/origin-edit", "answerOriginEdit", "Take that edit, or leave it", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *ByID, in wire.OriginEditAnswer) (*answer[wire.Task], error) {
			return reply(repos.AnswerEdit(ctx, by, p.ID, in))
		})
}
