package api_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func orders(task wire.Task) string {
	return fmt.Sprintln(task.Workspace, task.Check, task.NeedsReview, task.MaxRetries, task.MaxRuntimeS)
}

func TestEveryNewTaskInheritsThePlansDefaults(t *testing.T) {
	c := newCrew(t)
	earlier := c.ready("earlier")
	c.set(`{"defaults": {"workspace": "repo:app", "check": "make test", "max_retries": 5, "max_runtime_s": 60}}`)
	const inherited = "repo:app make test true 5 60\n"
	expect.Equal(t, "an agent's", orders(c.ops.Task(c.planID, "by an agent", "")), inherited)
	batch := webtest.OK[wire.List[wire.Task]](c.admin.Do("POST "+c.plan+"/tasks/batch", `{"tasks": [{"title": "a"}]}`))
	expect.Equal(t, "in a batch", orders(batch.Items[0]), inherited)
	own := c.ready("own", `"workspace": "scratch", "check": "", "max_retries": 1`)
	expect.Equal(t, "with its own", orders(own), "scratch  false 1 60\n")
	expect.Equal(t, "cleared", orders(c.admin.Patch(own.ID, `{"workspace": null, "check": null, "max_retries": null}`)), inherited)
	expect.Equal(t, "one made before", orders(c.admin.Get(earlier.ID)), "scratch  false 3 3600\n")

	plan := c.set(`{"defaults": {"needs_review": false}}`)
	expect.Equal(t, "replaced whole", plan.Defaults.Workspace.Value, "scratch")
	expect.Equal(t, "the plan says otherwise", c.ready("quick", `"workspace": "repo:app"`).NeedsReview, false)
	expect.Equal(t, "cleared defaults", c.set(`{"defaults": null}`).Defaults.NeedsReview, wire.Null[bool]())
	expect.Equal(t, "repository work", c.ready("careful", `"workspace": "repo:app"`).NeedsReview, true)
}

func TestAgentsCannotGiveOrdersThroughAPlanOrItsPaths(t *testing.T) {
	c := newCrew(t)
	for _, field := range []string{`"defaults": {"check": "true"}`, `"land": true`, `"base_branch": "release"`} {
		c.ops.Do("POST /plans", `{"name": "mine", `+field+`}`).Refused(403, "forbidden")
	}
	task := c.ready("task", `"paths": ["./docs/", "docs", "**/*.go"]`)
	expect.Equal(t, "paths", task.Paths, []string{"docs", "**/*.go"})
	c.ops.Do("PATCH /tasks/"+task.ID, `{"paths": null}`).Refused(403, "forbidden")
	expect.Equal(t, "a follow-up's", c.ops.As(c.claim("").Token).Task(c.planID, "more", "").Paths, task.Paths)
}

func TestNamesThatGitWouldMisreadAreRefused(t *testing.T) {
	c := newCrew(t)
	for _, body := range []string{
		`{"base_branch": "a:refs/heads/main"}`, `{"base_branch": "a..b"}`, `{"base_branch": "a b"}`, `{"agents_take": "some"}`,
		`{"defaults": {"workspace": "repo:/srv/app"}}`, `{"defaults": {"workspace": "repo:"}}`, `{"defaults": {"max_retries": -1}}`,
	} {
		c.admin.Do("PATCH "+c.plan, body).Refused(422, "invalid_value")
	}
	task := c.ready("task")
	for _, path := range []string{"../up", "/etc", "a[b"} {
		c.admin.Do("PATCH /tasks/"+task.ID, `{"paths": ["`+path+`"]}`).Refused(422, "invalid_value")
	}
	run := c.claim("").Run.ID
	for _, body := range []string{`{"branch": "a:b"}`, `{"base_commit": "--all"}`, `{"pull_request_url": "javascript:alert(1)"}`} {
		c.ops.Do("POST /runs/"+run+"/complete", body).Refused(422, "invalid_value")
	}
}

func TestARunnerClaimsOnlyInRepositoriesThatItHas(t *testing.T) {
	c := newCrew(t)
	site, app := c.ready("site", `"workspace": "repo:site"`), c.ready("app", `"workspace": "repo:app"`)
	c.ops.Do("PUT /agents/ops", `{"runner": true, "repos": ["app"]}`)
	expect.Equal(t, "why", []string{c.why(site.ID), c.why(app.ID)}, []string{"missing_repo", "queued"})
	c.ops.Do("PUT /agents/ops/pause", `{"reason": "bad key", "for_s": 60}`)
	expect.Equal(t, "why, while it is paused", c.why(app.ID), "agent_paused")
	expect.Equal(t, "a runner with none", c.ops.Do("POST "+c.plan+"/claim", `{"supervised": true}`).Status, 204)
	c.ops.Do("POST "+c.plan+"/claim", `{"repos": ["app"], "task_id": "`+site.ID+`"}`).Refused(409, "missing_repo")
	expect.Equal(t, "a runner", c.claim(asRunner).Task.ID, app.ID)
	expect.Equal(t, "an agent in a checkout of its own", c.claim("").Task.ID, site.ID)
}

func TestPeoplesTasksStayTheirs(t *testing.T) {
	c := newCrew(t)
	expect.Equal(t, "the default", c.set(`{}`).AgentsTake, wire.TakeAny)
	c.set(`{"agents_take": "assigned"}`)
	plain, labelled, assigned := c.ready("plain"), c.ready("labelled", `"labels": ["bot"]`), c.ready("assigned", `"assignee": "ops"`)
	c.ready("someone's", `"labels": ["bot"], "assignee": "someone"`)
	expect.Equal(t, "assigned", c.claim("").Task.ID, assigned.ID)
	c.nothingToClaim()
	c.set(`{"agent_label": "bot"}`)
	expect.Equal(t, "labelled", c.claim("").Task.ID, labelled.ID)
	c.nothingToClaim()
	c.ops.Do("POST "+c.plan+"/claim", `{"task_id": "`+plain.ID+`"}`).Refused(409, "kept_for_people")
	expect.Equal(t, "why", c.why(plain.ID), "kept_for_people")
}
