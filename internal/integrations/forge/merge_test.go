package forge_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestAMergeWaitsForTheRulesEvenWithAnAdminsToken(t *testing.T) {
	onEachForge(t, func(t trial) {
		start := time.Now()
		t.site.MakeBotAdmin()
		t.site.Protect(forgetest.Rules{Status: "test", Approvals: 1})
		pull := t.propose("card/1", "cart.txt", "one\n")

		t.site.SetStatus(pull.Commit, forgetest.Status{Name: "test", State: forge.Passed})
		t.mergeGives(pull, forge.Squash, t.waitsFor("an approving review"))
		t.site.Approve(forgetest.Writer, pull.Number)
		for _, state := range []forge.CheckState{forge.Pending, forge.Failed} {
			t.site.SetStatus(pull.Commit, forgetest.Status{Name: "test", State: state})
			t.mergeGives(pull, forge.Squash, t.waitsFor("the required checks"))
		}
		t.site.SetStatus(pull.Commit, forgetest.Status{Name: "test", State: forge.Passed})

		stale := pull
		stale.Commit = t.site.Git("rev-parse", "origin/main")
		t.mergeGives(stale, forge.Squash, outcome(forge.MergeMoved))
		expect.Same(t, t.site.Git("rev-parse", "origin/main"), stale.Commit)

		var mergers sync.WaitGroup
		for range 2 {
			mergers.Go(func() { t.mergeGives(pull, forge.Squash, outcome(forge.MergeDone)) })
		}
		mergers.Wait()
		t.mergeGives(pull, forge.Squash, outcome(forge.MergeDone))
		t.ok(t.repo.ClosePull(t.Context(), pull.Number))
		t.ok(t.repo.Unqueue(t.Context(), pull))

		expect.Same(t, t.site.Git("show", "origin/main:cart.txt"), "one")
		expect.Same(t, t.site.Git("rev-list", "--count", "origin/main"), "2")
		merged := must(t.repo.Pull(t.Context(), pull.Number))
		expect.Equal(t, "state, commit and merger", []string{string(merged.State), merged.MergeCommit, merged.MergedBy},
			[]string{"merged", t.site.Git("rev-parse", "origin/main"), "bot"})
		listed := must(t.repo.Pulls(t.Context(), start))
		if len(listed) != 1 || listed[0].State != forge.Merged || listed[0].Branch != "card/1" {
			t.Errorf("the list has %+v", listed)
		}
	})
}

func TestAMergeSaysWhenTheBranchMustChange(t *testing.T) {
	onEachForge(t, func(t trial) {
		first := t.propose("card/1", "cart.txt", "one\n")
		clashing := t.propose("card/2", "cart.txt", "two\n")
		apart := t.propose("card/3", "till.txt", "three\n")
		t.mergeGives(first, forge.MergeCommit, outcome(forge.MergeDone))
		expect.Same(t, t.site.Git("rev-parse", "origin/main^2"), first.Commit)

		t.mergeGives(clashing, forge.Squash, outcome(forge.MergeConflict))
		t.site.Protect(forgetest.Rules{UpToDate: true})
		t.mergeGives(apart, forge.Squash, outcome(forge.MergeBehind))
		expect.Same(t, t.site.Git("rev-parse", "origin/main^2"), first.Commit)
	})
}

func TestAMergeQueueIsWaitedFor(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{kinds.GitHub, kinds.GitLab} {
		t.Run(kind, func(sub *testing.T) {
			t := newTrial(sub, forgetest.New(sub, kind))
			t.site.MakeBotAdmin()
			t.site.Protect(forgetest.Rules{Status: "test", Queue: true})
			pull := t.propose("card/1", "cart.txt", "one\n")
			t.site.SetStatus(pull.Commit, forgetest.Status{Name: "test", State: forge.Pending})
			expect.Same(t, len(must(t.repo.Checks(t.Context(), pull))), 1)
			t.mergeGives(pull, forge.Squash, t.waitsFor("the required checks"))
			t.site.SetStatus(pull.Commit, forgetest.Status{Name: "test", State: forge.Passed})
			t.mergeGives(pull, forge.Squash, outcome(forge.MergeQueued))
			t.mergeGives(pull, forge.Squash, outcome(forge.MergeQueued))

			t.ok(t.repo.Unqueue(t.Context(), pull))
			t.ok(t.repo.Unqueue(t.Context(), pull))
			t.site.RunQueue()
			expect.Same(t, t.site.Pulls()[0].State, forge.Open)

			t.mergeGives(pull, forge.Squash, outcome(forge.MergeQueued))
			t.site.FailQueue()
			expect.Contains(t, must(t.repo.Merge(t.Context(), pull, forge.Squash)).WaitsFor, "someone to put it back in the merge queue")

			pull.Commit = t.site.Push("card/1", "cart.txt", "mended\n")
			t.site.SetStatus(pull.Commit, forgetest.Status{Name: "test", State: forge.Passed})
			t.mergeGives(pull, forge.Squash, outcome(forge.MergeQueued))
			t.site.RunQueue()
			t.mergeGives(pull, forge.Squash, outcome(forge.MergeDone))
			expect.Same(t, t.site.Git("show", "origin/main:cart.txt"), "mended")
		})
	}
}

func TestACommitPushedAtTheLastMomentIsNotMerged(t *testing.T) {
	onEachForge(t, func(t trial) {
		pull := t.propose("card/1", "cart.txt", "one\n")
		proxy := t.site.Proxy()
		push := sync.OnceFunc(func() { t.site.Push("card/1", "cart.txt", "unseen\n") })
		proxy.Before(func(r *http.Request) bool {
			if strings.HasSuffix(r.URL.Path, "/merge") {
				push()
			}
			return true
		})
		t.repo = t.open(proxy.URL, t.site.Token)
		t.mergeGives(pull, forge.Squash, outcome(forge.MergeMoved))
		expect.Same(t, t.site.Git("rev-list", "--count", "origin/main"), "1")

		t.site.Merge(pull.Number)
		expect.Same(t, must(t.repo.Pull(t.Context(), pull.Number)).MergedBy, "writer")
	})
}
