package gitlab

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

type pull struct {
	IID                            int
	URL                            string `json:"web_url"`
	Title, Description, State, SHA string
	Author                         user
	Draft                          bool
	Branch                         string    `json:"source_branch"`
	Base                           string    `json:"target_branch"`
	Source                         int64     `json:"source_project_id"`
	Target                         int64     `json:"target_project_id"`
	MergeCommit                    string    `json:"merge_commit_sha"`
	SquashCommit                   string    `json:"squash_commit_sha"`
	MergedBy                       user      `json:"merge_user"`
	MergedAt                       time.Time `json:"merged_at"`
	ClosedAt                       time.Time `json:"closed_at"`
	UpdatedAt                      time.Time `json:"updated_at"`
	MergeStatus                    string    `json:"detailed_merge_status"`

	// A list has neither of these.
	Pipeline pipeline `json:"head_pipeline"`
	Viewer   struct {
		CanMerge bool `json:"can_merge"`
	} `json:"user"`
}

func (p pull) EndedAt() time.Time {
	return map[string]time.Time{"merged": cmp.Or(p.MergedAt, p.UpdatedAt), "closed": cmp.Or(p.ClosedAt, p.UpdatedAt)}[p.State]
}

// Common takes "locked", which a merge request is while it is being merged, for open.
func (p pull) Common() forge.Pull {
	common := forge.Pull{
		Number: p.IID, URL: p.URL, Title: p.Title, Body: p.Description, Author: forge.Account(p.Author), State: forge.Open,
		Draft: p.Draft, Branch: p.Branch, FromFork: p.Source != p.Target, Commit: p.SHA, Base: p.Base, UpdatedAt: p.UpdatedAt,
	}
	switch p.State {
	case "closed":
		common.State = forge.Closed
	case "merged":
		common.State, common.MergedBy = forge.Merged, p.MergedBy.Login
		common.MergeCommit = cmp.Or(p.MergeCommit, p.SquashCommit, p.SHA) // a fast-forward makes no commit
	}
	return common
}

func (r *Repository) Pulls(ctx context.Context, since time.Time) ([]forge.Pull, error) {
	list := r.path + "/merge_requests?" + pageSize
	return rest.Pulls[pull](ctx, r.api, list+"&state=opened", list+"&state=all&order_by=updated_at&sort=desc", since)
}

func (r *Repository) Pull(ctx context.Context, number int) (forge.Pull, error) {
	found, err := r.pull(ctx, number)
	return found.Common(), err
}

func (r *Repository) pull(ctx context.Context, number int) (pull, error) {
	var found pull
	err := r.api.Get(ctx, r.pullPath(number), &found)
	return found, err
}

// OpenPull reads the branch first, since GitLab may open a merge request from one that is not there, and fills in a
// new one's commit only later.
func (r *Repository) OpenPull(ctx context.Context, draft forge.Draft) (forge.Pull, error) {
	fromBranch := r.path + "/merge_requests?" + pageSize + "&state=opened&source_branch=" + url.QueryEscape(draft.Branch)
	return rest.OpenPull(ctx, r.api, fromBranch, draft.Branch, func(created *pull) error {
		var branch struct{ Commit struct{ ID string } }
		err := r.api.Get(ctx, r.path+"/repository/branches/"+url.PathEscape(draft.Branch), &branch)
		if forge.CauseOf(err) == forge.NotFound {
			return r.api.Errorf(forge.Refused, "GitLab has no branch %s", draft.Branch)
		}
		if err != nil {
			return err
		}
		created.SHA = branch.Commit.ID
		in := map[string]string{"title": draft.Title, "description": inert(draft.Body), "source_branch": draft.Branch, "target_branch": draft.Base}
		return r.api.Send(ctx, http.MethodPost, r.path+"/merge_requests", in, created)
	})
}

func (r *Repository) EditPull(ctx context.Context, number int, title, body string) error {
	return r.api.Send(ctx, http.MethodPut, r.pullPath(number), map[string]string{"title": title, "description": inert(body)}, nil)
}

func (r *Repository) ClosePull(ctx context.Context, number int) error {
	return rest.ClosePull[pull](ctx, r.api, http.MethodPut, r.pullPath(number), map[string]string{"state_event": "close"})
}

var quickAction = regexp.MustCompile(`(?m)^([ \t]*)(/\w+(?:[ \t]|$))`)

// inert keeps a description's text as text. GitLab would carry out a line such as "/merge" with the token's rights.
func inert(body string) string {
	return quickAction.ReplaceAllString(strings.ReplaceAll(body, "\r", ""), `$1\$2`)
}
