package ui_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAPlansWorkflowIsSetWithoutScripts(t *testing.T) {
	s, v := start(t)
	base := v.get("/plans/new").submit("/plans", "name", "Launch", "agents_take", "assigned").is(http.StatusOK).location
	stored := func() wire.Plan { return webtest.OK[wire.Plan](s.Admin.Do("GET "+base, nil)) }
	expect.Same(t, string(stored().AgentsTake)+" "+stored().AgentLabel, "assigned agent")

	settings := v.get(base + "/settings")
	s.Admin.Do("PATCH "+base, `{"defaults": {"check": "set meanwhile"}}`)
	settings.submit(base+"/workflow", "defaults.workspace", "repo:/srv/app", "land", "true").is(http.StatusUnprocessableEntity, "use a name such as app").
		submit(base+"/workflow", "defaults.workspace", "repo:app", "base_branch", "trunk").is(http.StatusOK, "Saved")
	plan := stored()
	expect.Same(t, plan.Defaults.Workspace.Value+", "+plan.Defaults.Check.Value+", "+plan.BaseBranch, "repo:app, set meanwhile, trunk")
	expect.Same(t, plan.Land && plan.Defaults.NeedsReview.Null, true)

	task := "/tasks/" + s.Admin.Task(plan.ID, "a", "todo").ID
	v.get(task).is(http.StatusOK, "give it the label agent").submit(task, "check", "", "paths", "docs, *.md").is(http.StatusOK)
	edited := webtest.OK[wire.Task](s.Admin.Do("GET "+task, nil))
	expect.Same(t, edited.Check == "" && slices.Equal(edited.Paths, []string{"docs", "*.md"}), true)
}

func TestWorkIsReviewedInRoundsLandedAndRetriedWithoutScripts(t *testing.T) {
	s, v := start(t)
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Launch", "land": true, "defaults": {"workspace": "repo:app", "max_retries": 1}}`))
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	task := s.Admin.Task(plan.ID, "ship", "todo")
	card, digest := "/tasks/"+task.ID, "/plans/"+plan.ID+"/digest"
	land := func() string {
		return "/runs/" + webtest.OK[wire.Claimed](agent.Do("POST /plans/"+plan.ID+"/claim", `{"kind": "land", "repos": ["app"]}`)).Run.ID
	}
	const link = "https://git.example.com/app/compare/main...work"
	run := claim(agent, plan.ID)
	agent.Do("POST "+run+"/artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte("@@\n+first round\n+second round\n")})
	agent.Do("POST "+run+"/artifacts", wire.NewArtifact{Name: wire.RoundDiffArtifact, Content: []byte("@@\n+second round\n")})
	agent.Do("POST "+run+"/complete", `{"branch": "work", "commit": "abcdef0", "pull_request_url": "`+link+`", "metadata": {"changed_files": ["a.go"]}}`)

	review := v.get(card).is(http.StatusOK, "Approve and land", "Review what is new", "Review the changes", "Changed files 1a.go")
	_, links := review.with("href")
	expect.Same(t, slices.Contains(links, link), true)
	expect.Same(t, v.get(run+"/diff?since=review").is(http.StatusOK).location, card+"/review?commit=abcdef0&since=review")
	review.submit(card+"/approve").is(http.StatusOK, "Approved, waits for a lander", "no lander for app is online", "approved it to land")
	v.get(digest).is(http.StatusOK, "Waiting to land 1")

	landing := land()
	v.get(card).is(http.StatusOK, "landing for", "abcdef0")
	agent.Do("POST "+landing+"/fail", wire.Failure{Error: "main is protected"})
	agent.Do("PUT /agents/builder/pause", wire.NewAgentPause{Reason: "no credit", ForS: 60})
	v.get("/agents").is(http.StatusOK, "Paused", "No credit")
	v.get(digest).is(http.StatusOK, "main is protected", "builder is paused").submit("/plans/"+plan.ID+"/retry").is(http.StatusOK, "Waiting to land 1")

	agent.Do("POST "+land()+"/fail", nil)
	v.get(card).is(http.StatusOK, "Land it again").submit(card+"/discard").is(http.StatusOK, "discarded its work")
	expect.Same(t, s.Admin.Get(task.ID).State, wire.StateReady)
	v.get(digest+"?since=soon").is(http.StatusUnprocessableEntity, "such as 12h")
}

func TestTheReviewPageAndTheInboxApproveWhatTheyShow(t *testing.T) {
	s, v := start(t)
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Launch", "template": "agents", "land": true, "defaults": {"workspace": "repo:app"}}`))
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	task := s.Admin.Task(plan.ID, "ship", "todo")
	card := "/tasks/" + task.ID
	attempt := func(handoff string) string {
		s.Admin.Do("POST "+card+"/move", wire.Move{Status: "todo"})
		run := claim(agent, plan.ID)
		agent.Do("POST "+run+"/artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte("@@\n+new\n")})
		agent.Do("POST "+run+"/complete", handoff)
		return run + "/diff"
	}
	first := attempt(`{"commit": "1111111"}`)
	shown := v.get(first).is(http.StatusOK, "1111111", "Approve and land")
	second := attempt(`{"commit": "2222222", "summary": "Has the commit"}`)
	shown.submit(card+"/review", "verdict", "approve").is(http.StatusConflict, "has changed, and is now commit 2222222")
	v.get(first).is(http.StatusOK, "not the card’s current changes")

	attempt(`{"summary": "Has none"}`)
	agent.Do("PUT "+card+"/branch", wire.BranchTip{Commit: "2222222", Tip: "3333333"})
	s.Admin.Do("PATCH "+card, `{"assignee": "admin", "due": "2001-01-01"}`)
	expect.Same(t, strings.Count(v.get("/inbox").is(http.StatusOK, "Overdue").source, `name="commit" value="2222222"`), 2)
	s.Admin.Do("PATCH "+card, `{"assignee": null, "due": null}`)
	v.get(second).is(http.StatusOK, "Review the new commit")
	inbox := v.get("/inbox").is(http.StatusOK, "Commit 2222222 from attempt 2", "Has the commit", "moved on to 3333333")
	inbox.submit("/inbox", "action", "take-branch").is(http.StatusOK, "Nothing needs you")
	v.get(card).is(http.StatusOK, "waits for a runner to read", "asked to review the branch’s new commit", "saw its branch move on to 3333333")

	s.Admin.Do("POST "+card+"/move", wire.Move{Status: "review"})
	v.get(second).submit(card+"/review", "verdict", "approve").is(http.StatusOK, "You approved #1 ship.")
	v.get(card).is(http.StatusOK, "approved it to land, at commit 2222222")
}

func TestWorkThatChangesNothingIsNeverSaidToHaveLanded(t *testing.T) {
	s, v := start(t)
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Launch", "land": true, "defaults": {"workspace": "repo:app"}}`))
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	card := "/tasks/" + s.Admin.Task(plan.ID, "ship", "todo").ID
	agent.Do("POST "+claim(agent, plan.ID)+"/complete", `{"commit": "1111111", "metadata": {"changed_files": []}}`)
	v.get("/plans/"+plan.ID).is(http.StatusOK, "Nothing changed")
	v.get("/inbox").is(http.StatusOK, "Nothing changed")
	v.get(card).submit(card + "/approve")

	landing := webtest.OK[wire.Claimed](agent.Do("POST /plans/"+plan.ID+"/claim", `{"kind": "land", "repos": ["app"]}`))
	agent.Do("POST /runs/"+landing.Run.ID+"/complete", `{"branch": "main", "commit": "1111111", "base_commit": "1111111"}`)
	done := v.get(card).is(http.StatusOK, "Nothing changed", "found nothing to land")
	expect.Same(t, strings.Contains(strings.ToLower(done.source), "landed"), false)
}

func TestACompletedRunShowsTheFlagsForItsRefusedHosts(t *testing.T) {
	s, v := start(t)
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Launch"}`))
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	card := "/tasks/" + s.Admin.Task(plan.ID, "ship", "todo").ID
	agent.Do("POST "+claim(agent, plan.ID)+"/complete", `{"metadata": {"refused_hosts": ["pypi.org:443", "a; rm b"]}}`)
	v.get(card).is(http.StatusOK, "The sandbox refused 2 hosts", "--allow-host pypi.org:443", "--allow-host 'a; rm b'")
}
