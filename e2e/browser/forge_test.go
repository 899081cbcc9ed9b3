package browser

import (
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestOneFormJoinsARepositoryAndEveryScreenFollowsItsPullRequest(t *testing.T) {
	s, axe := newSite(t, func(s *web.Settings) { s.ForgePoll = time.Second }), axeSource(t)
	hub := forgetest.New(t, "github")
	hub.Protect(forgetest.Rules{Status: "test"})
	s.plan = webtest.OK[wire.Plan](s.Admin.Do("POST /plans", wire.NewPlan{Name: "Shop", Template: "agents"}))
	in, b := "/plans/"+s.plan.ID, s.board()
	b.expectRefusals()
	b.visit(s.base + in + "/repos")
	b.fill("#join-address", hub.URL+"/"+hub.Path)
	b.choose("#join-kind", "github")
	b.fill("#join-label", "board")
	b.fill("#join-token", hub.NewToken(forgetest.ReadOnly))
	b.click("#join .primary")
	b.sees("#join .error", "Lacks a permission")
	b.holds("#join-token", "")
	b.fill("#join-token", hub.Token)
	b.click("#join .primary")
	b.sees("#forge-github", "uses one token")
	b.audit(axe, "the repositories")

	issue := hub.OpenIssue(forgetest.Stranger, "The port takes 70000", "It should not.", "board")
	b = s.board()
	b.sees(".card", "The port takes 70000")
	task := webtest.All[wire.Task](s.Admin, in+"/tasks")[0]
	s.Admin.Move(task.ID, wire.Move{Status: "todo"})
	hub.EditIssue(forgetest.Stranger, issue, "Reject a port above 65535", "It should not.\nNor 0.")
	b.sees(".card", "An edit of its issue waits")
	b.open(task)
	b.sees("#issue-edit", "Nor 0.")
	b.click("#issue-edit .primary")
	b.seesNo("#issue-edit")
	b.sees(".card", "Reject a port above 65535")

	attempt := func(content string) string {
		webtest.Until(t, "the card can be claimed", func() bool { at := s.Admin.Get(task.ID).Retry.At; return at == nil || at.Before(time.Now()) })
		claimed := webtest.OK[wire.Claimed](s.agent.Do("POST "+in+"/claim", nil))
		commit := hub.Push("port", "port.go", content)
		s.agent.SendChange(t, claimed.Run.ID, nil, webtest.Files{"port.go": content})
		webtest.OK[wire.Run](s.agent.Do("POST /runs/"+claimed.Run.ID+"/complete", wire.Handoff{Summary: "Checked the range.", Branch: "port", Commit: commit}))
		return commit
	}
	commit := attempt("first\n")
	b.sees("#pull-request", "No checks yet")
	hub.SetStatus(commit, forgetest.Status{Name: "lint", State: forge.Passed})
	hub.SetStatus(commit, forgetest.Status{Name: "test", State: forge.Failed, Description: "<b>1 failed</b>", Log: "--- FAIL: TestPort"})
	b.sees("#pull-request li[data-state=failed]", "<b>1 failed</b>")
	b.sees("#attempts", "--- FAIL: TestPort")

	commit = attempt("second\n")
	hub.SetStatus(commit, forgetest.Status{Name: "lint", State: forge.Passed, Description: "No findings"})
	hub.SetStatus(commit, forgetest.Status{Name: "test", State: forge.Pending, Description: "Running on two machines"})
	b.sees("#pull-request", "1 of 2 checks pending")
	b.audit(axe, "a card with a pull request")
	list, inbox, review := s.board(), s.board(), s.board()
	list.visit(s.base + in + "/list")
	inbox.visit(s.base + "/inbox")
	review.visit(s.base + "/tasks/" + task.ID + "/review")
	hub.SetStatus(commit, forgetest.Status{Name: "build", State: forge.Passed})
	list.counts(".pull .check-mark[data-state=passed]", 2)
	inbox.sees(".need .pull-checks", "build")
	review.sees("#about-pull", "build")
	review.sees("#approve", "Approve and merge")
	review.click("#approve")
	b.sees("#standing-landing", "Approved, waits for checks to finish: test")
	hub.SetStatus(commit, forgetest.Status{Name: "test", State: forge.Passed})
	b.sees("#pull-request", "Merged")
	expect.Equal(t, "the card", s.Admin.Get(task.ID).State, wire.StateDone)

	own := s.Admin.Task(s.plan.ID, "By a person", "todo")
	hub.Push("mine", "mine.go", "mine\n")
	hub.OpenPull(forgetest.Writer, forge.Draft{Title: "Mine", Body: s.base + "/tasks/" + own.ID, Branch: "mine", Base: "main"})
	b.sees("#card-"+own.ID, "In review")
	review.visit(s.base + "/tasks/" + own.ID + "/review")
	review.sees("#files", "The changes are on the forge")
	review.click("#approve")
	b.sees("#card-"+own.ID, "Approved, waits for")
	hub.RevokeToken()
	inbox.sees(".need[data-kind=forge]", "no longer takes the token")
}
