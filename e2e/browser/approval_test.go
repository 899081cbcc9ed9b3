package browser

import (
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

var commits = []string{strings.Repeat("a1", 20), strings.Repeat("b2", 20), strings.Repeat("c3", 20)}

// repoSite has a plan that lands, whose review column is next to Done, and one card in its repository.
func repoSite(t *testing.T) (*site, wire.Task) {
	s := newSite(t)
	s.plan = webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Shop", "land": true, "defaults": {"workspace": "repo:app", "check": "make"},
		"columns": [{"name": "todo"}, {"name": "review", "kind": "review"}, {"name": "done"}]}`))
	return s, s.card("sort", "todo")
}

func (s *site) claimInRepo(kind wire.RunKind) *run {
	res := s.agent.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{Kind: kind, Supervised: true, Repos: []string{"app"}, WaitS: 20})
	return &run{Claimed: webtest.OK[wire.Claimed](res), agent: s.agent}
}

// attempt queues the card, and completes it with a commit whose diff and summary name that commit.
func (s *site) attempt(task wire.Task, commit string) *run {
	s.Admin.Do("POST /tasks/"+task.ID+"/move", wire.Move{Status: "todo"})
	r := s.claimInRepo(wire.RunWork)
	r.report("artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte("@@\n+line " + commit[:2] + "\n")})
	r.report("complete", wire.Handoff{Branch: "card", Commit: commit, Summary: "Made " + commit[:2], Check: wire.CheckResult{Command: "make", Passed: true}})
	return r
}

func TestEachScreenApprovesOnlyTheCommitThatItShowed(t *testing.T) {
	onBoard := func(_ *site, b *tab, task wire.Task) { b.sees(cardOf(task), commits[0][:7]) }
	inPanel := func(_ *site, b *tab, task wire.Task) {
		b.open(task)
		b.sees("#reviewed-work", commits[0][:12])
	}
	bulk := func(b *tab, task wire.Task) {
		b.eval(find(cardOf(task)+" [data-opens]") + ".focus()")
		b.press(input.KeyX)
		b.eval(find("#bulk select") + ".selectedIndex = 3")
		b.click("#bulk .primary")
	}
	for name, screen := range map[string]struct {
		show    func(*site, *tab, wire.Task)
		approve func(*tab, wire.Task)
		// work then shows the new commit.
		work string
	}{
		"the panel": {inPanel, func(b *tab, _ wire.Task) { b.click("#approve-form button") }, "#reviewed-work"},
		"the panel's column": {inPanel, func(b *tab, _ wire.Task) {
			b.eval(find("#task-status") + ".selectedIndex = 2")
			b.eval(find("#task-form") + ".requestSubmit()")
		}, "#reviewed-work"},
		"a drag": {onBoard, func(b *tab, task wire.Task) {
			b.lift(task)
			b.drop(column("done")+" .cards", 0.5, "done: sort")
		}, ".card"},
		"a key": {onBoard, func(b *tab, task wire.Task) {
			b.eval(find(cardOf(task)+" a") + ".focus()")
			b.press(input.ShiftLeft, input.ArrowRight)
		}, ".card"},
		"a bulk edit": {onBoard, bulk, ".card"},
		"the list": {func(s *site, b *tab, task wire.Task) {
			b.visit(s.base + "/plans/" + s.plan.ID + "/list")
			b.sees(cardOf(task), commits[0][:7])
		}, bulk, "#list"},
		"the review page": {func(s *site, b *tab, task wire.Task) {
			b.visit(s.base + "/tasks/" + task.ID + "/review")
			b.sees("#about", commits[0][:12])
		}, func(b *tab, _ wire.Task) { b.click("#approve") }, "#work-changed"},
		"the inbox": {func(s *site, b *tab, _ wire.Task) {
			b.visit(s.base + "/inbox")
			b.sees(".need", commits[0][:12])
			b.sees(".need", "Made a1")
		}, func(b *tab, _ wire.Task) { b.click(`[value="approve"]`) }, ".need"},
	} {
		t.Run(name, func(t *testing.T) {
			s, task := repoSite(t)
			s.attempt(task, commits[0])
			b := s.board()
			b.expectRefusals()
			screen.show(s, b, task)

			release := s.proxy.holdWrites()
			screen.approve(b, task)
			s.attempt(task, commits[1])
			release()
			b.sees("body", "has changed, and is now commit "+commits[1][:12])
			b.sees(screen.work, commits[1][:7])
			expect.Same(t, s.Admin.Get(task.ID).Landing, nil)
		})
	}
}

func TestAStoppedAttemptIsReviewedAndItsBranchMoves(t *testing.T) {
	s, task := repoSite(t)
	axe, route := axeSource(t), "/tasks/"+task.ID
	s.attempt(task, commits[0])
	s.Admin.Do("POST "+route+"/request-changes", wire.ReviewComment{Comment: "Again"})
	stopped := s.claimInRepo(wire.RunWork)
	s.Admin.Do("POST "+route+"/move", wire.Move{Status: "review"})
	b := s.board()
	b.open(task)
	b.sees(".standing", "Attempt 2’s work is still being saved")
	b.seesNo("#approve-form")

	stopped.report("artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte("@@\n+the fix\n")})
	stopped.report("handoff", wire.Handoff{Branch: "card", Commit: commits[1], Metadata: []byte(`{"kept": ["The folder web/ is kept in /srv/runner/sort."]}`)})
	b.sees("#reviewed-work", commits[1][:12]+" from attempt 2")
	b.sees(".standing", "No runner has passed its check")
	b.until(find("#attempts .changes a")+".pathname", "/runs/"+stopped.Run.ID+"/diff")
	b.sees(".kept", "The folder web/ is kept")

	s.agent.Do("PUT "+route+"/branch", wire.BranchTip{Commit: commits[1], Tip: commits[2]})
	b.sees(cardOf(task), "The branch has moved on to "+commits[2][:12])
	b.sees("#standing-branch", "Approving lands only the reviewed commit")
	b.audit(axe, "a branch that has moved")
	b.click("#approve-form button")
	b.sees("#standing-branch", "Only the approved commit")
	s.claimInRepo(wire.RunLand).report("fail", wire.Failure{Outcome: wire.RateLimited, Error: "the merge queue is full"})
	b.sees("#standing-landing", "Waiting to land · tried again in ")
	b.sees("#attempts .outcome", "Waiting to land")
	b.audit(axe, "a landing that waits")

	b.click("#standing-landing #unblock-form button")
	s.claimInRepo(wire.RunLand).report("complete", wire.Handoff{Summary: "Landed on main."})
	b.sees(cardOf(task), commits[2][:12]+", which did not land")
	b.sees("#standing-branch", "which did not land")
	b.click("#take-branch-form button")
	b.sees(cardOf(task), "waits for a runner to read")
	expect.Same(t, s.claimInRepo(wire.RunWork).Context.Checkout.AsPushed, true)
}
