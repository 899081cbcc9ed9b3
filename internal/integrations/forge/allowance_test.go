package forge_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

// GitHub allows 5,000 requests an hour, and does not count one that it answers with 304. In each of the hour's
// rounds a check changes, and in every fourth there is a review. Ten pull requests wait to be merged all along.
func TestAHundredPullRequestsUseUnderAFifthOfGitHubsAllowance(sub *testing.T) {
	sub.Parallel()
	const pulls, rounds, waiting, fifth = 100, 120, 10, 1000
	t := newTrial(sub, forgetest.New(sub, kinds.GitHub))
	t.site.Protect(forgetest.Rules{Approvals: 1})
	for i := range pulls {
		t.site.OpenPull(forgetest.Stranger, forge.Draft{Title: "Work", Branch: fmt.Sprint("card/", i), Base: "main"})
	}
	opened := t.site.Pulls()

	for round := range rounds {
		changed := opened[round%pulls]
		t.site.SetStatus(changed.Commit, forgetest.Status{Name: "test", State: forge.Passed, Description: fmt.Sprint("round ", round)})
		if round%4 == 0 {
			t.site.RequestChanges(forgetest.Writer, changed.Number, fmt.Sprint("round ", round))
		}
		listed := must(t.repo.Pulls(t.Context(), time.Now()))
		expect.Same(t, len(listed), pulls)
		must(t.repo.Issues(t.Context(), "board", time.Now().Add(time.Minute)))
		for _, pull := range listed {
			checks := must(t.repo.Checks(t.Context(), pull))
			requests := must(t.repo.ChangeRequests(t.Context(), pull))
			if pull.Number == changed.Number {
				expect.Same(t, checks[0].Description, fmt.Sprint("round ", round))
				expect.Same(t, len(requests) == 1 && requests[0].Body == checks[0].Description, round%4 == 0)
			}
			if pull.Number <= waiting {
				expect.Same(t, must(t.repo.Merge(t.Context(), pull, forge.Squash)).Outcome, forge.MergeWaits)
			}
		}
	}
	counts := t.site.Counts()
	counted := counts.Requests - counts.NotModified
	t.Logf("%d requests, of which %d count", counts.Requests, counted)
	if counted >= fifth {
		t.Errorf("%d requests count against the allowance, want under %d", counted, fifth)
	}
}

func TestAFineGrainedTokenSeesTheJobsOfActions(sub *testing.T) {
	sub.Parallel()
	t := newTrial(sub, forgetest.New(sub, kinds.GitHub))
	t.repo = t.open(t.site.URL, t.site.NewToken(forgetest.NoChecks))
	expect.Same(t, len(must(t.repo.Inspect(t.Context())).Missing), 0)
	pull := t.propose("card/1", "cart.txt", "one\n")
	t.site.SetStatus(pull.Commit, forgetest.Status{Name: "test", State: forge.Passed, Log: "ok"})
	t.site.SetStatus(pull.Commit, forgetest.Status{Name: "test", State: forge.Failed, Log: "FAIL"})

	checks := must(t.repo.Checks(t.Context(), pull))
	expect.Same(t, len(checks), 1)
	expect.Same(t, checks[0].State, forge.Failed)
	expect.Same(t, must(t.repo.LogTail(t.Context(), checks[0])), "FAIL")

	// A refusal counts against the allowance, so it is not asked for again.
	before := t.site.Counts()
	must(t.repo.Checks(t.Context(), pull))
	after := t.site.Counts()
	expect.Same(t, after.Requests-after.NotModified, before.Requests-before.NotModified)
}
