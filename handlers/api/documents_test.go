package api_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// desk is a plan with one document in view, an admin, and an agent.
type desk struct {
	*webtest.Client
	agent *webtest.Client
	plan  wire.Plan
	path  string
}

func newDesk(t *testing.T) desk {
	c, plan := start(t)
	agent, _ := c.NewToken(wire.NewToken{Name: "planner"})
	return desk{c, agent, plan, "/plans/" + plan.ID + "/docs/launch"}
}

func (d desk) write(lines ...string) wire.Doc {
	return webtest.OK[wire.Doc](d.agent.Do("PUT "+d.path, wire.DocWrite{Content: wire.Set(strings.Join(lines, "\n"))}))
}

func (d desk) apply(body string) wire.Applied {
	return webtest.OK[wire.Applied](d.Do("POST "+d.path+"/apply", body))
}

func (d desk) doc() wire.Doc { return webtest.OK[wire.Doc](d.Do("GET "+d.path, nil)) }

func TestEachWriteIsARevisionAndAbsentFieldsStay(t *testing.T) {
	d := newDesk(t)
	d.Do("PUT "+d.path, `{"status": "x"}`).Refused(422, "required")
	d.Do("PUT "+d.path, `{"content": "x", "last_known_revision": 3}`).Refused(409, "version_conflict")
	d.Do("PUT "+d.path+".md", `{"content": "x"}`).Refused(422, "invalid_value")
	d.Do("PUT "+d.path, `{"content": "\u0000"}`).Refused(422, "invalid_text")
	d.Do("PUT "+d.path, `{"content": "`+strings.Repeat("x", 1<<20+1)+`"}`).Refused(422, "too_long")
	expect.Equal(t, "first", d.write("# One\r\ntext").Title, "One")
	doc := webtest.OK[wire.Doc](d.Do("PUT "+d.path, `{"status": "in progress", "last_known_revision": 1}`))
	expect.Equal(t, "second", fmt.Sprintf("%d %q %s %s", doc.Revision, doc.Content, doc.Status, doc.Author), `2 "# One\r\ntext" in progress admin`)
	expect.Contains(t, d.Do("PUT "+d.path, `{"content": "x", "last_known_revision": 1}`).Refused(409, "version_conflict").Detail, "version conflict", "current revision is 2")
	expect.Equal(t, "third", d.write("# Two", "text").Title, "Two")
	expect.Contains(t, webtest.OK[wire.DocDiff](d.Do("GET "+d.path+"/diff?from=1", nil)).Diff, "-# One\n+# Two\n text\n")
	d.Do("GET "+d.path+"/revisions/99999999999", nil).Refused(404, "not_found")

	webtest.OK[wire.DocInfo](d.agent.Do("DELETE "+d.path, nil))
	d.Do("GET "+d.path, nil).Refused(404, "not_found")
	expect.Equal(t, "listed", len(webtest.All[wire.DocInfo](d.Client, "/plans/"+d.plan.ID+"/docs")), 0)
	expect.Equal(t, "restored", webtest.OK[wire.Doc](d.Do("POST "+d.path+"/restore", nil)).Revision, 3)
	expect.Equal(t, "an old text", webtest.OK[wire.Doc](d.Do("POST "+d.path+"/restore", `{"revision": 2}`)).Content, "# One\r\ntext")
	var history []string
	for _, r := range webtest.All[wire.RevisionInfo](d.Client, d.path+"/revisions?limit=3") {
		history = append(history, fmt.Sprint(r.Revision, r.WrittenBy))
	}
	expect.Equal(t, "history", history, []string{"4admin", "3planner", "2admin", "1planner"})
}

func TestOfManyWritersFromOneRevisionOneWins(t *testing.T) {
	d := newDesk(t)
	var won atomic.Int32
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() {
			if res, _ := d.Try("PUT "+d.path, fmt.Sprintf(`{"content": "%d", "last_known_revision": 0}`, i)); res.Status == 200 {
				won.Add(1)
			}
		})
	}
	writers.Wait()
	expect.Equal(t, "winners and revisions", [2]int{int(won.Load()), d.doc().Revision}, [2]int{1, 1})
}

func TestAnAgentAppliesOnlyTheTextThatWasApproved(t *testing.T) {
	d := newDesk(t)
	d.write("- [ ] a")
	webtest.OK[wire.Doc](d.agent.Do("PUT "+d.path, `{"status": "approved"}`))
	d.agent.Do("POST "+d.path+"/apply", nil).Refused(403, "not_approved")
	d.agent.Do("POST "+d.path+"/approve", `{"revision": 2}`).Refused(403, "forbidden")
	webtest.OK[wire.Plan](d.Do("PATCH /plans/"+d.plan.ID, `{"agents_approve": true}`))
	d.agent.Do("POST "+d.path+"/approve", `{"revision": 2}`).Refused(403, "own_work")
	d.Do("POST "+d.path+"/approve", nil).Refused(422, "unknown_revision")

	webtest.OK[wire.ApprovedDoc](d.Do("POST "+d.path+"/approve", `{"revision": 1, "apply": false}`))
	webtest.OK[wire.Doc](d.agent.Do("PUT "+d.path, `{"status": "under way"}`))
	expect.Equal(t, "created", titles(webtest.OK[wire.Applied](d.agent.Do("POST "+d.path+"/apply", nil)).Created), "a")
	expect.Equal(t, "after an edit", d.write("- [ ] a", "- [ ] smuggled").Review, wire.ReviewDraft)
	d.agent.Do("POST "+d.path+"/apply", nil).Refused(403, "not_approved")
	d.Do("POST "+d.path+"/approve", `{"revision": 3}`).Refused(409, "version_conflict")

	context := webtest.OK[wire.Claimed](d.agent.Do("POST /plans/"+d.plan.ID+"/claim", nil)).Context
	expect.Equal(t, "the worker's document", context.Doc.Content, "- [ ] a")
	expect.Contains(t, context.Text, "The approved plan: launch", "- [ ] a")
}

func TestAnApprovalThatCannotBeAppliedApprovesNothing(t *testing.T) {
	d := newDesk(t)
	d.write("- [ ] a", "- [ ] b due:2027-02-31")
	seq := head(d.Client, d.plan.ID)
	expect.Contains(t, d.Do("POST "+d.path+"/approve", `{"revision": 1}`).Refused(422, "invalid_value").Detail, "line 2: due")
	expect.Equal(t, "review", d.doc().Review, wire.ReviewDraft)
	expect.Equal(t, "seq", head(d.Client, d.plan.ID), seq)
}

func TestASessionPlanIsItsSessionsUntilItIsApproved(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	c, plan := server.Admin, server.Admin.Plan("release")
	agent, _ := c.NewToken(wire.NewToken{Name: "same name"})
	other, _ := c.NewToken(wire.NewToken{Name: "same name"})
	own, docs := "/plans/"+plan.ID+"/session-plan", "/plans/"+plan.ID+"/docs/"
	agent.Do("POST "+own+"/request-review", nil).Refused(404, "not_found")
	doc := webtest.OK[wire.Doc](agent.Do("PUT "+own, `{"content": "# Secret café\n- [ ] a"}`))
	stale := webtest.OK[wire.Doc](agent.Do("PUT "+own+"?session_id=2", `{"content": "second"}`))
	other.Do("GET "+own, nil).Refused(404, "not_found")
	other.Do("GET "+docs+doc.Name, nil).Refused(404, "not_found")
	other.Do("GET "+docs+doc.Name+"/revisions/1", nil).Refused(404, "not_found")
	other.Do("PUT "+docs+doc.Name, `{"content": "x"}`).Refused(422, "invalid_value")
	other.Do("POST "+docs+doc.Name+"/apply", `{"dry_run": true}`).Refused(404, "not_found")
	other.Do("GET /plans/"+plan.ID+"/docs?session_plans=true", nil).Refused(403, "forbidden")

	webtest.OK[wire.DocInfo](agent.Do("POST "+own+"/request-review", nil))
	for _, event := range c.Events(plan.ID)[1:] {
		if event.Type != wire.SessionPlanUpdated || strings.Contains(strings.ToLower(string(event.Data)), "secret") {
			t.Fatalf("got the event %s %s", event.Type, event.Data)
		}
	}
	verdict := make(chan webtest.Response)
	go func() {
		res, _ := agent.Try("GET "+own+"?wait_s=25", nil)
		verdict <- res
	}()
	webtest.OK[wire.ApprovedDoc](c.Do("POST "+docs+doc.Name+"/approve", `{"revision": 1, "comment": "go"}`))
	judged := webtest.OK[wire.Doc](<-verdict)
	expect.Equal(t, "the verdict", fmt.Sprint(judged.Name, " ", judged.Review, " ", judged.Verdict.Comment), "secret-cafe approved go")

	fresh := webtest.OK[wire.Doc](agent.Do("PUT "+own, `{"content": "fresh"}`))
	err := openDatabase(t, server).Exec(t.Context(), `
		UPDATE docs SET updated_at = now() - CASE WHEN id = $1 THEN interval '29 days' ELSE interval '31 days' END`, fresh.ID)
	expect.Equal(t, "errors", [2]error{err, server.App.Docs.Sweep(t.Context())}, [2]error{})
	c.Do("GET "+docs+stale.Name, nil).Refused(404, "not_found")
	expect.Equal(t, "the session's next plan", webtest.OK[wire.Doc](agent.Do("GET "+own, nil)).Content, "fresh")
	expect.Equal(t, "the approved one", webtest.OK[wire.Doc](other.Do("GET "+docs+"secret-cafe", nil)).Content, doc.Content)
}
