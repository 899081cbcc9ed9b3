package gitlab

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

type issue struct {
	IID                       int
	URL                       string `json:"web_url"`
	Title, Description, State string
	Author                    user
	Labels                    []string
	UpdatedAt                 time.Time `json:"updated_at"`
}

func (i issue) common() forge.Issue {
	return forge.Issue{
		Number: i.IID, URL: i.URL, Title: i.Title, Body: i.Description, Author: forge.Account(i.Author),
		Closed: i.State == "closed", UpdatedAt: i.UpdatedAt,
	}
}

// Issues looks at the labels again, since to GitLab the names "Any" and "None" are not labels.
func (r *Repository) Issues(ctx context.Context, label string, since time.Time) ([]forge.Issue, error) {
	query := url.Values{"labels": {label}, "order_by": {"updated_at"}, "sort": {"desc"}}
	if since.IsZero() {
		query.Set("state", "opened")
	}
	changed := func(i issue) bool { return forge.NotBefore(i.UpdatedAt, since) }
	issues, err := rest.ListWhile(ctx, r.api, r.path+"/issues?"+pageSize+"&"+query.Encode(), changed)
	labelled := slices.DeleteFunc(issues, func(i issue) bool {
		return !slices.ContainsFunc(i.Labels, func(name string) bool { return strings.EqualFold(name, label) })
	})
	return rest.Map(labelled, issue.common), err
}

func (r *Repository) Issue(ctx context.Context, number int) (forge.Issue, error) {
	var found issue
	err := r.api.Get(ctx, r.issuePath(number), &found)
	return found.common(), err
}

func (r *Repository) CloseIssue(ctx context.Context, number int) error {
	return r.api.Send(ctx, http.MethodPut, r.issuePath(number), map[string]string{"state_event": "close"}, nil)
}

func (r *Repository) DropIssue(ctx context.Context, number int) error {
	return r.CloseIssue(ctx, number)
}
