package gitea

import (
	"context"
	"net/url"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

type status struct {
	Context, Status, Description string
	URL                          string `json:"target_url"`
}

func (s status) state() forge.CheckState {
	switch {
	case s.Description == "Has been cancelled": // Gitea Actions reports that as a failure
		return forge.Pending
	case s.Status == "success", s.Status == "skipped", s.Status == "warning":
		return forge.Passed
	case s.Status == "failure", s.Status == "error":
		return forge.Failed
	}
	return forge.Pending
}

// Checks reads the commit's statuses, among which are the jobs of Gitea Actions.
func (r *Repository) Checks(ctx context.Context, pull forge.Pull) ([]forge.Check, error) {
	statuses, err := rest.ListIn[status](ctx, r.api, r.path+"/commits/"+url.PathEscape(pull.Commit)+"/status?"+pageSize, "statuses")
	return rest.Map(statuses, func(s status) forge.Check {
		return forge.Check{Name: s.Context, State: s.state(), Description: s.Description, URL: absolute(s.URL, pull.URL)}
	}), err
}

// absolute completes the link of a job of Gitea Actions, which has no host.
func absolute(link, page string) string {
	base, err := url.Parse(page)
	if err != nil || !strings.HasPrefix(link, "/") {
		return link
	}
	return base.Scheme + "://" + base.Host + link
}

// LogTail has nothing to give, since a status does not name a log.
func (r *Repository) LogTail(context.Context, forge.Check) (string, error) { return "", nil }
