package mcp_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnAgentWritesADocumentAndGetsItsVerdict(t *testing.T) {
	s := start(t)
	info := func(tool, arguments string) wire.DocInfo {
		return webtest.OK[wire.DocInfo](s.agent.Call(tool, arguments))
	}
	info("write_plan", `{"name": "launch", "content": "- [ ] a", "title": "Launch", "author": "architect", "last_known_revision": 0}`)
	stale := s.agent.Call("write_plan", `{"name": "launch", "content": "x", "last_known_revision": 0}`).Refused(409, "version_conflict")
	expect.Contains(t, stale.Detail, "version conflict", "current revision is 1")
	info("set_plan_status", `{"name": "launch", "status": "Ready for review", "last_known_revision": 1}`)
	doc := webtest.OK[wire.Doc](s.agent.Call("read_plan", `{"name": "launch"}`))
	expect.Equal(t, "kept", []string{doc.Content, doc.Title, doc.Author, string(doc.Review)}, []string{"- [ ] a", "Launch", "architect", "requested"})
	s.agent.Call("apply_plan", `{"name": "launch"}`).Refused(403, "not_approved")

	path := "POST /plans/" + s.plan.ID + "/docs/launch"
	go s.Admin.Try(path+"/request-changes", `{"comment": "add b"}`) //nolint:errcheck // the wait below shows whether it worked
	expect.Equal(t, "the comment", info("get_plan_status", `{"name": "launch", "wait_s": 25}`).Verdict.Comment, "add b")
	info("write_plan", `{"name": "launch", "content": "- [ ] a\n- [ ] b"}`)
	webtest.OK[wire.ApprovedDoc](s.Admin.Do(path+"/approve", `{"revision": 3, "apply": false}`))
	expect.Equal(t, "created", len(webtest.OK[wire.Applied](s.agent.Call("apply_plan", `{"name": "launch"}`)).Created), 2)

	if list := string(s.agent.Call("list_plans", nil).Body); !strings.Contains(list, "launch") || strings.Contains(list, "content") {
		t.Errorf("the list is %s", list)
	}
	info("delete_plan", `{"name": "launch"}`)
	s.agent.Call("read_plan", `{"name": "launch"}`).Refused(404, "not_found")
}

func TestALongDocumentIsReadInPartsOfOneRevision(t *testing.T) {
	s := start(t)
	long := strings.Repeat("日本語 \"quoted\"\n", 2000)
	s.agent.Call("write_plan", args(`{"name": "long", "content": %q}`, long))
	var read string
	for cursor, more := "", true; more; more = cursor != "" {
		res := s.agent.Call("read_plan", args(`{"name": "long", "cursor": %q}`, cursor))
		page := webtest.OK[struct{ Content, Next string }](res)
		if read, cursor = read+page.Content, page.Next; len(res.Body) > tenKB/2 {
			t.Fatalf("a page has %d bytes", len(res.Body))
		}
		s.agent.Call("write_plan", `{"name": "long", "content": "replaced meanwhile"}`)
	}
	expect.Equal(t, "it was read whole", read == long, true)
}

func TestExitingPlanModeNeedsThatSessionsPlan(t *testing.T) {
	s := start(t)
	s.agent.Call("write_session_plan", `{"content": "mine", "session_id": "a"}`)
	s.agent.Call("exit_plan_mode", `{"session_id": "b"}`).Refused(404, "not_found")
	s.agent.Call("read_session_plan", nil).Refused(404, "not_found")
	_, body := s.post(t, s.token.Token, toolCall("exit_plan_mode", `{"session_id": "a"}`))
	expect.Contains(t, body, `"text":"Plan ready for review."`, `{"message":"Plan ready for review."}`)
	doc := webtest.OK[wire.Doc](s.agent.Call("read_session_plan", `{"session_id": "a"}`))
	expect.Equal(t, "the plan", doc.Content+" "+string(doc.Review), "mine requested")
}
