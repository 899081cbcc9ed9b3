package github

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

type issue struct {
	Number             int
	URL                string `json:"html_url"`
	Title, Body, State string
	User               user
	UpdatedAt          time.Time `json:"updated_at"`
	Pull               *struct{} `json:"pull_request"`
}

func (i issue) common() forge.Issue {
	return forge.Issue{
		Number: i.Number, URL: i.URL, Title: i.Title, Body: i.Body, Author: forge.Account(i.User),
		Closed: i.State == "closed", UpdatedAt: i.UpdatedAt,
	}
}

// Issues reads the last changed first, and names no time, so that the list's ETag lasts.
func (r *Repository) Issues(ctx context.Context, label string, since time.Time) ([]forge.Issue, error) {
	query := url.Values{"labels": {label}, "state": {"all"}, "sort": {"updated"}, "direction": {"desc"}}
	if since.IsZero() {
		query.Set("state", "open")
	}
	changed := func(i issue) bool { return forge.NotBefore(i.UpdatedAt, since) }
	issues, err := rest.ListWhile(ctx, r.api, r.path+"/issues?"+pageSize+"&"+query.Encode(), changed)
	return rest.Map(slices.DeleteFunc(issues, func(i issue) bool { return i.Pull != nil }), issue.common), err
}

func (r *Repository) Issue(ctx context.Context, number int) (forge.Issue, error) {
	var found issue
	err := r.api.Get(ctx, r.issuePath(number), &found)
	return found.common(), err
}

func (r *Repository) CloseIssue(ctx context.Context, number int) error {
	return r.api.Send(ctx, http.MethodPatch, r.issuePath(number), map[string]string{"state": "closed", "state_reason": "completed"}, nil)
}

func (r *Repository) DropIssue(ctx context.Context, number int) error {
	return r.api.Send(ctx, http.MethodPatch, r.issuePath(number), map[string]string{"state": "closed", "state_reason": "not_planned"}, nil)
}
