package ui_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestOnlyAClashsOwnButtonsSettleIt(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	task := s.Admin.Task(plan.ID, "a", "")
	base := "/tasks/" + task.ID
	panel := v.get(base)
	s.Admin.Patch(task.ID, `{"title": "theirs", "status": "done", "priority": 7}`)

	clash := panel.submit(base, "title", "mine", "status", plan.Columns[1].ID, "assignee", "me").is(http.StatusConflict, "to:theirs", "to:Done")
	clash = clash.submit(base).is(http.StatusConflict, "to:theirs").submit(base, "theirs", "status").is(http.StatusConflict, "to:theirs")
	s.Admin.Patch(task.ID, `{"title": "later"}`)
	clash = clash.submit(base, "mine", "title").is(http.StatusConflict, "to:later")
	expect.Same(t, s.Admin.Get(task.ID).Assignee, "")
	clash.submit(base, "mine", "title").is(http.StatusOK)
	got := s.Admin.Get(task.ID)
	expect.Same(t, fmt.Sprintln(got.Title, got.Status, got.Assignee, got.Priority), "mine done me 7\n")
}

func TestSaveMergesLinesAndLabels(t *testing.T) {
	s, v := start(t)
	task := s.Admin.Patch(s.Admin.Task(s.Admin.Plan("Launch").ID, "a", "").ID, `{"description": "1\n2\n3", "labels": ["a", "b"]}`)
	base := "/tasks/" + task.ID
	panel := v.get(base)
	s.Admin.Patch(task.ID, `{"description": "one\n2\n3", "labels": ["a", "b", "theirs"]}`)
	panel = panel.submit(base, "description", "1\r\n2\r\nthree", "labels", "b, mine").is(http.StatusOK)
	got := s.Admin.Get(task.ID)
	expect.Same(t, fmt.Sprintf("%q %v", got.Description, got.Labels), `"one\n2\nthree" [b theirs mine]`)

	s.Admin.Patch(task.ID, `{"description": "uno\n2\nthree"}`)
	panel.submit(base, "description", "eins\n2\ndrei").is(http.StatusConflict, "-uno +eins").submit(base, "theirs", "description").is(http.StatusOK)
	expect.Same(t, s.Admin.Get(task.ID).Description, "uno\n2\ndrei")
}

func TestAnEarlierDescriptionIsNotRestoredOverOneUnseen(t *testing.T) {
	s, v := start(t)
	task := s.Admin.Patch(s.Admin.Task(s.Admin.Plan("Launch").ID, "a", "").ID, `{"description": "first"}`)
	base := "/tasks/" + task.ID
	s.Admin.Patch(task.ID, `{"description": "second"}`)
	panel := v.get(base).is(http.StatusOK, "-first +second")
	s.Admin.Patch(task.ID, `{"description": "third"}`)
	panel.submit(base+"/description").is(http.StatusPreconditionFailed, "nothing was done").submit(base + "/description").is(http.StatusOK)
	expect.Same(t, s.Admin.Get(task.ID).Description, "second")
}

func TestAViewIsNotReplacedUnasked(t *testing.T) {
	s, v := start(t)
	base := "/plans/" + s.Admin.Plan("Launch").ID
	stored := func() string {
		return webtest.OK[wire.List[wire.SavedView]](s.Admin.Do("GET "+base+"/views", nil)).Items[0].Query
	}
	for range 2 {
		v.get(base+"?label=bug").submit(base+"/views?label=bug", "name", "Mine").is(http.StatusOK)
	}
	route := base + "/views?due=today"
	question := v.get(base+"?due=today").submit(route, "name", " Mine").is(http.StatusConflict, "Replace the view “Mine”?", "label “bug”")
	expect.Same(t, stored(), "label=bug")
	question.submit(route, "agreed", "true").is(http.StatusOK)
	expect.Same(t, stored(), "due=today")
}

func TestATeammateIsNotResetOrRemovedUnasked(t *testing.T) {
	s, v := start(t)
	plan, other := s.Admin.Plan("Launch"), s.Admin.Plan("Other")
	elsewhere := s.Admin.Patch(s.Admin.Task(other.ID, "a", "todo").ID, `{"assignee": "ana"}`)
	route := "/plans/" + plan.ID + "/planner/team"
	v.get(route).submit(route, "name", "ana", "capabilities", "go, sql").is(http.StatusOK)
	v.get(route).submit(route, "name", "ana").is(http.StatusConflict, "ana is on the team already", "Skills: from go, sql to none")
	v.get(route).is(http.StatusOK, "go, sql")

	question := v.get(route+"?edit=ana").submit(route, "leave", "true").is(http.StatusConflict, "Remove ana", "1 card in Other")
	expect.Same(t, s.Admin.Get(elsewhere.ID).Assignee, "ana")
	question.submit(route, "agreed", "true").is(http.StatusOK)
	expect.Same(t, s.Admin.Get(elsewhere.ID).Assignee, "")
}

func TestAPlansDescriptionIsNotReplacedUnasked(t *testing.T) {
	s, v := start(t)
	base := "/plans/" + s.Admin.Plan("Launch").ID
	settings := v.get(base + "/settings")
	webtest.OK[wire.Plan](s.Admin.Do("PATCH "+base, `{"description": "theirs"}`))
	settings.submit(base+"/settings", "description", "mine").is(http.StatusConflict, "Description: theirs").
		submit(base+"/settings", "agreed", "true").is(http.StatusOK)
	expect.Same(t, webtest.OK[wire.Plan](s.Admin.Do("GET "+base, nil)).Description, "mine")
}

func TestARefusedMoveOrRetryComesBackToItsPage(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	task := s.Admin.Task(plan.ID, "Sand the door", "todo")
	v.post("/tasks/"+task.ID+"/transfer", "plan_id", plan.ID).is(http.StatusUnprocessableEntity, "choose another", "Sand the door", "Copy or move")
	v.post("/plans/"+plan.ID+"/retry", "id", task.ID).is(http.StatusOK, "Digest", "none was retried")
}

func TestSigningInKeepsAnyQuery(t *testing.T) {
	s, v := start(t)
	route := "/plans/" + s.Admin.Plan("Launch").ID + "?label=area:ui&q=a,b/c"
	expect.Same(t, v.get("/signin?next="+url.QueryEscape(route)).location, route)
}

func TestAFormSentAfterASessionEndsLeadsBackToItsPage(t *testing.T) {
	s, _ := start(t)
	page := "/plans/" + s.Admin.Plan("Launch").ID + "/settings"
	answer := newVisitor(t, s, "").request(http.MethodPost, page, "name=x&receipt=1", "Referer", s.URL+page)
	expect.Same(t, answer.location, "/signin?next="+url.QueryEscape(page))
	expect.Same(t, len(answer.client.Jar.Cookies(&url.URL{Scheme: "http", Host: strings.TrimPrefix(s.URL, "http://")})), 0)
}
