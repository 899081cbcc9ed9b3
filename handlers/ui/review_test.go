package ui_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// inReview makes a card in a repository. attempt does its work, and returns the route of its review page.
func inReview(t *testing.T, s *webtest.Server) (task wire.Task, attempt func(handoff string, before, after webtest.Files) string) {
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Launch", "template": "agents", "defaults": {"workspace": "repo:app", "needs_review": true}}`))
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	task = s.Admin.Task(plan.ID, "ship", "todo")
	return task, func(handoff string, before, after webtest.Files) string {
		run := claim(agent, plan.ID)
		agent.SendChange(t, strings.TrimPrefix(run, "/runs/"), before, after)
		webtest.OK[wire.Run](agent.Do("POST "+run+"/complete", handoff))
		return "/tasks/" + task.ID + "/review"
	}
}

func TestAReviewWorksWithoutScriptsAndItsCodeStaysText(t *testing.T) {
	const hostile = `<img data-planted src=x>`
	s, v := start(t)
	task, attempt := inReview(t, s)
	name := hostile + "\u202e.html"
	route := attempt(`{"commit": "1111111", "usage": {"cost_usd": 0.25}}`, nil, webtest.Files{name: hostile + "\n"})

	first := v.get(route)
	comments := `[{"path": "` + name + `", "line": 1, "body": "` + hostile + `", "suggestion": "<p data-planted>"}]`
	first.submit(route, "verdict", "request-changes", "comments", strings.Replace(comments, "1", "9", 1)).is(http.StatusUnprocessableEntity, "your comment on line 9")
	for range 2 {
		first.submit(route, "verdict", "request-changes", "comments", comments).is(http.StatusOK, "You asked for changes to #1 ship, with 1 comment")
	}
	attempt(`{"commit": "2222222", "usage": {"cost_usd": 0.5}}`, nil, webtest.Files{name: hostile + "\nmore\n"})
	second := v.get(route).is(http.StatusOK, "Not answered", "$0.75 for 2 runs", "Open threads 1")
	for _, p := range []page{second, v.get(route + "/file?path=" + url.QueryEscape(name)), v.get("/tasks/" + task.ID)} {
		planted, _ := p.is(http.StatusOK, hostile).with("data-planted")
		expect.Same(t, len(planted), 0)
		expect.Same(t, strings.Contains(textOf(p.root), "\u202e"), false)
	}

	thread := "/threads/" + webtest.OK[wire.List[wire.Thread]](s.Admin.Do("GET /tasks/"+task.ID+"/threads", nil)).Items[0].ID
	second.submit(thread+"/replies", "body", "Well?").is(http.StatusOK, "Well?").
		submit(thread+"/resolve").is(http.StatusOK, "Resolved by").
		submit(thread+"/resolve").is(http.StatusOK, "Open threads 1")

	viewer := signedIn(t, s, s.Invite("viewer", wire.RoleViewer).Email, webtest.Password)
	_, actions := viewer.get(route).is(http.StatusOK, "Well?").with("action")
	expect.Equal(t, "the forms of a viewer", actions, []string{"/signout"})
	v.get(route + "?commit=3333333").is(http.StatusNotFound)
}

func TestTheReviewPageSaysWhatLinesCannot(t *testing.T) {
	s, v := start(t)
	_, attempt := inReview(t, s)
	const gif = "GIF89a\x00"
	route := attempt(`{"commit": "1111111"}`,
		webtest.Files{"old.txt": "the same\n", "logo.gif": gif},
		webtest.Files{"new.txt": "the same\n", "logo.gif": gif + "more", "empty": "", "drawing.svg": "<svg/>\n", "data.bin": "\x00",
			"wide.txt": strings.Repeat("x", 5007), "long.txt": strings.Repeat("x\n", 50_001)})
	v.get(route).is(http.StatusOK, "Renamed from old.txt", "Its contents are the same", "An empty file", "Collapsed: a very large change", "over 50000 lines", "Download the file")

	file := func(path string) page { return v.get(route + "/file?path=" + path) }
	_, sources := file("logo.gif").is(http.StatusOK, "Before: download 7 bytes", "After: download 11 bytes").with("src")
	expect.Same(t, v.get(sources[len(sources)-1]).source, gif+"more")
	file("data.bin").is(http.StatusOK, "A binary file, after")
	file("drawing.svg").is(http.StatusOK, "<svg/>")
	_, endings := file("wide.txt").is(http.StatusOK, "cut at 5,000 characters", "Download the file").with("data-after")
	expect.Equal(t, "what follows the line", endings, []string{"and 7 more characters"})
	file("wide.txt&hash=other").is(http.StatusConflict, "has changed since")
}

func TestTheReviewPageNamesModesLinksAndSubmodules(t *testing.T) {
	s, v := start(t)
	task, _ := inReview(t, s)
	run := claim(s.Admin, task.PlanID)
	s.Admin.Do("POST "+run+"/artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte(
		"diff --git a/run b/run\nold mode 100644\nnew mode 100755\n" +
			"diff --git a/link b/link\nnew file mode 120000\n--- /dev/null\n+++ b/link\n@@ -0,0 +1 @@\n+run\n" +
			"diff --git a/lib b/lib\nindex 1111111..2222222 160000\n--- a/lib\n+++ b/lib\n@@ -1 +1 @@\n-Subproject commit 1111111\n+Subproject commit 2222222\n" +
			"diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -9 +9 @@\n-a\n+b\n")})
	s.Admin.Do("POST "+run+"/complete", `{"commit": "1111111"}`)
	route := v.get(run+"/diff").is(http.StatusOK, "It was a plain file, and is now an executable file", "A symbolic link", "A submodule").location
	expect.Same(t, route, "/tasks/"+task.ID+"/review?commit=1111111")
	gaps, _ := v.get("/tasks/"+task.ID+"/review/file?path=f").is(http.StatusOK, "8 unchanged lines").with("data-first")
	expect.Equal(t, "buttons for lines that the server lacks", len(gaps), 0)
}

func TestTheReviewPageShowsWhatALinkOrAnAddressCouldHide(t *testing.T) {
	s, v := start(t)
	task, _ := inReview(t, s)
	const diff = "diff --git a/logo b/logo\ndeleted file mode 100644\nBinary files a/logo and /dev/null differ\n" +
		"diff --git a/logo b/logo\nnew file mode 120000\n--- /dev/null\n+++ b/logo\n@@ -0,0 +1 @@\n+../secrets\n"
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "linker"})
	run, route := claim(agent, task.PlanID), "/tasks/"+task.ID+"/review"
	webtest.OK[wire.Artifact](agent.Do("POST "+run+"/artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte(diff)}))
	webtest.OK[wire.Run](agent.Do("POST "+run+"/complete", `{"commit": "1111111"}`))

	v.get(route+"/file?path=logo").is(http.StatusOK, "../secrets")
	sinceItself := v.get(route+"?since=1111111").is(http.StatusOK, "not that of the last review")
	expect.Same(t, strings.Contains(textOf(sinceItself.root), "the same as at the last review"), false)

	v.get(route).submit(route, "verdict", "request-changes", "comments", `[{"path": "logo", "line": 1, "body": "It is **cancelled**"}]`)
	for _, shown := range []string{route, "/tasks/" + task.ID} {
		expect.Same(t, strings.Contains(textOf(v.get(shown).is(http.StatusOK, "It is cancelled").root), "**"), false)
	}
}

func TestWorkWithNoCommitIsApprovedOnlyAsItWasShown(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	task := s.Admin.Patch(s.Admin.Task(plan.ID, "ship", "todo").ID, `{"needs_review": true, "description": "Find the cause"}`)
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	route := "/tasks/" + task.ID + "/review"
	v.get(route).is(http.StatusOK, "not in review")
	agent.Do("POST "+claim(agent, plan.ID)+"/complete", `{"summary": "It was the cache"}`)
	shown := v.get(route).is(http.StatusOK, "Find the cause", "It was the cache", "No changes to show")
	_, states := shown.with("data-state")
	_, stamps := shown.with("data-stamp")
	expect.Same(t, v.get(states[0]+"&stamp="+stamps[0]).status, http.StatusNoContent)

	s.Admin.Do("POST /tasks/"+task.ID+"/request-changes", wire.ReviewComment{Comment: "Again"})
	agent.Do("POST "+claim(agent, plan.ID)+"/complete", `{"summary": "It was the clock"}`)
	v.get(states[0]+"&stamp="+stamps[0]).is(http.StatusOK, "not the card’s current changes")
	shown.submit(route, "verdict", "approve").is(http.StatusPreconditionFailed, "nothing was done")
	v.get(route).submit(route, "verdict", "approve").is(http.StatusOK, "This card is done")
}
