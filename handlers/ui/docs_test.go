package ui_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestADocumentsWholeLifeNeedsNoScripts(t *testing.T) {
	s, v := start(t)
	plan := "/plans/" + s.Admin.Plan("release").ID
	doc := plan + "/docs/launch"
	fresh := v.get(plan + "/new-doc")
	fresh.submit(plan+"/new-doc", "content", "- [ ] a (depends on T9)", "preview", "1").is(200, `Line 1: depends on "T9"`)
	refused := fresh.submit(plan+"/new-doc", "name", "No Good", "content", "typed").is(422, `such as "no-good"`)
	expect.Same(t, refused.form(plan+"/new-doc").Get("content"), "typed")
	fresh.submit(plan+"/new-doc", "content", "# Launch\r\n- [ ] a\r\n- [ ] b").is(200, "Revision 1 by admin")
	fresh.submit(plan+"/new-doc", "name", "launch", "content", "x").is(409, "This is taken")

	approval, editor := v.get(doc+"/approve?revision=1").is(200, "2 new cards"), v.get(doc+"/edit")
	approval.submit(doc+"/approve", "apply", "true").is(200, "Approved by admin", "#2 ready")
	webtest.OK[wire.Doc](s.Admin.Do("PUT "+doc, `{"status": "under way"}`))
	editor.submit(doc+"/edit", "content", "# Launch\r\n- [ ] a").is(200, "Revision 3", "Draft")
	approval.submit(doc+"/approve", "apply", "true", "comment", "late").is(409, "has changed since you read it")
	v.get(doc+"/approve").is(200, "1 card no longer listed").submit(doc+"/approve", "apply", "true", "archive", "true").is(200, "0 of 1 done")
	expect.Same(t, s.Admin.Picture(plan[len("/plans/"):]), "todo: a")

	v.get(doc+"/history?from=1&to=3").is(200, "-- [ ] b", "Approved by admin")
	v.get(doc+"/revisions/1").submit(doc+"/restore").is(200, "Revision 4")
	v.get(doc).submit(doc+"/delete").is(200, "No documents yet")
	v.get(plan+"/docs?show=deleted").submit(doc+"/restore").is(200, "Revision 4")

	reader, _ := s.Admin.NewToken(wire.NewToken{Name: "reader", Role: wire.RoleViewer})
	viewer := newVisitor(t, s, reader.Token)
	if source := viewer.get(doc).is(200, "Launch").source; strings.Contains(source, doc+"/edit") || strings.Contains(source, doc+"/approve") {
		t.Error("a viewer is offered what only a member may do")
	}
	for _, action := range []string{"/edit", "/delete", "/restore", "/request-review", "/request-changes", "/approve"} {
		viewer.post(doc+action, "revision", "4", "comment", "x", "content", "x").is(403)
	}
}

func TestAPlanningCardsLinkOutlastsTheSweepAndDeletion(t *testing.T) {
	s, v := start(t)
	plan := "/plans/" + s.Admin.Plan("release").ID
	task := webtest.OK[wire.Task](s.Admin.Do("POST "+plan+"/tasks", `{"title": "a", "status": "todo", "planning": true}`))
	claimed := webtest.OK[wire.Claimed](s.Admin.Do("POST "+plan+"/claim", nil))
	worker := s.Admin.As(claimed.Token)
	doc := plan + "/docs/" + webtest.OK[wire.Doc](worker.Do("PUT "+plan+"/session-plan", `{"content": "# Steps"}`)).Name
	webtest.OK[wire.DocInfo](worker.Do("POST "+plan+"/session-plan/request-review", nil))
	webtest.OK[wire.Run](worker.Do("POST /runs/"+claimed.Run.ID+"/complete", nil))

	s.SQL(`UPDATE docs SET updated_at = now() - interval '31 days'`)
	expect.Same(t, s.App.Docs.Sweep(t.Context()), nil)
	v.get(doc).is(200, "Steps").submit(doc + "/delete")
	expect.Same(t, strings.Contains(v.get("/tasks/"+task.ID).source, `href="`+doc+`"`), true)
	v.get(doc).is(200, "has been deleted").submit(doc+"/restore").is(200, "The plan for")
	v.get(plan + "/docs/never-written").is(404)
}

func TestTheLargestAndDeepestDocumentIsRendered(t *testing.T) {
	s, v := start(t)
	doc := "/plans/" + s.Admin.Plan("release").ID + "/docs/deep"
	var text strings.Builder
	for i := range 1000 {
		text.WriteString(strings.Repeat("  ", i%32) + "- [ ] card\n")
	}
	webtest.OK[wire.Doc](s.Admin.Do("PUT "+doc, wire.DocWrite{Content: wire.Set(text.String())}))
	webtest.OK[wire.Applied](s.Admin.Do("POST "+doc+"/apply", nil))
	expect.Same(t, strings.Count(v.get(doc).source, `class="line-state"`), 1000)
}

func TestWithNoModelAPlanningCardIsOffered(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("release")
	route := "/plans/" + plan.ID + "/break-down"
	v.get(route).is(200, "No model is set", "--model").submit(route, "goal", "Add passkeys\r\nKeep passwords.", "by", "agent").is(200, "Planning")
	card := s.Admin.Task(plan.ID, "A large card", "backlog")
	v.get(route+"?task="+card.ID).submit(route, "by", "agent").is(200)
	for _, title := range []string{"Add passkeys", "A large card"} {
		claimed := webtest.OK[wire.Claimed](s.Admin.Do("POST /plans/"+plan.ID+"/claim", nil)).Task
		expect.Same(t, claimed.Title, title)
		expect.Same(t, claimed.Planning, true)
	}
}
