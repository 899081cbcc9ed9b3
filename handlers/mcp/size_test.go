package mcp_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

const tenKB = 10_000

func TestTheToolListIsSmallAndItsSchemasPlain(t *testing.T) {
	s := start(t)
	_, body := s.post(t, webtest.AdminToken, `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)
	// Decoding into these types fails for a schema of `true`, and for a list of types.
	var list struct {
		Result struct {
			Tools []struct {
				Name, Description string
				InputSchema       struct {
					Properties map[string]struct{ Type string }
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(body), &list); err != nil {
		t.Fatal(err)
	}
	if n := len(list.Result.Tools); n < 11 || n > 32 || len(body) > 24_000 {
		t.Fatalf("there are %d tools in %d bytes", n, len(body))
	}
	for _, tool := range list.Result.Tools {
		// A tool names the fields that it takes when it refuses one.
		taken := s.agent.Call(tool.Name, `{"nonsense": 1}`).Refused(422, "unknown_field").Detail
		_, taken, _ = strings.Cut(taken, "use: ")
		for name, property := range tool.InputSchema.Properties {
			if property.Type == "" || !slices.Contains(strings.Split(taken, ", "), name) {
				t.Errorf("%s describes %s as %q, and takes %s", tool.Name, name, property.Type, taken)
			}
		}
	}
}

func TestALargeBoardComesInSmallPages(t *testing.T) {
	s := start(t)
	var batch wire.Batch
	for i := range 1000 {
		batch.Tasks = append(batch.Tasks, wire.BatchTask{TaskFields: wire.TaskFields{
			Title: wire.Set(fmt.Sprint("Card number ", i)), Status: wire.Set(s.plan.Columns[i%6].Name), Labels: wire.Set([]string{fmt.Sprint("l", i%500)}),
		}})
	}
	webtest.OK[wire.List[wire.Task]](s.Admin.Do("POST /plans/"+s.plan.ID+"/tasks/batch", batch))
	for _, tool := range []string{"kanban_board", "kanban_list"} {
		if _, body := s.post(t, s.token.Token, toolCall(tool, `{"limit": 1000}`)); len(body) > tenKB {
			t.Errorf("%s answers in %d bytes", tool, len(body))
		}
	}
	for i, column := range webtest.OK[wire.Board](s.agent.Call("kanban_board", nil)).Columns {
		seen := column.Tasks
		for cursor := column.Next; cursor != ""; {
			page := webtest.OK[wire.List[wire.Task]](s.agent.Call("kanban_list", args(`{"cursor": %q}`, cursor)))
			seen, cursor = append(seen, page.Items...), page.Next
		}
		expect.Equal(t, "tasks in "+column.Name, len(seen), column.Count)
		for n, task := range seen {
			expect.Equal(t, "a task in its turn", task.Number, 6*n+i+1)
		}
	}
	few := webtest.OK[wire.List[wire.Task]](s.agent.Call("kanban_list", `{"label": "l7"}`))
	expect.Equal(t, "a short list, whole", few.Items, []wire.Task{s.Admin.Get(few.Items[0].ID), s.Admin.Get(few.Items[1].ID)})
	filtered := webtest.OK[wire.Board](s.agent.Call("kanban_board", `{"label": "l7", "status": "todo"}`))
	expect.Equal(t, "a filtered board", filtered.Columns[0].Tasks, few.Items[:1])
}

func TestALongTaskIsCutAndCanBeReadInParts(t *testing.T) {
	s := start(t)
	long := strings.Repeat("日本語 \"quoted\"\n", 5000)
	fields := wire.TaskFields{Title: wire.Set("epic"), Status: wire.Set("todo"), Description: wire.Set(long)}
	made := s.agent.Call("kanban_create", fields)
	for range 12 {
		s.agent.Call("kanban_comment", args(`{"task_id": "#1", "body": %q}`, strings.Repeat("word ", 3000)))
	}
	claim := s.agent.Call("kanban_claim", nil)
	for _, res := range []webtest.Response{made, claim, s.agent.Call("kanban_show", `{"task_id": "#1"}`), s.agent.Call("kanban_wait", `{"since": 1}`)} {
		if expect.Contains(t, string(res.Body), `"cut":["`, `"title":"epic"`); len(res.Body) > tenKB {
			t.Errorf("a result has %d bytes", len(res.Body))
		}
	}
	claimed := webtest.OK[wire.Claimed](claim)
	expect.Contains(t, claimed.Context.Text+claimed.Token, "# Task #1: epic", "pbr_")

	var read string
	for cursor, more := "", true; more; more = cursor != "" {
		page := webtest.OK[struct{ Text, Next string }](s.agent.Call("kanban_show", args(`{"task_id": "#1", "part": "description", "cursor": %q}`, cursor)))
		read, cursor = read+page.Text, page.Next
	}
	expect.Equal(t, "the description was read whole", read == long, true)
}
