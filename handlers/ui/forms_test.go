package ui_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAPlanIsMadeAndArrangedWithoutScripts(t *testing.T) {
	s, v := start(t)
	form := v.get("/plans/new")
	refused := form.submit("/plans", "name", "Launch", "template", "own", "columns", "Ideas\r\nideas").is(http.StatusUnprocessableEntity, "already a column")
	expect.Same(t, refused.form("/plans").Get("name"), "Launch")
	board := refused.submit("/plans", "columns", "Ideas\r\n\r\nDoing\r\n").is(http.StatusOK, "Add your first card", "curl")
	base, plan := board.location, webtest.All[wire.Plan](s.Admin, "/plans")[0]
	board.submit(base+"/tasks", "title", " ").is(http.StatusUnprocessableEntity, "This is required")
	board.submit(base+"/tasks", "title", "a").is(http.StatusOK, "0 of 1 done")

	ideas, doing := base+"/columns/"+plan.Columns[0].ID, base+"/columns/"+plan.Columns[1].ID
	settings := v.get(base + "/settings")
	s.Admin.Do("PATCH "+base, `{"description": "from an agent"}`)
	settings.submit(base+"/settings", "name", "Relaunch").is(http.StatusOK, "Saved", "Relaunch", "from an agent")
	settings.submit(base+"/columns", "name", "Shipped").is(http.StatusOK)
	settings.submit(doing, "name", "Shipped").is(http.StatusUnprocessableEntity, "already a column")
	settings.submit(doing, "name", "Checking", "kind", "review", "wip_limit", "3").is(http.StatusOK)
	settings.submit(doing+"/move", "before", plan.Columns[0].ID).is(http.StatusOK)
	settings.submit(ideas + "/remove").is(http.StatusOK)
	settings.submit(ideas, "name", "Gone").is(http.StatusNotFound, "column")
	expect.Same(t, s.Admin.Picture(plan.ID), "Checking: a")
	_, columns := v.get(base).is(http.StatusOK, "1 / 3").with("data-column")
	expect.Same(t, fmt.Sprint(columns), "[Checking Shipped]")

	settings.submit(base+"/archive").is(http.StatusOK, "Relaunch").submit(base + "/restore").is(http.StatusOK)
	v.get("/").is(http.StatusOK, "Relaunch")
}

func TestEveryFieldOfACardIsEditedWithoutScripts(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	task, dep := s.Admin.Task(plan.ID, "ship", ""), s.Admin.Task(plan.ID, "design one", "")
	s.Admin.Task(plan.ID, "design two", "")
	base := "/tasks/" + task.ID
	panel := v.get(base).submit(base, "title", "ship it", "description", "a\r\n**b**", "status", plan.Columns[1].ID,
		"assignee", "builder", "due", "2027-01-31", "priority", "-2", "effort", "0.5", "labels", `x, "y, z",`,
		"capabilities", "go", "metadata", `{"n": 12345678901234567890}`).is(http.StatusOK, "moved it from Backlog to To do", "assigned it to builder")
	got := s.Admin.Get(task.ID)
	expect.Same(t, fmt.Sprintf("%q %q %s %s %s %d %v %q %s %s", got.Title, got.Description, got.Status, got.Assignee, *got.Due, got.Priority, got.Effort, got.Labels, got.Capabilities, got.Metadata),
		`"ship it" "a\n**b**" todo builder 2027-01-31 -2 0.5 ["x" "y, z"] [go] {"n":12345678901234567890}`)

	panel.submit(base, "assignee", "", "due", "", "priority", "", "effort", "", "labels", "", "metadata", "").is(http.StatusOK)
	got = s.Admin.Get(task.ID)
	expect.Same(t, fmt.Sprintf("%q %v %d %v %s %s", got.Assignee, got.Due, got.Priority, got.Effort, got.Labels, got.Metadata), `"" <nil> 0 1 [] {}`)

	panel.submit(base+"/deps", "ref", "design").is(http.StatusUnprocessableEntity, "Several cards match").
		submit(base+"/deps", "id", dep.ID).is(http.StatusOK, "Waiting for #2").
		submit(base+"/deps/remove", "id", dep.ID).is(http.StatusOK, "removed a dependency")
	panel.submit(base+"/parent", "ref", "2").is(http.StatusOK, "made it a subtask of #2").
		submit(base+"/parent/remove", "id", dep.ID).is(http.StatusOK, "removed its parent")
	panel.submit(base+"/subtasks", "title", "part").is(http.StatusOK, "0/1")
	panel.submit(base+"/comments", "body", "all **good**").is(http.StatusOK, "all good")
	panel.submit(base+"/archive").is(http.StatusOK, "This card is archived")
	v.get("/plans/"+plan.ID+"/archived").is(http.StatusOK, "ship it").submit(base+"/restore").is(http.StatusOK, "restored it")
}

func TestAnUntouchedFormWritesNothing(t *testing.T) {
	s, v := start(t)
	task := s.Admin.Task(s.Admin.Plan("Launch").ID, "\n two\r\nlines\r", "")
	task = s.Admin.Patch(task.ID, `{"description": "\n\ra\r\n", "labels": ["a, b", "\"c\""], "effort": 1e-7, "metadata": {"n": 1.10, "s": "<\u2028"}}`)
	v.get("/tasks/" + task.ID).submit("/tasks/" + task.ID).is(http.StatusOK)
	expect.Same(t, s.Admin.Get(task.ID).Version, task.Version)
}

func TestAFormSentTwiceMakesOneThing(t *testing.T) {
	s, v := start(t)
	twice := func(p page, action string, fields ...string) page {
		p.submit(action, fields...)
		return p.submit(action, fields...).is(http.StatusOK)
	}
	board := twice(v.get("/plans/new"), "/plans", "name", "Launch")
	twice(board, board.location+"/tasks", "title", "a")
	tasks := webtest.All[wire.Task](s.Admin, board.location+"/tasks")
	base := "/tasks/" + tasks[0].ID
	twice(v.get(base), base+"/comments", "body", "hello")
	expect.Same(t, len(webtest.All[wire.Plan](s.Admin, "/plans")), 1)
	expect.Same(t, len(tasks), 1)
	expect.Same(t, len(webtest.All[wire.Comment](s.Admin, base+"/comments")), 1)
}

func TestATokenIsShownOnceAndCanBeRevoked(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	made := v.get("/tokens").submit("/tokens", "name", "builder", "plan_id", plan.ID).is(http.StatusOK, "/api/v1/plans/"+plan.ID+"/tasks")
	nodes, ids := made.with("id")
	secret := textOf(nodes[slices.Index(ids, "secret")])
	me := webtest.OK[wire.Me](s.Admin.As(secret).Do("GET /me", nil))
	expect.Same(t, *me.PlanID, plan.ID)

	list := v.get("/tokens").is(http.StatusOK, "builder")
	expect.Same(t, strings.Contains(list.source, secret), false)
	list.submit("/tokens/" + me.ID + "/revoke").is(http.StatusOK)
	expect.Same(t, s.Admin.As(secret).Do("GET /me", nil).Status, http.StatusUnauthorized)
}

func TestALongColumnAndALongThreadContinueWithoutScripts(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	var last wire.Task
	for i := range 52 {
		last = s.Admin.Task(plan.ID, fmt.Sprint("card ", i), "")
	}
	_, links := v.get("/plans/" + plan.ID).with("href")
	more := links[slices.IndexFunc(links, func(link string) bool { return strings.Contains(link, "cursor=") })]
	_, cards := v.get(more).is(http.StatusOK, "card 51").with("data-task-id")
	expect.Same(t, len(cards), 2)

	for i := range 51 {
		s.Admin.Do("POST /tasks/"+last.ID+"/comments", wire.NewComment{Body: fmt.Sprintf("remark %d.", i)})
	}
	v.get("/tasks/"+last.ID).is(http.StatusOK, "Show earlier comments")
	v.get("/tasks/"+last.ID+"?earlier=1").is(http.StatusOK, "remark 0.")
}

func TestACardAddedUnderAMilestoneFilterJoinsIt(t *testing.T) {
	s, v := start(t)
	base := "/plans/" + s.Admin.Plan("Launch").ID
	webtest.OK[wire.Milestone](s.Admin.Do("POST "+base+"/milestones", `{"name": "Beta"}`))
	v.get(base+"?milestone=beta").submit(base+"/tasks", "title", "Polish").is(http.StatusOK)
	v.get(base+"?milestone=-").submit(base+"/tasks", "title", "Later").is(http.StatusOK)
	expect.Same(t, webtest.OK[wire.Milestone](s.Admin.Do("GET "+base+"/milestones/beta", "")).Total, 1)
}
