package browser

import (
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestWorkInARepositoryIsDiscardedReviewedAndLanded(t *testing.T) {
	s := newSite(t)
	s.Admin.Do("PATCH /plans/"+s.plan.ID, `{"land": true, "defaults": {"workspace": "repo:app", "max_retries": 1}}`)
	task := s.card("sort", "todo")
	claim := func(kind wire.RunKind) *run {
		res := s.agent.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{Kind: kind, Repos: []string{"app"}, WaitS: 20})
		return &run{Claimed: webtest.OK[wire.Claimed](res), agent: s.agent}
	}
	b := s.board()
	b.open(task)

	claim(wire.RunWork).report("fail", wire.Handoff{Commit: "aaaaaaa"})
	b.sees(".standing", "Gave up")
	b.click("#retry summary")
	b.click("#discard-form button")
	r := claim(wire.RunWork)
	if r.Task.FreshFrom != 2 {
		t.Errorf("fresh_from is %d, want 2", r.Task.FreshFrom)
	}

	r.report("artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte("@@\n+old news\n+new\n")})
	r.report("artifacts", wire.NewArtifact{Name: wire.RoundDiffArtifact, Content: []byte("@@\n+new\n")})
	r.report("complete", wire.Handoff{Commit: "bbbbbbb"})
	b.sees("#attempts .changes", "Review what is new")
	b.click("#approve-form button")
	b.sees(cardOf(task), "Approved, waits for a lander")
	r = claim(wire.RunLand)
	b.sees(cardOf(task), "Landing")
	r.report("complete", wire.Handoff{Summary: "Landed on main"})
	b.shows("done: sort")
	b.sees("#attempts", "bbbbbbb")
}
