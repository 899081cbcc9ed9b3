package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/review/feature"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const runner = `"supervised": true, "repos": ["app"], "runs_checks": true`

// night is a feature whose cards have all reached review: b stands on a, and c on b. Its document lists them as c, a, b, d.
type night struct {
	*apptest.World
	ref   feature.Ref
	coder auth.Actor
	cards map[string]wire.Task
}

func newNight(t *testing.T) night {
	w := apptest.New(t)
	w.Set(`"stack": true, "land": true, "defaults": {"workspace": "repo:app", "check": "make"}`)
	doc := documents.Ref{PlanID: w.Plan.ID, Name: "launch"}
	const text = "- [ ] c (depends on b)\n- [ ] a\n  The first.\n- [ ] b (depends on a)\n- [ ] d check:`lint`"
	apptest.Try(w.Docs.Write(w.Ctx, w.Admin, doc, wire.DocWrite{Content: wire.Set(text)})).OK(t)
	n := night{w, feature.Ref{PlanID: w.Plan.ID, Doc: doc.Name}, w.Agent("coder"), map[string]wire.Task{}}
	for _, card := range apptest.Try(w.Docs.Apply(w.Ctx, w.Admin, doc, wire.DocApply{})).OK(t).Created {
		n.cards[card.Title] = card
	}
	for _, title := range []string{"a", "b", "c"} {
		n.work(title, "1", `"usage": {"cost_usd": 0.5}`)
	}
	expect.Same(t, n.whole().Status, wire.WholeWaiting)
	expect.Same(t, n.claimWhole() == nil, true)
	n.work("d", "1")
	return n
}

func commitOf(title, round string) string { return strings.Repeat(title, 7) + round }

func (n night) work(title, round string, more ...string) {
	claimed := n.Claim(n.coder, runner, fmt.Sprintf(`"task_id": %q`, n.cards[title].ID))
	n.storeDiff(claimed, title+".go")
	report := fmt.Sprintf(`"commit": %q, "summary": "Made it.", "check": {"command": %q, "passed": true}`, commitOf(title, round), claimed.Task.Check)
	n.Complete(n.coder, claimed, append(more, report)...)
}

func (n night) storeDiff(claimed *wire.Claimed, path string) {
	diff := strings.NewReader("--- /dev/null\n+++ b/" + path + "\n@@ -0,0 +1 @@\n+one\n")
	apptest.Try(n.Runs.AddArtifact(n.Ctx, n.coder, claimed.Run.ID, files.From(wire.DiffArtifact, diff))).OK(n.T)
}

func (n night) read(by auth.Actor) wire.Feature {
	return apptest.Try(n.Review.Feature(n.Ctx, by, n.ref, wire.Paging{})).OK(n.T)
}

func (n night) whole() wire.Whole { return n.read(n.Admin).Wholes[0] }

func (n night) claimWhole() *wire.Claimed {
	return n.Claim(n.coder, runner, `"kind": "update", "wholes": true`)
}

func (n night) sendBack(title string) {
	apptest.Try(n.Tasks.RequestChanges(n.Ctx, n.Admin, tasks.Ref{ID: n.cards[title].ID}, wire.ReviewComment{Comment: "Again."})).OK(n.T)
}

func (n night) approve(by auth.Actor, cards []wire.FeatureCard) (string, error) {
	var approval wire.FeatureApproval
	for _, card := range cards {
		approval.Cards = append(approval.Cards, card.Seen())
	}
	approved, err := n.Review.ApproveFeature(n.Ctx, by, n.ref, approval)
	return apptest.Titles(approved.Items), err
}

func (n night) outcomeOf(claimed *wire.Claimed) string {
	if run := apptest.Try(n.Runs.Get(n.Ctx, n.Admin, claimed.Run.ID)).OK(n.T); run.Outcome != nil {
		return string(*run.Outcome)
	}
	return "open"
}

const bothPass = `"commit": "fffffff1", "whole": {"checks": [{"command": "make", "passed": true}, {"command": "lint", "passed": true}]}`

func TestAFeatureIsReadInOrderAndApprovedAllOrNone(t *testing.T) {
	n := newNight(t)
	seen := n.read(n.Admin)
	expect.Same(t, apptest.Join(seen.Cards, func(c wire.FeatureCard) string {
		return fmt.Sprint(c.Line.Title, c.Above, c.Changes, c.Check.Passed, c.Cost.USD != nil)
	}), "a[3 1] {1 1 0} true true b[1] {1 1 0} true true c[] {1 1 0} true true d[] {1 1 0} true false")
	expect.Same(t, fmt.Sprintln(seen.Cards[0].Line.Description, seen.Cards[0].Summary, *seen.Cost.USD, seen.Cost.Unpriced), "The first. Made it. 1.5 1\n")

	_, err := n.approve(n.Agent("other"), seen.Cards)
	expect.Contains(t, fmt.Sprint(err), "only people and admin tokens")
	n.Set(`"agents_approve": true`)
	expect.Contains(t, n.read(n.coder).Cards[0].WhyNot, "this token did the run")

	n.sendBack("d")
	expect.Contains(t, n.read(n.Admin).Cards[3].WhyNot, "not in review")
	n.work("d", "2")
	n.Mark()
	_, err = n.approve(n.Admin, seen.Cards)
	expect.Contains(t, fmt.Sprint(err), `nothing was approved, because of #4 "d"`, "is now commit ddddddd2")
	_, err = n.approve(n.Admin, []wire.FeatureCard{{Task: wire.Task{ID: "aaaaaaaaaaaa"}}})
	expect.Contains(t, fmt.Sprint(err), "no card of this feature")
	n.Happened("")

	running := n.claimWhole()
	seen = n.read(n.Admin)
	expect.Same(t, apptest.Try(n.approve(n.Admin, seen.Cards)).OK(t), "a b c d")
	expect.Same(t, n.outcomeOf(running), "cancelled")
	n.Mark()
	expect.Same(t, apptest.Try(n.approve(n.Admin, seen.Cards)).OK(t), "")
	expect.Same(t, n.claimWhole() == nil, true)
	n.Happened("")
}

func TestAWholeIsMadeOnceForEachSetOfCommits(t *testing.T) {
	n := newNight(t)
	expect.Same(t, n.Claim(n.coder, `"kind": "whole", "supervised": true, "repos": ["app"]`) == nil, true) // it runs no checks
	claimed := n.claimWhole()
	expect.Same(t, fmt.Sprint(claimed.Task.Title, *claimed.Context.Whole), "d{[{2  aaaaaaa1} {3  bbbbbbb1} {1  ccccccc1} {4  ddddddd1}] [make lint]}")
	expect.Same(t, n.claimWhole() == nil, true)

	n.Complete(n.Bearer(claimed.Token), claimed, bothPass)
	expect.Same(t, n.whole().Status, wire.WholeRunning)
	for by, report := range map[*auth.Actor]string{&n.Admin: bothPass, &n.coder: strings.Replace(bothPass, "lint", "true", 1)} {
		_, err := n.Runs.Complete(n.Ctx, *by, claimed.Run.ID, apptest.Fields[wire.Completion](t, report))
		expect.Equal(t, "it is refused", err != nil, true)
	}
	n.storeDiff(claimed, "all.go")
	n.Complete(n.coder, claimed, bothPass)
	f := n.read(n.Admin)
	result := f.Wholes[0].Result
	expect.Same(t, fmt.Sprint(f.Wholes[0].Status, result.Changes, f.Cost.Runs, f.Cards[3].Task.Retry.Runs, f.Cards[3].Approvable), "passed{1 1 0} 4 1 true")
	expect.Same(t, apptest.Try(n.Review.Diff(n.Ctx, n.Admin, result.TaskID, wire.DiffQuery{Commit: result.Commit})).OK(t).Files[0].Path, "all.go")
	expect.Same(t, apptest.Try(n.Review.Diff(n.Ctx, n.Admin, result.TaskID, wire.DiffQuery{})).OK(t).Files[0].Path, "d.go")

	apptest.Try(n.approve(n.Admin, f.Cards[:1])).OK(t)
	n.Complete(n.coder, n.Claim(n.coder, runner, `"kind": "land"`), `"commit": "eeeeeee1"`)
	expect.Equal(t, "after a landing", []any{n.whole().Status, n.claimWhole() == nil}, []any{wire.WholePassed, true})

	apptest.Try(n.Review.RecheckFeature(n.Ctx, n.Admin, n.ref)).OK(t)
	claimed = n.claimWhole()
	n.sendBack("c")
	expect.Eventually(t, "the whole is cancelled", func() bool { return n.outcomeOf(claimed) == "cancelled" })
	expect.Equal(t, "meanwhile", []any{n.whole().Status, n.whole().Result.Outdated}, []any{wire.WholeWaiting, true})

	n.work("c", "2")
	n.Complete(n.coder, n.claimWhole(), `"whole": {"conflict": {"card": 4, "with": [1], "files": ["x.go"]}}`)
	expect.Same(t, n.whole().Detail, "The cards do not merge: #4 conflicts with #1 in x.go.")
	expect.Equal(t, "after a conflict", []any{n.Task(n.cards["d"].ID).State, n.claimWhole() == nil}, []any{wire.StateReview, true})
}

func TestAWholeGivesWayAndGivesUp(t *testing.T) {
	n := newNight(t)
	claimed := n.claimWhole()
	n.Comment(n.Admin, claimed.Task.ID, "@coder why?")
	expect.Eventually(t, "the whole is cancelled", func() bool { return n.outcomeOf(claimed) == "cancelled" })
	for range 3 {
		claimed = n.claimWhole()
		expect.Same(t, claimed.Task.Title, "c")
		apptest.Try(n.Runs.Fail(n.Ctx, n.coder, claimed.Run.ID, wire.Failure{Outcome: wire.CheckFailed, Error: "the disk is full"})).OK(t)
		expect.Same(t, n.claimWhole() == nil, true)
		n.SQL(`UPDATE runs SET ended_at = ended_at - interval '1 hour' WHERE kind = 'whole'`)
		n.Comment(n.Admin, claimed.Task.ID, "An event, after which the plan is read again.")
	}
	expect.Same(t, n.claimWhole() == nil, true)
	expect.Same(t, n.whole().Detail, "It was given up after 4 tries. The last ended because the disk is full.")
	expect.Same(t, n.Task(claimed.Task.ID).State, wire.StateReview)
}

func TestAParentsFeatureSaysWhatItsWholeCovers(t *testing.T) {
	n := newNight(t)
	parent := n.Card("parent", `"status": "backlog", "check": "e2e"`)
	under := fmt.Sprintf(`"parent_id": %q`, parent.ID)
	n.Edit(n.cards["a"].ID, under)
	n.Edit(n.cards["b"].ID, under)
	notes := n.Card("notes", under, `"workspace": "scratch"`)
	n.Card("site", fmt.Sprintf(`"parent_id": %q`, notes.ID), `"workspace": "repo:site"`)
	n.ref = feature.Ref{ParentID: parent.ID}
	checks := map[string]int{}
	for claimed := n.claimWhole(); claimed != nil; claimed = n.claimWhole() {
		checks[strings.Join(claimed.Context.Whole.Checks, " ")] = len(claimed.Context.Whole.Cards)
	}
	expect.Equal(t, "the cards of each whole, by its checks", checks, map[string]int{"make e2e": 2, "make lint": 4})
	f := n.read(n.Admin)
	expect.Same(t, fmt.Sprintln(f.Total, f.OutsideGit, f.Wholes[0].Status, f.Wholes[1].Repo, f.Wholes[1].Status), "4 [6] running site waiting\n")
}
