//go:build unix

package forge_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/testkit/twelve"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// startRunner starts a real one, on a clone of its own in home.
func (t *team) startRunner(binary, home, name string) {
	t.Helper()
	var out bytes.Buffer
	cmd := exec.Command("sh", "-c", `git clone -q "$1" "$2" && exec "$3" work --agent "$2" --repo app="$2" --state-dir "$2-state" --push --allow-checks --exec "$4"`,
		"sh", t.site.CloneURL, name, binary, twelve.Worker)
	cmd.Dir, cmd.Stdout, cmd.Stderr = home, &out, &out
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "PLANBOARD_URL=" + t.server.URL, "PLANBOARD_TOKEN=" + webtest.AdminToken}
	expect.Equal(t, "error", cmd.Start(), nil)
	t.Cleanup(func() {
		if _, _ = cmd.Process.Kill(), cmd.Wait(); t.Failed() {
			t.Logf("%s printed:\n%.5000s", name, &out)
		}
	})
}

func TestTwelveStackedCardsAreSquashedIntoAProtectedMainOnGitea(t *testing.T) {
	binary, home := webtest.Install(t), t.TempDir()
	t.Parallel()
	team := newTeam(t, forgetest.New(t, "gitea"))
	team.site.Protect(forgetest.Rules{Status: "ci"})
	team.join(wire.RepoFields{Merge: "rebase"}) // which only the two at the bottom get
	webtest.OK[wire.Plan](team.admin.Do("PATCH /plans/"+team.plan.ID, `{"stack": true, "defaults": {"workspace": "repo:app", "check": "test -d .git -o -f .git"}}`))
	cards := webtest.OK[wire.List[wire.Task]](team.admin.Do("POST /plans/"+team.plan.ID+"/tasks/batch", twelve.Batch())).Items
	for _, name := range []string{"ada", "grace", "alan"} {
		team.startRunner(binary, home, name)
	}
	awaitReview := func() {
		for i, card := range cards {
			cards[i] = team.awaitThat(card, "it can be reviewed", func(now wire.Task) bool {
				return now.State == wire.StateReview && (now.StackStatus() == wire.StackWaits || now.PullRequest.IsOpen())
			})
		}
	}
	awaitReview()
	webtest.OK[wire.Task](team.admin.Do("POST /tasks/"+cards[5].ID+"/request-changes", wire.ReviewComment{Comment: "Take the draft out"}))
	awaitReview()
	expect.Equal(t, "pull requests, which hold no other card's work", team.pullStates(), "open open")
	team.site.Git("fetch", "--quiet")
	reviewed := team.site.Git("merge-tree", "--write-tree", cards[10].Work.Commit, cards[11].Work.Commit)

	for _, card := range slices.Backward(cards) {
		team.approve(card)
	}
	tested := map[string]bool{}
	for _, card := range cards {
		team.awaitThat(card, "it is merged", func(now wire.Task) bool {
			for _, other := range team.cards() {
				if pull := other.PullRequest; pull.IsOpen() && !tested[pull.Commit] {
					tested[pull.Commit] = true
					team.status(pull.Commit, forge.Passed)
				}
			}
			return now.State == wire.StateDone
		})
	}
	calls, err := os.ReadFile(filepath.Join(home, "calls"))
	expect.Equal(t, "calls of the worker", fmt.Sprint(len(strings.Fields(string(calls))), err), "13 <nil>")
	expect.Equal(t, "pull requests", team.pullStates(), strings.TrimSpace(strings.Repeat("merged ", len(cards))))
	expect.Equal(t, "main's commits", team.site.Git("rev-list", "--count", "origin/main"), "13")
	expect.Equal(t, "main's tree", team.site.Git("rev-parse", "origin/main^{tree}"), reviewed)
}

func TestABranchThatIsBehindIsUpdatedAndKeepsItsApproval(t *testing.T) {
	team := onOneForge(t, wire.RepoFields{})
	webtest.OK[wire.Plan](team.admin.Do("PATCH /plans/"+team.plan.ID, `{"stack": true}`))
	task := team.offer("Reject a bad port")
	team.site.Push("main", "other.txt", "other\n")
	team.site.Protect(forgetest.Rules{UpToDate: true})
	team.approve(task)
	team.awaitThat(task, "it needs an update", func(now wire.Task) bool { return now.StackStatus() == wire.StackBehind })

	update := webtest.OK[wire.Claimed](team.coder.Do("POST /plans/"+team.plan.ID+"/claim", wire.Claim{Kind: wire.RunUpdate, Supervised: true, Repos: []string{"app"}}))
	expect.Equal(t, "whether it is to merge the base", update.Context.Checkout.MergeBase, true)
	team.site.Git("fetch", "--quiet")
	tree := team.site.Git("merge-tree", "--write-tree", task.Work.Commit, "origin/main")
	commit := team.site.Git("commit-tree", tree, "-p", task.Work.Commit, "-p", "origin/main", "-m", "Merge main")
	team.site.Git("push", "--quiet", "origin", commit+":refs/heads/"+task.Work.Branch)
	done := wire.Completion{Handoff: wire.Handoff{Branch: task.Work.Branch, Commit: commit}, SameChange: true}
	webtest.OK[wire.Run](team.coder.Do("POST /runs/"+update.Run.ID+"/complete", done))
	expect.Equal(t, "what was merged", team.await(task, "done, merged").PullRequest.Commit, commit)
}
