package api_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestBadInputNamesItsFieldAndChangesNothing(t *testing.T) {
	c, plan := start(t)
	task, foreign := c.Task(plan.ID, "a", ""), c.Task(c.Plan("other").ID, "foreign", "")
	fill := strings.NewReplacer("PLAN", "/plans/"+plan.ID, "TASK", "/tasks/"+task.ID, "SELF", task.ID, "FOREIGN", foreign.ID)
	long := strings.Repeat
	nulCursor := base64.RawURLEncoding.EncodeToString([]byte(`{"c":"\u0000","n":1}`))
	const add, edit = "POST PLAN/tasks", "PATCH TASK"

	for _, bad := range []struct {
		route, body string
		status      int
		code, field string
	}{
		{add, `{"title": `, 400, "invalid_json", ""},
		{add, `[]`, 400, "invalid_json", ""},
		{add, `{"title": "a"} {}`, 400, "invalid_json", ""},
		{add, `{"metadata": ` + long("[", 20_000), 400, "invalid_json", ""},
		{add, `{"title": "` + long("x", 5<<20) + `"}`, 413, "too_large", ""},
		{add, ``, 422, "required", "title"},
		{add, `{"title": " \n"}`, 422, "required", "title"},
		{add, `{"title": 7}`, 422, "invalid_type", "title"},
		{add, `{"title": "a\u0000"}`, 422, "invalid_text", "title"},
		{add, `{"title": "a\ud800"}`, 422, "invalid_text", "title"},
		{add, "{\"title\": \"a\xff\"}", 422, "invalid_text", "title"},
		{add, `{"title": "` + long("é", 1001) + `"}`, 422, "too_long", "title"},
		{add, `{"titel": "a"}`, 422, "unknown_field", "titel"},
		{add, `{"title": "a", "deps": ["FOREIGN"]}`, 422, "unknown_task", "deps"},
		{add, `{"title": "a", "parent_id": "FOREIGN"}`, 422, "unknown_task", "parent_id"},
		{edit, `{"title": null}`, 422, "required", "title"},
		{edit, `{"description": "` + long("x", 256<<10+1) + `"}`, 422, "too_long", "description"},
		{edit, `{"assignee": "a\nb"}`, 422, "invalid_text", "assignee"},
		{edit, `{"status": "\u0000"}`, 422, "unknown_column", "status"},
		{edit, `{"labels": "bug"}`, 422, "invalid_type", "labels"},
		{edit, `{"labels": ["a", 2]}`, 422, "invalid_type", "labels[1]"},
		{edit, `{"labels": ["a", ""]}`, 422, "required", "labels[1]"},
		{edit, `{"labels": [` + long(`"a",`, 100) + `"a"]}`, 422, "too_many", "labels"},
		{edit, `{"deps": ["\u0000"]}`, 422, "unknown_task", "deps"},
		{edit, `{"deps": ["FOREIGN"]}`, 422, "unknown_task", "deps"},
		{edit, `{"parent_id": "FOREIGN"}`, 422, "unknown_task", "parent_id"},
		{edit, `{"due": "2027-02-30"}`, 422, "invalid_value", "due"},
		{edit, `{"due": "0000-01-01"}`, 422, "invalid_value", "due"},
		{edit, `{"priority": 1.5}`, 422, "invalid_type", "priority"},
		{edit, `{"priority": 9999999999}`, 422, "invalid_value", "priority"},
		{edit, `{"effort": -1}`, 422, "invalid_value", "effort"},
		{edit, `{"effort": 1e999}`, 422, "invalid_type", "effort"},
		{edit, `{"metadata": [1]}`, 422, "invalid_value", "metadata"},
		{edit, `{"metadata": ` + long(`{"a":`, 33) + "1" + long("}", 33) + `}`, 422, "too_deep", "metadata"},
		{edit, `{"metadata": {"a": "` + long("x", 64<<10) + `"}}`, 422, "too_long", "metadata"},
		{"POST TASK/move", `{}`, 422, "required", "status"},
		{"POST TASK/move", `{"after": "SELF"}`, 422, "invalid_value", "after"},
		{"POST TASK/move", `{"before": "FOREIGN"}`, 422, "unknown_task", "before"},
		{"POST TASK/move", `{"after": "a", "before": "b"}`, 422, "invalid_value", "before"},
		{"POST TASK/comments", `{"body": ""}`, 422, "required", "body"},
		{"POST TASK/comments", `{"body": "\u0000"}`, 422, "invalid_text", "body"},
		{"POST PLAN/tasks/batch", `{"tasks": []}`, 422, "required", "tasks"},
		{"POST PLAN/tasks/batch", `{"tasks": [` + long(`{},`, 1000) + `{}]}`, 422, "too_many", "tasks"},
		{"POST PLAN/tasks/batch", `{"tasks": [{"title": "a"}, {"title": "b", "due": 5}]}`, 422, "invalid_type", "tasks[1].due"},
		{"POST PLAN/tasks/batch", `{"tasks": [{"key": "k", "title": "a"}, {"key": "k", "title": "b"}]}`, 422, "duplicate_key", "tasks[1].key"},
		{"POST /plans", `{}`, 422, "required", "name"},
		{"POST /plans", `{"name": "a", "template": "x"}`, 422, "invalid_value", "template"},
		{"POST /plans", `{"name": "a", "columns": ["to do", "To_Do"]}`, 422, "duplicate_column", "columns[1].name"},
		{"POST /plans", `{"name": "a", "columns": [{"name": "a", "kind": "x"}]}`, 422, "invalid_value", "columns[0].kind"},
		{"POST /plans", `{"name": "a", "columns": [3]}`, 422, "invalid_type", "columns[0]"},
		{"PATCH PLAN", `{"columns": null}`, 422, "required", "columns"},
		{"PATCH PLAN", `{"columns": ["one"], "name": "renamed"}`, 409, "column_not_empty", "move_to"},
		{"POST /tokens", `{"name": "a", "role": "root"}`, 422, "invalid_value", "role"},
		{"POST /tokens", `{"name": "a", "plan_id": "ffffffffffff"}`, 422, "unknown_plan", "plan_id"},
		{"GET PLAN/tasks?limit=0", "", 422, "invalid_value", "limit"},
		{"GET PLAN/tasks?limit=1001", "", 422, "invalid_value", "limit"},
		{"GET PLAN/tasks?cursor=nonsense", "", 422, "invalid_cursor", "cursor"},
		{"GET PLAN/tasks?cursor=" + nulCursor, "", 422, "invalid_cursor", "cursor"},
		{"GET PLAN/tasks?state=nope", "", 422, "invalid_value", "state"},
		{"GET PLAN/tasks?archived=maybe", "", 422, "invalid_value", "archived"},
		{"GET PLAN/tasks?q=%00", "", 422, "invalid_text", "q"},
		{"GET PLAN/tasks?label=%ff", "", 422, "invalid_text", "label"},
		{"GET PLAN/tasks?q=%zz", "", 400, "invalid_query", ""},
		{"GET PLAN/tasks?label=a&label=b", "", 422, "invalid_value", "label"},
		{"BREW /plans", "", 405, "method_not_allowed", ""},
		{"GET PLAN/tasks?asignee=a", "", 422, "unknown_parameter", "asignee"},
		{"GET PLAN/events?since=-1", "", 422, "invalid_value", "since"},
		{"GET PLAN/events?wait_s=soon", "", 422, "invalid_value", "wait_s"},
		{"GET PLAN/live", "", 400, "not_a_websocket", ""},
		{"GET /tasks/%00", "", 404, "not_found", ""},
		{"GET /plans/%ff/board", "", 404, "not_found", ""},
		{"POST /plans/ffffffffffff/tasks", `{"title": "a"}`, 404, "not_found", ""},
		{"GET /nowhere", "", 404, "not_found", ""},
		{"PUT TASK", "", 405, "method_not_allowed", ""},
	} {
		t.Run(fmt.Sprintf("%.40s %.40s", bad.route, bad.body), func(t *testing.T) {
			problem := c.In(t).Do(fill.Replace(bad.route), fill.Replace(bad.body)).Refused(bad.status, bad.code)
			expect.Equal(t, "field", problem.Field, bad.field)
			expect.Contains(t, problem.Detail, bad.field)
		})
	}
	expect.Equal(t, "seq", head(c, plan.ID), 2)
	expect.Equal(t, "task", c.Get(task.ID), task)
	expect.Equal(t, "plans", len(webtest.All[wire.Plan](c, "/plans")), 2)
}

func TestValuesAtTheirLimitsAreAccepted(t *testing.T) {
	c, plan := start(t)
	// With a byte-order mark, as Windows tools save it.
	body := "\uFEFF" + `{"title": "` + strings.Repeat(`\ud83c\udf89`, 1000) + `", "description": "` + strings.Repeat(`\u0001`, 256<<10) +
		`", "metadata": ` + strings.Repeat(`{"a":`, 32) + `"` + strings.Repeat("<", 65_000) + `"` + strings.Repeat("}", 32) + `}`
	task := webtest.OK[wire.Task](c.Do("POST /plans/"+plan.ID+"/tasks", body))
	expect.Equal(t, "title", task.Title, strings.Repeat("🎉", 1000))
	expect.Contains(t, string(c.Events(plan.ID)[1].Set["metadata"]), "<<<<")
	c.Patch(task.ID, wire.TaskFields{Metadata: wire.Set(task.Metadata)})
}
