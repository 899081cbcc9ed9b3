package a2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// picture returns the keys of a board's tasks in the order that they were sent, each with its titles.
func picture(a *webtest.A2E, planID string) string {
	body := string(a.Call("planning/plan/board", `"plan_id": %q`, planID).Body)
	_, tasks, _ := strings.Cut(body, `"tasks":`)
	var words []string
	for _, match := range regexp.MustCompile(`"(\w+)":\[|"title":"(\w+)"`).FindAllStringSubmatch(tasks, -1) {
		words = append(words, strings.TrimPrefix(match[1]+":", ":")+match[2])
	}
	return strings.Join(words, " ")
}

func TestTheSixPlanningMessagesAtBothAddresses(t *testing.T) {
	s := start(t)
	for _, root := range []string{"", "/a2e"} {
		a := webtest.OpenA2E(t, s.URL+root)
		a.Listen()
		expect.Contains(t, string(a.Call("handshake/req", `"auth_token": %q`, webtest.AdminToken).Body), `"type":"handshake/resp"`, `"version":"1.0"`,
			`"ok":true,"reason":"","session_id":"`+a.ID, `"accepted_caps":[{"capability":"planning","enabled":true,"metadata":{}}]`)
		expect.Contains(t, string(a.Call("ping", "").Body), `"type":"pong"`, `"uptime_seconds":`)

		site := call(a, "plan/create", `"name": "site", "columns": [], "description": "new look"`)
		expect.Equal(t, "default columns", site.Columns, []string{"backlog", "todo", "in_progress", "done"})
		sprint := call(a, "plan/create", `"columns": ["icebox", "backlog", "review", "done"]`)
		plans := call(a, "plan/list", "").Plans
		expect.Equal(t, "the last plan", plans[len(plans)-1], reply{PlanID: sprint.PlanID, Name: "default", Columns: []string{"icebox", "backlog", "review", "done"}})

		add := func(fields string, args ...string) string {
			return call(a, "task/add", `"plan_id": "`+site.PlanID+`", `+fields, args...).TaskID
		}
		update := func(planID, taskID, fields string) bool {
			return call(a, "task/update", `"plan_id": %q, "task_id": %q, `+fields, planID, taskID).Success
		}
		draw, build, words := add(`"title": "draw", "status": "todo"`), add(`"title": "build"`), add(`"title": "words", "assignee": "writer"`)
		ship := add(`"title": "ship", "deps": [%q, %q], "metadata": {"size": 3}`, draw, build)
		expect.Equal(t, "the list", titles(call(a, "task/list", `"plan_id": %q`, site.PlanID)), "draw build words ship")
		expect.Equal(t, "by status", titles(call(a, "task/list", `"plan_id": %q, "status": "backlog"`, site.PlanID)), "build words ship")
		expect.Equal(t, "a move past its deps", update(site.PlanID, ship, `"status": "in_progress"`), true)
		update(site.PlanID, words, `"status": "done", "assignee": "", "deps": []`)
		expect.Equal(t, "what was left empty", call(a, "task/list", `"plan_id": %q, "status": "done"`, site.PlanID).Tasks[0].Assignee, "writer")
		expect.Equal(t, "the board", picture(a, site.PlanID), "backlog: build todo: draw in_progress: ship done: words")
		expect.Contains(t, string(a.Call("planning/plan/board", `"plan_id": ""`).Body), site.PlanID, sprint.PlanID)

		expect.Equal(t, "an unknown task", update("nonexistent", "nope", `"status": "done"`), false)
		expect.Equal(t, "through another plan", update(sprint.PlanID, draw, `"status": "done"`), false)
		expect.Contains(t, string(a.Call("planning/task/list", `"plan_id": "nonexistent"`).Body), `"tasks":[]`)
		expect.Contains(t, string(a.Call("planning/task/list", `"status": "nonexistent"`).Body), `"tasks":[]`)
		expect.Contains(t, string(a.Call("planning/plan/board", `"plan_id": "nonexistent"`).Body), `"boards":[]`)

		a.Post("/send", a.Message("shutdown", `"timeout": 10`))
		expect.Equal(t, "after shutdown", a.Next(), nil)
		a.Post("/send", a.Message("ping", "")).Refused(http.StatusNotFound, "not_found")
	}
}

func TestDependenciesAreAdviceAndACommentSaysWhatWasLeftOut(t *testing.T) {
	s := start(t)
	a, plan := s.Admin.A2E(t), s.Admin.Plan("site")
	draw, other := s.Admin.Task(plan.ID, "draw", ""), s.Admin.Task(plan.ID, "other", "")
	foreign := s.Admin.Task(s.Admin.Plan("another").ID, "foreign", "")
	ship := call(a, "task/add", `"plan_id": %q, "title": "ship", "deps": ["nope", %q, %q]`, plan.ID, draw.ID, foreign.ID).TaskID
	expect.Equal(t, "kept on adding", s.Admin.Get(ship).Deps, []string{draw.ID})
	expect.Contains(t, webtest.All[wire.Comment](s.Admin, "/tasks/"+ship+"/comments")[0].Body, `"nope" is no task of this plan`, foreign.ID)

	call(a, "task/update", `"plan_id": %q, "task_id": %q, "deps": [%q, %q, %q]`, plan.ID, draw.ID, ship, draw.ID, other.ID)
	expect.Equal(t, "kept on updating", s.Admin.Get(draw.ID).Deps, []string{other.ID})
	expect.Contains(t, webtest.All[wire.Comment](s.Admin, "/tasks/"+draw.ID+"/comments")[0].Body, "#3 ("+ship+") would make a cycle")
}

func TestAStatusOutsideTheColumnsHasOneWhileItHasCards(t *testing.T) {
	s := start(t)
	member, _ := s.Admin.NewToken(wire.NewToken{Name: "scout"})
	a, plan := member.A2E(t), s.Admin.Plan("small", "ideas", "done")
	queued := s.Admin.Task(plan.ID, "queued", "ideas")
	later := call(a, "task/add", `"plan_id": %q, "title": "later"`, plan.ID)
	expect.Equal(t, "its status", later.Status, "backlog")
	expect.Equal(t, "the board", picture(a, plan.ID), "ideas: queued done: backlog: later")
	expect.Equal(t, "the columns", call(a, "plan/list", "").Plans[0].Columns, []string{"ideas", "done"})
	expect.Equal(t, "through the API", s.Admin.Picture(plan.ID), "ideas: queued | backlog: later")
	expect.Equal(t, "states", []wire.State{s.Admin.Get(queued.ID).State, s.Admin.Get(later.TaskID).State}, []wire.State{wire.StateReady, wire.StateBacklog})

	s.Admin.Do("DELETE /tasks/"+later.TaskID, nil)
	expect.Equal(t, "after archiving", picture(a, plan.ID), "ideas: queued done:")
	s.Admin.Do("POST /tasks/"+later.TaskID+"/restore", nil)
	expect.Equal(t, "after restoring", picture(a, plan.ID), "ideas: queued done: backlog: later")
	call(a, "task/update", `"plan_id": %q, "task_id": %q, "status": "parked"`, plan.ID, later.TaskID)
	expect.Equal(t, "after another status", picture(a, plan.ID), "ideas: queued done: parked: later")
	s.Admin.Move(later.TaskID, wire.Move{Status: "done"})
	expect.Equal(t, "after a move", picture(a, plan.ID), "ideas: queued done: later")
	s.Admin.Do("POST /tasks/"+later.TaskID+"/move", wire.Move{Status: "parked"}).Refused(http.StatusUnprocessableEntity, "unknown_column")

	a.Call("planning/task/add", `"plan_id": %q, "title": "", "status": "stray"`, plan.ID).Refused(http.StatusUnprocessableEntity, "required")
	call(a, "task/update", `"plan_id": %q, "task_id": %q, "status": "parked"`, plan.ID, later.TaskID)
	webtest.OK[wire.Plan](s.Admin.Do("POST /plans/"+plan.ID+"/columns", wire.NewColumn{Name: "parked"}))
	s.Admin.Move(later.TaskID, wire.Move{Status: "done"})
	expect.Equal(t, "once an admin has added it", call(a, "plan/list", "").Plans[0].Columns, []string{"ideas", "done", "parked"})
}

func TestFourClientsAtOnceEachGetTheirOwnReplies(t *testing.T) {
	s := start(t)
	plan := s.Admin.Plan("sprint")
	var clients sync.WaitGroup
	var added sync.Map
	for who := range 4 {
		a := s.Admin.A2E(t)
		clients.Go(func() {
			for i := range 10 {
				title := fmt.Sprint(who, "-", i)
				added.Store(call(a, "task/add", `"plan_id": %q, "title": %q`, plan.ID, title).TaskID, title)
			}
		})
	}
	clients.Wait()
	tasks := call(s.Admin.A2E(t), "task/list", "").Tasks
	expect.Equal(t, "tasks", len(tasks), 40)
	for _, task := range tasks {
		title, _ := added.Load(task.TaskID)
		expect.Equal[any](t, "the title of "+task.TaskID, task.Title, title)
	}
}

func TestAnUpdateToDoneCanNameTheCommitThatItApproves(t *testing.T) {
	s := start(t)
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "shop", "template": "agents", "defaults": {"needs_review": true}}`))
	task := s.Admin.Task(plan.ID, "sort", "todo")
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "coder"})
	run := webtest.OK[wire.Claimed](agent.Do("POST /plans/"+plan.ID+"/claim", nil)).Run
	agent.Do("POST /runs/"+run.ID+"/complete", `{"commit": "2222222"}`)

	a := webtest.OpenA2E(t, s.URL)
	a.Listen()
	a.Call("handshake/req", `"auth_token": %q`, webtest.AdminToken)
	const finish = `"plan_id": %q, "task_id": %q, "status": "done", "commit": %q`
	expect.Contains(t, string(a.Call("planning/task/update", finish, plan.ID, task.ID, "1111111").Body), "is now commit 2222222")
	a.Call("planning/task/update", finish, plan.ID, task.ID, "2222222")
	expect.Equal(t, "the state", s.Admin.Get(task.ID).State, wire.StateDone)
}
