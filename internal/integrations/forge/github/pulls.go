package github

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

type pull struct {
	Number             int
	URL                string `json:"html_url"`
	Title, Body, State string
	User               user
	Draft              bool
	Head, Base         branch
	MergeCommit        string    `json:"merge_commit_sha"` // until it is merged, that of a trial
	MergedAt           time.Time `json:"merged_at"`
	ClosedAt           time.Time `json:"closed_at"`
	UpdatedAt          time.Time `json:"updated_at"`

	// A list has neither of these.
	MergedBy   user   `json:"merged_by"`
	MergeState string `json:"mergeable_state"`
}

type branch struct {
	Ref, SHA string
	Repo     struct{ ID int64 }
}

func (p pull) EndedAt() time.Time { return p.ClosedAt }

func (p pull) Common() forge.Pull {
	common := forge.Pull{
		Number: p.Number, URL: p.URL, Title: p.Title, Body: p.Body, Author: forge.Account(p.User), State: forge.PullState(p.State),
		Draft: p.Draft, Branch: p.Head.Ref, FromFork: p.Head.Repo != p.Base.Repo, Commit: p.Head.SHA, Base: p.Base.Ref,
		UpdatedAt: p.UpdatedAt,
	}
	if !p.MergedAt.IsZero() {
		common.State, common.MergeCommit, common.MergedBy = forge.Merged, p.MergeCommit, p.MergedBy.Login
	}
	return common
}

func (r *Repository) Pulls(ctx context.Context, since time.Time) ([]forge.Pull, error) {
	list := r.path + "/pulls?" + pageSize
	return rest.Pulls[pull](ctx, r.api, list+"&state=open", list+"&state=closed&sort=updated&direction=desc", since)
}

func (r *Repository) Pull(ctx context.Context, number int) (forge.Pull, error) {
	var found pull
	err := r.api.Get(ctx, r.pullPath(number), &found)
	return found.Common(), err
}

func (r *Repository) OpenPull(ctx context.Context, draft forge.Draft) (forge.Pull, error) {
	fromBranch := r.path + "/pulls?" + pageSize + "&state=open&head=" + url.QueryEscape(r.owner+":"+draft.Branch)
	return rest.OpenPull(ctx, r.api, fromBranch, draft.Branch, func(created *pull) error {
		in := map[string]string{"title": draft.Title, "body": draft.Body, "head": draft.Branch, "base": draft.Base}
		return r.api.Send(ctx, http.MethodPost, r.path+"/pulls", in, created)
	})
}

func (r *Repository) EditPull(ctx context.Context, number int, title, body string) error {
	return r.api.Send(ctx, http.MethodPatch, r.pullPath(number), map[string]string{"title": title, "body": body}, nil)
}

func (r *Repository) ClosePull(ctx context.Context, number int) error {
	return rest.ClosePull[pull](ctx, r.api, http.MethodPatch, r.pullPath(number), map[string]string{"state": "closed"})
}
