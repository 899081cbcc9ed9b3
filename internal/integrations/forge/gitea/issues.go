package gitea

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
	Number             int
	URL                string `json:"html_url"`
	Title, Body, State string
	User               user
	Labels             []label
	UpdatedAt          time.Time `json:"updated_at"`
}

type label struct{ Name string }

func (i issue) common() forge.Issue {
	return forge.Issue{
		Number: i.Number, URL: i.URL, Title: i.Title, Body: i.Body, Author: forge.Account(i.User),
		Closed: i.State == "closed", UpdatedAt: i.UpdatedAt,
	}
}

// Issues looks at the labels again, since Gitea ignores one that does not exist, and then lists every issue.
func (r *Repository) Issues(ctx context.Context, name string, since time.Time) ([]forge.Issue, error) {
	query := url.Values{"type": {"issues"}, "labels": {name}, "state": {"open"}}
	if !since.IsZero() {
		query.Set("state", "all")
		query.Set("since", since.UTC().Format(time.RFC3339))
	}
	issues, err := rest.List[issue](ctx, r.api, r.path+"/issues?"+pageSize+"&"+query.Encode())
	labelled := slices.DeleteFunc(issues, func(i issue) bool {
		return !slices.ContainsFunc(i.Labels, func(l label) bool { return strings.EqualFold(l.Name, name) })
	})
	return rest.Map(labelled, issue.common), err
}

func (r *Repository) Issue(ctx context.Context, number int) (forge.Issue, error) {
	var found issue
	err := r.api.Get(ctx, r.issuePath(number), &found)
	return found.common(), err
}

func (r *Repository) CloseIssue(ctx context.Context, number int) error {
	return r.api.Send(ctx, http.MethodPatch, r.issuePath(number), map[string]string{"state": "closed"}, nil)
}

func (r *Repository) DropIssue(ctx context.Context, number int) error {
	return r.CloseIssue(ctx, number)
}
