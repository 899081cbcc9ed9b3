package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// submit has the agent complete the next card with a diff that adds some files, each with its lines.
func (s scene) submit(t *testing.T, commit string, files ...[]string) {
	t.Helper()
	var diff strings.Builder
	for _, f := range files {
		fmt.Fprintf(&diff, "diff --git a/%[1]s b/%[1]s\nnew file mode 100644\n--- /dev/null\n+++ b/%[1]s\n@@ -0,0 +1,%d @@\n+%s\n", f[0], len(f)-1, strings.Join(f[1:], "\n+"))
	}
	run := webtest.OK[wire.Claimed](s.agent.Call("kanban_claim", nil)).Run
	webtest.OK[wire.Artifact](s.Admin.Do("POST /runs/"+run.ID+"/artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte(diff.String())}))
	webtest.OK[wire.Run](s.agent.Call("kanban_complete", args(`{"run_id": %q, "commit": %q}`, run.ID, commit)))
}

func TestADiffComesInSmallPagesOfOneCommit(t *testing.T) {
	s := start(t)
	s.Admin.Do("POST /plans/"+s.plan.ID+"/tasks", `{"title": "a", "status": "todo", "needs_review": true}`)
	long := []string{"long.txt"}
	for i := range 1500 {
		long = append(long, fmt.Sprintf("line %d \"日本語\"", i))
	}
	wide := strings.Repeat("é", 6000)
	s.submit(t, "1111111", long, []string{"go.sum", "hash"}, []string{"wide.txt", wide})

	var read string
	for cursor, more := "", true; more; more = cursor != "" {
		res := s.agent.Call("kanban_diff", args(`{"task_id": "#1", "cursor": %q}`, cursor))
		page := webtest.OK[struct{ Commit, Text, Next string }](res)
		if expect.Equal(t, "the commit", page.Commit, "1111111"); len(res.Body) > tenKB {
			t.Errorf("a page has %d bytes", len(res.Body))
		}
		if read == "" { // newer work does not change the pages that follow
			webtest.OK[wire.Task](s.Admin.MCP(t).Call("kanban_review", `{"task_id": "#1", "action": "request_changes", "comment": "Less"}`))
			s.submit(t, "2222222", []string{"go.sum", "other"})
		}
		read, cursor = read+page.Text, page.Next
	}
	expect.Equal(t, "the long file's lines", strings.Count(read, " +line "), 1500)
	expect.Contains(t, read, "go.sum (new; collapsed: a lock file)", ` 1500 +line 1499 "日本語"`, "+"+wide+"\n")
	expect.Equal(t, "the lock file's lines are there", strings.Contains(read, "+hash"), false)
	expect.Contains(t, string(s.agent.Call("kanban_diff", `{"task_id": "#1", "path": "go.sum"}`).Body), "1 +other")
	s.agent.Call("kanban_diff", `{"task_id": "#1", "path": "nothing"}`).Refused(404, "not_found")
}

func TestFindingsAndLineCommentsBecomeThreadsThatAreAnswered(t *testing.T) {
	s := start(t)
	s.Admin.Do("PATCH /plans/"+s.plan.ID, `{"review_agent": "critic"}`)
	s.Admin.Do("POST /plans/"+s.plan.ID+"/tasks", `{"title": "a", "status": "todo", "needs_review": true}`)
	s.submit(t, "1111111", []string{"a.go", "one", "two"})
	client, _ := s.Admin.NewToken(wire.NewToken{Name: "critic"})
	critic, lead := client.MCP(t), s.Admin.MCP(t)
	run := webtest.OK[wire.Claimed](critic.Call("kanban_claim", `{"kind": "review"}`)).Run
	webtest.OK[wire.Run](critic.Call("kanban_complete", args(`{"run_id": %q, "findings": [{"path": "a.go", "line": 1, "body": "A nit"}]}`, run.ID)))
	comments := strings.Repeat(args(`{"path": "a.go", "line": 2, "body": %q},`, strings.Repeat("word ", 400)), 5)
	webtest.OK[wire.Task](lead.Call("kanban_review", `{"task_id": "#1", "action": "request_changes", "comments": [`+strings.TrimSuffix(comments, ",")+`]}`))

	list := func() (all []wire.Thread) {
		for cursor, more := "", true; more; more = cursor != "" {
			page := webtest.OK[wire.List[wire.Thread]](s.agent.Call("kanban_show", args(`{"task_id": "#1", "part": "threads", "cursor": %q}`, cursor)))
			all, cursor = append(all, page.Items...), page.Next
		}
		return all
	}
	threads := list()
	expect.Equal(t, "the threads", fmt.Sprint(len(threads), threads[0].Finding, threads[0].Author), "6 truecritic")
	webtest.OK[wire.ThreadReply](s.agent.Call("kanban_reply", args(`{"thread_id": %q, "body": "Mended"}`, threads[0].ID)))
	resolve := args(`{"thread_id": %q, "resolved": true}`, threads[0].ID)
	s.agent.Call("kanban_reply", resolve).Refused(403, "own_work")
	expect.Equal(t, "its reply", webtest.OK[wire.Thread](lead.Call("kanban_reply", resolve)).Replies[0].Body, "Mended")
	expect.Equal(t, "who resolved it", list()[0].ResolvedBy, "admin")
}
