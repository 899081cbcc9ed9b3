// Package gitlab is a project on GitLab. Its merge requests are the pull requests of package forge.
package gitlab

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

const (
	pageSize = "per_page=100"
	// developer is the lowest role that may push.
	developer = 30
)

// Repository is a forge.Repository.
type Repository struct {
	api  *rest.Client
	path string // of the project in the API
}

// Open returns the project group/subgroup/name at a site's address, or at that of its API.
func Open(site *url.URL, token, path string) *Repository {
	base := strings.TrimSuffix(site.String(), "/api/v4") + "/api/v4"
	return &Repository{api: rest.New("GitLab", base, token, nil), path: "/projects/" + url.PathEscape(path)}
}

type user struct {
	ID    int64  `json:"id"`
	Login string `json:"username"`
}

// WhoAmI returns the token's account.
func (r *Repository) WhoAmI(ctx context.Context) (forge.Account, error) {
	var me user
	err := r.api.Get(ctx, "/user", &me)
	return forge.Account(me), err
}

type project struct {
	URL           string `json:"web_url"`
	DefaultBranch string `json:"default_branch"`
	MergeMethod   string `json:"merge_method"`
	SquashOption  string `json:"squash_option"`
	Trains        bool   `json:"merge_trains_enabled"`
}

// methods has MergeCommit or Rebase, never both: a request chooses only whether to squash, and the project the rest.
func (p project) methods() []forge.Method {
	unsquashed := p.SquashOption != "always"
	return forge.Methods(p.SquashOption != "never", unsquashed && p.MergeMethod != "ff", unsquashed && p.MergeMethod == "ff")
}

// Inspect asks the token for its own scopes.
func (r *Repository) Inspect(ctx context.Context) (forge.Inspection, error) {
	var settings project
	if err := r.api.Get(ctx, r.path, &settings); err != nil {
		return forge.Inspection{}, err
	}
	found := forge.Inspection{URL: settings.URL, DefaultBranch: settings.DefaultBranch, Methods: settings.methods()}
	var token struct {
		UserID int64 `json:"user_id"`
		Scopes []string
	}
	if err := r.api.Get(ctx, "/personal_access_tokens/self", &token); err != nil {
		return forge.Inspection{}, err
	}
	if !slices.Contains(token.Scopes, "api") {
		found.Missing = append(found.Missing, forge.Lack{Permission: "api"})
	}
	writes, err := r.CanWrite(ctx, forge.Account{ID: token.UserID})
	if err == nil && !writes {
		found.Missing = append(found.Missing, forge.Lack{Permission: "The role Developer, or a higher one"})
	}
	return found, err
}

// CanWrite counts a role that comes from a group too.
func (r *Repository) CanWrite(ctx context.Context, who forge.Account) (bool, error) {
	var member struct {
		Level int `json:"access_level"`
	}
	err := r.api.Get(ctx, fmt.Sprintf("%s/members/all/%d", r.path, who.ID), &member)
	if forge.CauseOf(err) == forge.NotFound {
		return false, nil
	}
	return member.Level >= developer, err
}

func (r *Repository) pullPath(number int) string {
	return fmt.Sprintf("%s/merge_requests/%d", r.path, number)
}

func (r *Repository) issuePath(number int) string { return fmt.Sprintf("%s/issues/%d", r.path, number) }
