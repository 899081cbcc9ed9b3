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

func pagesOf(plan wire.Plan, task wire.Task) []string {
	p, t := "/plans/"+plan.ID, "/tasks/"+task.ID
	return []string{p, p + "/board", p + "/archived", p + "/cards", p + "/digest", p + "/connect", p + "/charts", p + "/access", p + "/shares", p + "/webhooks", "/people", "/audit", "/overview", t, t + "/panel", t + "/matches?ref=x"}
}

// formsOf leaves archiving until last.
func formsOf(plan wire.Plan, task wire.Task) []string {
	p, t := "/plans/"+plan.ID, "/tasks/"+task.ID
	c := p + "/columns/" + plan.Columns[0].ID
	return []string{
		"/plans", "/tokens", p + "/tasks", p + "/settings", p + "/connect", p + "/columns", c, c + "/move", c + "/remove",
		"/invitations", p + "/access", p + "/members", p + "/shares", p + "/webhooks",
		t, t + "/move", t + "/comments", t + "/deps", t + "/deps/remove", t + "/parent", t + "/parent/remove", t + "/subtasks",
		t + "/stop", t + "/answer", t + "/block", t + "/unblock", t + "/approve", t + "/request-changes", p + "/policy", p + "/pause", p + "/resume",
		t + "/discard", p + "/workflow", p + "/retry",
		t + "/archive", t + "/restore", p + "/archive", p + "/restore",
	}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = `x"'></textarea></title><script data-planted>1</script><img data-planted src=x>`
	s, v := start(t)
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", wire.NewPlan{Name: hostile, Description: hostile, Columns: []wire.ColumnSpec{{Name: hostile}}}))
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: hostile, PlanID: plan.ID})
	task := agent.Task(plan.ID, hostile, "", agent.Task(plan.ID, hostile, "").ID)
	agent.Patch(task.ID, wire.TaskFields{
		Description: wire.Set(hostile + "\n\n[a](javascript:1)"), Assignee: wire.Set(hostile), Labels: wire.Set([]string{hostile}),
	})
	agent.Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: hostile})

	pages := []page{v.post("/tasks/"+task.ID, "due", hostile, "title", hostile), v.post("/tokens", "name", hostile, "plan_id", plan.ID)}
	pages = append(pages, v.post("/plans/"+plan.ID+"/connect", "name", hostile))
	for _, path := range append(pagesOf(plan, task), "/", "/tokens", "/plans/"+plan.ID+"/settings") {
		pages = append(pages, v.get(path))
	}
	for _, p := range pages {
		planted, _ := p.with("data-planted")
		styled, _ := p.with("style")
		if len(planted)+len(styled) > 0 || strings.Contains(p.source, `href="javascript`) {
			t.Errorf("%s has markup that it should not", p.location)
		}
	}
	v.get("/plans/"+plan.ID).is(http.StatusOK, hostile)
}

func TestAViewerSeesNoControls(t *testing.T) {
	s, admin := start(t)
	plan := s.Admin.Plan("Launch")
	task := s.Admin.Task(plan.ID, "a", "")
	_, token := s.Admin.NewToken(wire.NewToken{Name: "reader", Role: wire.RoleViewer})
	viewer := newVisitor(t, s, token.Token)
	readOnly := func(v visitor, want string) {
		t.Helper()
		p := v.get("/tasks/" + task.ID).is(http.StatusOK)
		_, actions := p.with("action")
		expect.Same(t, fmt.Sprint(actions), want)
		expect.Same(t, strings.Contains(p.source, "data-editable"), false)
	}
	filters := "/plans/" + plan.ID
	readOnly(viewer, "[/signout "+filters+"]")

	admin.post("/plans/" + plan.ID + "/archive").is(http.StatusOK)
	readOnly(admin, "[/signout /plans/"+plan.ID+"/restore "+filters+"]")
}

func TestBadInputIsNeverAServerError(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	task := s.Admin.Task(plan.ID, "a", "")
	check := func(p page) {
		t.Helper()
		if p.status >= 500 {
			t.Errorf("%.200s: status %d", p.location, p.status)
		}
	}
	values := []string{"", "\x00", "\xff", "NaN", "-1e999", "99999999999999999999", `"`, "null", `[{"a":`, "#0", strings.Repeat("é", 1100)}
	fields := strings.Fields(`email url format events digest_hour expires_at origins fields plan_ids filter.labels private
		name description template columns kind wip_limit role plan_id reason comment version caps.attempts caps.usd_per_day agents_approve title status after before move_to body ref id
		assignee due priority effort labels capabilities metadata nonce`)
	for _, value := range values {
		escaped := url.QueryEscape(value)
		for _, path := range append(pagesOf(plan, task), "/", "/tokens", "/setup", "/plans/archived", "/plans/"+plan.ID+"/live") {
			path, _, _ = strings.Cut(path, "?")
			check(v.get(fmt.Sprintf("%s?cursor=%[2]s&loaded=%[2]s&lanes=label&lane=%[2]s&ref=%[2]s&since=%[2]s&code=%[2]s", path, escaped)))
		}
		for _, path := range []string{"/plans/", "/tasks/", "/static/", "/static/x/"} {
			check(v.get(path + escaped))
		}
		for _, field := range fields[len(fields)-8:] {
			check(v.post("/tasks/"+task.ID, field, value))
			check(v.post("/tasks/"+task.ID, field, "1", "was."+field, value))
		}
		var all []string
		for _, field := range fields {
			all = append(all, field, value)
		}
		for _, path := range append(formsOf(plan, task), "/signin", "/setup", "/tokens/x"+escaped+"/revoke") {
			check(v.post(path, all...))
			check(v.post(path, append(all, "name", "fine", "title", "fine", "id", "", "description", "")...))
		}
	}
	v.request(http.MethodPost, "/plans", "name=%zz").is(http.StatusBadRequest)
	v.post("/plans", "name", strings.Repeat("x", 4<<20)).is(http.StatusRequestEntityTooLarge)
	v.get("/nowhere").is(http.StatusNotFound, "Not found")
}

func TestTheLongestDescriptionCanBeEdited(t *testing.T) {
	s, v := start(t)
	task := s.Admin.Task(s.Admin.Plan("Launch").ID, "a", "")
	s.Admin.Patch(task.ID, wire.TaskFields{Description: wire.Set(strings.Repeat("<", 256<<10))})
	base, longest := "/tasks/"+task.ID, strings.Repeat("\n", 256<<10)
	v.get(base).submit(base, "description", strings.ReplaceAll(longest, "\n", "\r\n")).is(http.StatusOK)
	expect.Same(t, s.Admin.Get(task.ID).Description == longest, true)
}

func TestStaticFilesAreCachedUnderTheirHash(t *testing.T) {
	_, v := start(t)
	_, scripts := v.get("/").with("src")
	expect.Same(t, strings.Contains(v.get(scripts[0]).is(http.StatusOK).header.Get("Cache-Control"), "immutable"), true)
	expect.Same(t, v.get("/static/older/js/page.js").is(http.StatusOK).header.Get("Cache-Control"), "no-store")
	v.get("/static/older/js").is(http.StatusNotFound)
}
