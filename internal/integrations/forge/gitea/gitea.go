// Package gitea is a repository on Gitea or Forgejo.
package gitea

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

// pageSize is the most that Gitea gives by default.
const pageSize = "limit=50"

// Repository is a forge.Repository.
type Repository struct {
	api      *rest.Client
	path     string // of the repository in the API
	refusals refusals
	merging  sync.Mutex // Gitea carries out both of two merges that overlap
}

// Open returns the repository owner/name at a site's address, or at that of its API.
func Open(site *url.URL, token, path string) *Repository {
	base := strings.TrimSuffix(site.String(), "/api/v1") + "/api/v1"
	return &Repository{api: rest.New("Gitea", base, token, nil), path: "/repos/" + path}
}

type user struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
}

// WhoAmI returns the token's account.
func (r *Repository) WhoAmI(ctx context.Context) (forge.Account, error) {
	var me user
	err := r.api.Get(ctx, "/user", &me)
	return forge.Account(me), err
}

// Inspect tries writes that cannot succeed, since Gitea does not tell a token its own scopes.
func (r *Repository) Inspect(ctx context.Context) (forge.Inspection, error) {
	var repo struct {
		URL           string `json:"html_url"`
		DefaultBranch string `json:"default_branch"`
		Squash        bool   `json:"allow_squash_merge"`
		Merge         bool   `json:"allow_merge_commits"`
		Rebase        bool   `json:"allow_rebase"`
		Permissions   struct{ Admin, Push bool }
	}
	if err := r.api.Get(ctx, r.path, &repo); err != nil {
		return forge.Inspection{}, err
	}
	found := forge.Inspection{URL: repo.URL, DefaultBranch: repo.DefaultBranch, Methods: forge.Methods(repo.Squash, repo.Merge, repo.Rebase)}
	if !repo.Permissions.Push {
		found.Missing = append(found.Missing, forge.Lack{Permission: "Write access to the repository"})
	} else if !repo.Permissions.Admin {
		if readers, err := r.hasTeamOfReaders(ctx); err != nil {
			return forge.Inspection{}, err
		} else if readers {
			found.Missing = append(found.Missing, forge.Lack{Permission: "Administrator access to the repository"})
		}
	}
	missing, err := r.api.Lacks(ctx,
		rest.Probe{Method: http.MethodPatch, Path: r.pullPath(0), Lack: forge.Lack{Permission: "write:repository"}},
		rest.Probe{Method: http.MethodPatch, Path: r.issuePath(0), Lack: forge.Lack{Permission: "write:issue", ForIssues: true}})
	found.Missing = append(found.Missing, missing...)
	return found, err
}

// CanWrite asks for the account's permission, which Gitea tells only to the repository's administrators.
func (r *Repository) CanWrite(ctx context.Context, who forge.Account) (bool, error) {
	if who.ID <= 0 {
		return false, nil // a deleted account, or one of Gitea's own
	}
	var access struct{ Permission string }
	err := r.api.Get(ctx, r.path+"/collaborators/"+url.PathEscape(who.Login)+"/permission", &access)
	switch forge.CauseOf(err) {
	case forge.NotFound:
		return false, nil
	case forge.Forbidden:
		return r.isAssignable(ctx, who)
	}
	return slices.Contains([]string{"write", "admin", "owner"}, access.Permission), err
}

// isAssignable is CanWrite for any token. Those who can be assigned are the writers, and the members of any team
// with access, so it does not guess about them where a team may only read.
func (r *Repository) isAssignable(ctx context.Context, who forge.Account) (bool, error) {
	var assignable []user
	if err := r.api.Get(ctx, r.path+"/assignees", &assignable); err != nil {
		return false, err
	}
	if !slices.ContainsFunc(assignable, func(u user) bool { return u.ID == who.ID }) {
		return false, nil
	}
	readers, err := r.hasTeamOfReaders(ctx)
	if readers {
		return false, r.api.Errorf(forge.Forbidden, "Gitea does not say whether %s may write; give the token's account Administrator access to the repository", who.Login)
	}
	return err == nil, err
}

func (r *Repository) hasTeamOfReaders(ctx context.Context) (bool, error) {
	type team struct {
		Permission string
		Units      map[string]string `json:"units_map"`
	}
	var teams []team
	err := r.api.Get(ctx, r.path+"/teams", &teams)
	if forge.StatusOf(err) == http.StatusMethodNotAllowed {
		return false, nil // a person owns it
	}
	return slices.ContainsFunc(teams, func(t team) bool {
		writing := []string{"write", "admin", "owner"}
		return !slices.Contains(writing, t.Permission) && !slices.Contains(writing, t.Units["repo.code"])
	}), err
}

func (r *Repository) pullPath(number int) string  { return fmt.Sprintf("%s/pulls/%d", r.path, number) }
func (r *Repository) issuePath(number int) string { return fmt.Sprintf("%s/issues/%d", r.path, number) }
