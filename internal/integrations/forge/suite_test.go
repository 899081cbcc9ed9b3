// The tests of this package are one suite, which every kind of forge must pass.
package forge_test

import (
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

// A trial is a client, and the site that it talks to.
type trial struct {
	*testing.T
	site *forgetest.Site
	repo forge.Repository
}

func onEachForge(t *testing.T, test func(t trial)) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, site *forgetest.Site) { test(newTrial(t, site)) })
}

func newTrial(t *testing.T, site *forgetest.Site) trial {
	trial := trial{T: t, site: site}
	trial.repo = trial.open(site.URL, site.Token)
	return trial
}

func (t trial) open(url, token string) forge.Repository {
	t.Helper()
	repo, err := kinds.Open(t.site.Kind, url, token, t.site.Path)
	t.ok(err)
	return repo
}

func (t trial) ok(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func (t trial) fails(err error, want forge.Cause) {
	t.Helper()
	if forge.CauseOf(err) != want {
		t.Fatalf("got the cause %q (%v), want %q", forge.CauseOf(err), err, want)
	}
}

// propose pushes a file to a new branch, and opens a pull request with the client.
func (t trial) propose(branch, file, content string) forge.Pull {
	t.Helper()
	commit := t.site.Push(branch, file, content)
	pull, err := t.repo.OpenPull(t.Context(), forge.Draft{Title: "Write " + file, Body: "For a card.", Branch: branch, Base: "main"})
	t.ok(err)
	expect.Same(t, pull.Commit, commit)
	return pull
}

// mergeGives asks until the answer is the one wanted, since a forge works out in the background what it would allow.
// An answer other than that one or a wait fails at once.
func (t trial) mergeGives(pull forge.Pull, method forge.Method, want forge.MergeResult) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		got, err := t.repo.Merge(t.Context(), pull, method)
		t.ok(err)
		if got == want {
			return
		}
		if got.Outcome != forge.MergeWaits || time.Now().After(deadline) {
			t.Fatalf("the merge gave %+v, want %+v", got, want)
		}
	}
}

func (t trial) waitsFor(what string) forge.MergeResult {
	return forge.WaitFor(what + " on " + map[string]string{kinds.GitHub: "GitHub", kinds.GitLab: "GitLab", kinds.Gitea: "Gitea"}[t.site.Kind])
}

func outcome(o forge.MergeOutcome) forge.MergeResult { return forge.MergeResult{Outcome: o} }
