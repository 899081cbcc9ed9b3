package forge_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

// answers are JSON, by the end of a request's path.
type answers = map[string]string

// canned returns a client for a forge with fixed answers, of the kinds that people cannot bring about on a Site.
func canned(t *testing.T, kind string, header http.Header, all answers) forge.Repository {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		maps.Copy(w.Header(), header)
		for end, answer := range all {
			if strings.HasSuffix(r.URL.Path, end) {
				fmt.Fprint(w, answer)
				return
			}
		}
		t.Errorf("there is no answer to %s %s", r.Method, r.URL)
	}))
	t.Cleanup(server.Close)
	return must(kinds.Open(kind, server.URL, "t0ken", "a/b"))
}

var ours = forge.Pull{Number: 1, Commit: "abc", URL: "https://forge.example.com/a/b/pulls/1"}

func TestEachWordForACheckHasItsState(t *testing.T) {
	for _, c := range []struct {
		kind    string
		answers answers
		want    string
	}{
		{kinds.GitHub, answers{
			"/check-runs": `{"check_runs": [{"id": 1, "name": "a", "conclusion": "skipped"}, {"id": 2, "name": "b", "conclusion": "cancelled"},
				{"id": 3, "name": "c", "conclusion": "timed_out"}, {"id": 4, "name": "d", "conclusion": "action_required"}]}`,
			"/status": `{"statuses": [{"context": "e", "state": "error"}]}`,
		}, "[passed pending failed pending failed]"},
		{kinds.GitLab, answers{
			"/merge_requests/1": `{"head_pipeline": {"sha": "earlier", "ref": "refs/merge-requests/1/merge", "yaml_errors": "mended since"}}`,
			"/commits/earlier":  `{"parent_ids": ["main", "not ours"]}`,
			"/abc/statuses": `[{"id": 1, "name": "a", "status": "failed", "allow_failure": true}, {"id": 2, "name": "b", "status": "canceled"},
				{"id": 3, "name": "c", "status": "manual", "allow_failure": true}, {"id": 4, "name": "d", "status": "manual"}]`,
		}, "[passed pending passed pending]"},
		{kinds.GitLab, answers{"/merge_requests/1": `{"head_pipeline": {"sha": "abc", "yaml_errors": "no jobs"}}`}, "[failed]"},
		{kinds.Gitea, answers{
			"/status": `{"statuses": [{"status": "skipped"}, {"status": "failure", "description": "Has been cancelled"}, {"status": "error"}]}`,
		}, "[passed pending failed]"},
	} {
		var states []forge.CheckState
		for _, check := range must(canned(t, c.kind, nil, c.answers).Checks(t.Context(), ours)) {
			states = append(states, check.State)
		}
		expect.Equal(t, c.kind, fmt.Sprint(states), c.want)
	}
}

func TestAClassicTokenNeedsTheScopeRepo(t *testing.T) {
	for _, c := range []struct {
		scopes         string
		private, lacks bool
	}{{"gist, repo", true, false}, {"public_repo", false, false}, {"public_repo, repo:status", true, true}, {"", false, true}} {
		settings := fmt.Sprintf(`{"private": %t, "permissions": {"push": true}}`, c.private)
		found := must(canned(t, kinds.GitHub, http.Header{"X-Oauth-Scopes": {c.scopes}}, answers{"/repos/a/b": settings}).Inspect(t.Context()))
		expect.Equal(t, c.scopes, found.Missing, map[bool][]forge.Lack{true: {{Permission: "repo"}}}[c.lacks])
	}
}

func TestOnGitHubACommentDoesNotWithdrawARequestForChanges(t *testing.T) {
	repo := canned(t, kinds.GitHub, nil, answers{
		"/reviews": `[{"id": 1, "user": {"id": 7}, "state": "CHANGES_REQUESTED"}, {"id": 2, "user": {"id": 7}, "state": "COMMENTED"}]`,
		"/comments": `[{"pull_request_review_id": 1, "user": {"id": 7}, "body": "outdated", "line": null, "original_line": 4},
			{"pull_request_review_id": 1, "user": {"id": 7}, "body": "removed", "line": 5, "side": "LEFT"},
			{"pull_request_review_id": 1, "user": {"id": 8}, "body": "a stranger's reply", "line": 5}]`,
	})
	expect.Equal(t, "the requests", must(repo.ChangeRequests(t.Context(), ours)), []forge.ChangeRequest{
		{ID: "1", Author: forge.Account{ID: 7}, Comments: []forge.LineComment{{Line: 4, Body: "outdated"}, {Body: "removed"}}},
	})
}

func TestAGraphQLErrorHasACause(t *testing.T) {
	for kind, cause := range map[string]forge.Cause{"RATE_LIMITED": forge.RateLimited, "FORBIDDEN": forge.Forbidden, "": forge.Unreachable} {
		repo := canned(t, kinds.GitHub, nil, answers{"/graphql": `{"errors": [{"type": "` + kind + `", "message": "No."}]}`})
		expect.Same(t, forge.CauseOf(repo.Unqueue(t.Context(), ours)), cause)
	}
}

func TestOnGitLabADeveloperWaitsForAMaintainer(t *testing.T) {
	repo := canned(t, kinds.GitLab, nil, answers{
		"/projects/a/b":     `{}`,
		"/merge_requests/1": `{"state": "opened", "sha": "abc", "detailed_merge_status": "mergeable", "user": {"can_merge": false}}`,
	})
	expect.Contains(t, must(repo.Merge(t.Context(), ours, forge.Squash)).WaitsFor, "the token's account may not")
}
