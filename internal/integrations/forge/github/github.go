// Package github is a repository on github.com, or on GitHub Enterprise.
package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

const pageSize = "per_page=100"

// Repository is a forge.Repository.
type Repository struct {
	api, graph  *rest.Client
	owner, name string
	path        string // of the repository in the API

	// noCheckRuns is set once the token has been refused them. A fine-grained token cannot be given that permission.
	noCheckRuns atomic.Bool
	blocks      *blocks
}

// Open returns the repository owner/name at a site's address, or at that of its API.
func Open(site *url.URL, token, path string) *Repository {
	header := http.Header{}
	header.Set("Accept", "application/vnd.github+json")
	header.Set("X-GitHub-Api-Version", "2022-11-28")
	api, graph := addresses(site)
	owner, name, _ := strings.Cut(path, "/")
	return &Repository{
		api: rest.New("GitHub", api, token, header), graph: rest.New("GitHub", graph, token, nil),
		owner: owner, name: name, path: "/repos/" + path, blocks: newBlocks(),
	}
}

// addresses returns those of the two APIs. GitHub's own sites have them on another host, and Enterprise Server has
// them under /api.
func addresses(site *url.URL) (api, graph string) {
	host := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(site.Host), "www."), "api.")
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		return "https://api." + host, "https://api." + host + "/graphql"
	}
	root := strings.TrimSuffix(site.String(), "/api/v3")
	return root + "/api/v3", root + "/api/graphql"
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

type settings struct {
	URL           string `json:"html_url"`
	DefaultBranch string `json:"default_branch"`
	Private       bool
	Squash        bool `json:"allow_squash_merge"`
	Merge         bool `json:"allow_merge_commit"`
	Rebase        bool `json:"allow_rebase_merge"`
	Permissions   struct{ Push bool }
}

// Inspect reads a classic token's scopes from a header. Any other token is tried with requests that change nothing.
func (r *Repository) Inspect(ctx context.Context) (forge.Inspection, error) {
	repo := settings{Squash: true, Merge: true, Rebase: true} // GitHub shows these only to some tokens
	header, err := r.api.Exchange(ctx, http.MethodGet, r.path, nil, &repo)
	if err != nil {
		return forge.Inspection{}, err
	}
	found := forge.Inspection{URL: repo.URL, DefaultBranch: repo.DefaultBranch, Methods: forge.Methods(repo.Squash, repo.Merge, repo.Rebase)}
	if !repo.Permissions.Push {
		found.Missing = append(found.Missing, forge.Lack{Permission: "Write access to the repository"})
	}
	if listed := header.Values("X-OAuth-Scopes"); len(listed) > 0 {
		scopes := strings.Split(strings.ReplaceAll(listed[0], " ", ""), ",")
		if !slices.Contains(scopes, "repo") && (repo.Private || !slices.Contains(scopes, "public_repo")) {
			found.Missing = append(found.Missing, forge.Lack{Permission: "repo"})
		}
		return found, nil
	}
	missing, err := r.api.Lacks(ctx,
		rest.Probe{Method: http.MethodPost, Path: r.path + "/git/blobs", Lack: forge.Lack{Permission: "Contents: Read and write"}},
		rest.Probe{Method: http.MethodPost, Path: r.path + "/pulls", Lack: forge.Lack{Permission: "Pull requests: Read and write"}},
		rest.Probe{Method: http.MethodGet, Path: r.commitPath(repo.DefaultBranch) + "/status", Lack: forge.Lack{Permission: "Commit statuses: Read-only"}},
		rest.Probe{Method: http.MethodGet, Path: r.path + "/actions/runs?per_page=1", Lack: forge.Lack{Permission: "Actions: Read-only"}},
		rest.Probe{Method: http.MethodPost, Path: r.path + "/issues", Lack: forge.Lack{Permission: "Issues: Read and write", ForIssues: true}})
	found.Missing = append(found.Missing, missing...)
	return found, err
}

// CanWrite asks for the account's permission. A comment's author_association would not do: a MEMBER may only read.
func (r *Repository) CanWrite(ctx context.Context, who forge.Account) (bool, error) {
	if who.Login == "" {
		return false, nil // a deleted account
	}
	var access struct{ Permission string }
	err := r.api.Get(ctx, r.path+"/collaborators/"+url.PathEscape(who.Login)+"/permission", &access)
	if forge.CauseOf(err) == forge.NotFound {
		return false, nil
	}
	return access.Permission == "write" || access.Permission == "admin", err
}

func (r *Repository) pullPath(number int) string   { return fmt.Sprintf("%s/pulls/%d", r.path, number) }
func (r *Repository) issuePath(number int) string  { return fmt.Sprintf("%s/issues/%d", r.path, number) }
func (r *Repository) commitPath(ref string) string { return r.path + "/commits/" + url.PathEscape(ref) }
