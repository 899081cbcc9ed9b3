package gitea

import (
	"context"
	"net/http"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

type pull struct {
	Number      int
	URL         string `json:"html_url"`
	Title, Body string
	User        user
	State       string
	Draft       bool
	Head, Base  branch
	Merged      bool
	MergeBase   string    `json:"merge_base"`
	MergeCommit string    `json:"merge_commit_sha"`
	MergedBy    user      `json:"merged_by"`
	UpdatedAt   time.Time `json:"updated_at"`
	ClosedAt    time.Time `json:"closed_at"`
}

type branch struct {
	Name   string `json:"label"` // "ref" changes once the branch is deleted
	SHA    string
	RepoID int64 `json:"repo_id"`
}

func (p pull) EndedAt() time.Time { return p.ClosedAt }

func (p pull) Common() forge.Pull {
	common := forge.Pull{
		Number: p.Number, URL: p.URL, Title: p.Title, Body: p.Body, Author: forge.Account(p.User), State: forge.PullState(p.State),
		Draft: p.Draft, Branch: p.Head.Name, FromFork: p.Head.RepoID != p.Base.RepoID, Commit: p.Head.SHA, Base: p.Base.Name,
		UpdatedAt: p.UpdatedAt,
	}
	if p.Merged {
		common.State, common.MergeCommit, common.MergedBy = forge.Merged, p.MergeCommit, p.MergedBy.Login
	}
	return common
}

func (r *Repository) Pulls(ctx context.Context, since time.Time) ([]forge.Pull, error) {
	list := r.path + "/pulls?" + pageSize
	return rest.Pulls[pull](ctx, r.api, list+"&state=open", list+"&state=closed&sort=recentupdate", since)
}

func (r *Repository) Pull(ctx context.Context, number int) (forge.Pull, error) {
	var found pull
	err := r.api.Get(ctx, r.pullPath(number), &found)
	return found.Common(), err
}

func (r *Repository) OpenPull(ctx context.Context, draft forge.Draft) (forge.Pull, error) {
	return rest.OpenPull(ctx, r.api, r.path+"/pulls?"+pageSize+"&state=open", draft.Branch, func(created *pull) error {
		in := map[string]string{"title": draft.Title, "body": draft.Body, "head": draft.Branch, "base": draft.Base}
		err := r.api.Send(ctx, http.MethodPost, r.path+"/pulls", in, created)
		if forge.CauseOf(err) == forge.NotFound { // the repository was just read, so it is a branch
			return r.api.Errorf(forge.Refused, "Gitea has no branch %s, or no branch %s", draft.Branch, draft.Base)
		}
		return err
	})
}

func (r *Repository) EditPull(ctx context.Context, number int, title, body string) error {
	return r.api.Send(ctx, http.MethodPatch, r.pullPath(number), map[string]string{"title": title, "body": body}, nil)
}

func (r *Repository) ClosePull(ctx context.Context, number int) error {
	return rest.ClosePull[pull](ctx, r.api, http.MethodPatch, r.pullPath(number), map[string]string{"state": "closed"})
}
