package mcp_test

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnAgentTakesACardToDone(t *testing.T) {
	s := start(t)
	first := webtest.OK[wire.Task](s.agent.Call("kanban_create", `{"title": "draw", "status": "todo"}`))
	second := webtest.OK[wire.Task](s.agent.Call("kanban_create", `{"title": "paint", "status": "todo", "deps": ["#1"]}`))
	expect.Equal(t, "deps by number", second.Deps, []string{first.ID})
	expect.Contains(t, string(s.agent.Call("kanban_show", `{"task_id": "2"}`).Body), `"code":"waiting_for_deps"`)

	claimed := webtest.OK[wire.Claimed](s.agent.Call("kanban_claim", nil))
	expect.Equal(t, "the claimed task", claimed.Task.ID, first.ID)
	expect.Contains(t, claimed.Context.Text, "# Task #1: draw")
	expect.Contains(t, string(s.agent.Call("kanban_claim", nil).Body), `"run":null`, "Nothing is ready")

	s.Admin.Do("POST /tasks/"+first.ID+"/comments", wire.NewComment{Body: "in blue"})
	beat := webtest.OK[wire.Run](s.agent.Call("kanban_heartbeat", args(`{"run_id": %q, "note": "sketching"}`, claimed.Run.ID)))
	expect.Equal(t, "the note and the comment", beat.Note+"; "+beat.Comments[0].Body, "sketching; in blue")
	s.agent.Call("kanban_complete", `{"summary": "whose?"}`).Refused(http.StatusUnprocessableEntity, "required")
	done := s.agent.Call("kanban_complete", args(`{"run_id": %q, "summary": "drawn", "metadata": {"n": 9007199254740993}}`, claimed.Run.ID))
	expect.Contains(t, string(done.Body), `"outcome":"completed"`, `9007199254740993`)
	s.agent.Call("kanban_heartbeat", args(`{"run_id": %q}`, claimed.Run.ID)).Refused(http.StatusConflict, "run_ended")

	next := webtest.OK[wire.Claimed](s.agent.Call("kanban_claim", `{"task_id": "#2"}`))
	expect.Contains(t, next.Context.Text, "drawn")
	failed := webtest.OK[wire.Run](s.agent.Call("kanban_fail", args(`{"run_id": %q, "error": "no paint", "outcome": "cancelled"}`, next.Run.ID)))
	expect.Equal(t, "the outcome", *failed.Outcome, wire.Cancelled)
	next = webtest.OK[wire.Claimed](s.agent.Call("kanban_claim", nil))
	s.agent.Call("kanban_block", args(`{"run_id": %q, "reason": "which colour?"}`, next.Run.ID))
	expect.Equal(t, "the board", s.Admin.Picture(s.plan.ID), "blocked: paint | done: draw")
	s.agent.Call("kanban_review", `{"task_id": "#2", "action": "unblock", "comment": "red"}`)
	expect.Contains(t, string(s.agent.Call("kanban_show", `{"task_id": "#2"}`).Body), `"state":"ready"`, `"body":"red"`, `"error":"which colour?"`)
}

func TestARunsTokenNeedsNoIdsAndStopsWithItsRun(t *testing.T) {
	s := start(t)
	s.Admin.Plan("another")
	task := s.Admin.Task(s.plan.ID, "draw", "todo")
	claimed := webtest.OK[wire.Claimed](s.Admin.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{}))
	worker := s.Admin.As(claimed.Token).MCP(t)

	expect.Equal(t, "its task", webtest.OK[wire.Task](worker.Call("kanban_show", nil)).ID, task.ID)
	webtest.OK[wire.Comment](worker.Call("kanban_comment", `{"body": "half way"}`))
	webtest.OK[wire.Task](worker.Call("kanban_create", `{"title": "frame"}`))
	worker.Call("kanban_update", `{"status": "done"}`).Refused(http.StatusForbidden, "forbidden")
	for range 2 {
		webtest.OK[wire.Run](worker.Call("kanban_complete", `{"summary": "drawn", "idempotency_key": "once"}`))
	}
	expect.Equal(t, "the board", s.Admin.Picture(s.plan.ID), "todo: frame | done: draw")
	for _, tool := range []string{"kanban_show", "kanban_board", "kanban_heartbeat", "kanban_complete"} {
		worker.Call(tool, nil).Refused(http.StatusConflict, "run_ended")
	}
	if _, err := worker.ListResources(t.Context(), nil); err == nil {
		t.Fatal("an ended run's token listed the boards")
	}
}

func TestTheRoleDecidesWhichToolsAreListed(t *testing.T) {
	s := start(t)
	s.Admin.Task(s.plan.ID, "draw", "todo")
	viewer, _ := s.Admin.NewToken(wire.NewToken{Name: "screen", Role: wire.RoleViewer})
	confined, _ := s.Admin.NewToken(wire.NewToken{Name: "local", PlanID: s.plan.ID})
	run := s.Admin.As(webtest.OK[wire.Claimed](s.Admin.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{})).Token)
	ladder := []string{"kanban_board", "kanban_complete", "kanban_claim", "kanban_create_plan"}
	for rung, session := range []*webtest.MCP{viewer.MCP(t), run.MCP(t), confined.MCP(t), s.agent} {
		offered := session.Tools()
		expect.Equal(t, "tools offered", slices.DeleteFunc(slices.Clone(ladder), func(name string) bool { return !slices.Contains(offered, name) }), ladder[:rung+1])
	}
	list, _ := viewer.MCP(t).ListTools(t.Context(), nil)
	for _, tool := range list.Tools {
		expect.Equal(t, tool.Name+" only reads", tool.Annotations.ReadOnlyHint, true)
	}
}

func TestAnUpdateChangesOnlyWhatIsGiven(t *testing.T) {
	s := start(t)
	s.agent.Call("kanban_create", `{"title": "draw", "description": "a cat", "labels": ["art"], "due": "2027-01-31", "assignee": "scribe"}`)
	task := webtest.OK[wire.Task](s.agent.Call("kanban_update", `{"task_id": "#1", "status": "In Progress", "due": "", "assignee": null}`))
	expect.Equal(t, "the task", []any{task.Title, task.Description, task.Labels, task.Due == nil, task.Assignee, task.Status},
		[]any{"draw", "a cat", []string{"art"}, true, "", "in_progress"})
	s.agent.Call("kanban_update", `{"task_id": "#1", "title": "late", "version": 1}`).Refused(http.StatusPreconditionFailed, "stale_version")
	s.agent.Call("kanban_update", `{"task_id": "#1", "title": "both", "archived": true}`).Refused(http.StatusUnprocessableEntity, "invalid_value")
	s.agent.Call("kanban_update", `{"task_id": "#1", "archived": true}`)
	expect.Equal(t, "after archiving", s.Admin.Picture(s.plan.ID), "")
	s.agent.Call("kanban_update", `{"task_id": "#1", "archived": false}`)
	expect.Equal(t, "after restoring", s.Admin.Picture(s.plan.ID), "in_progress: draw")

	other := webtest.OK[wire.Plan](s.agent.Call("kanban_create_plan", `{"name": "next", "columns": ["todo", "done"]}`))
	expect.Contains(t, s.agent.Call("kanban_board", nil).Refused(http.StatusUnprocessableEntity, "required").Detail, s.plan.ID, other.ID)
	s.agent.Call("kanban_show", args(`{"plan_id": %q, "task_id": %q}`, other.ID, task.ID)).Refused(http.StatusNotFound, "not_found")
}

func TestWaitingEndsWithAChangeOrWithTheToken(t *testing.T) {
	s := start(t)
	waitFrom := func(seq int64) chan string {
		answer := make(chan string, 1)
		go func() {
			result, err := s.agent.CallTool(context.Background(), &sdk.CallToolParams{Name: "kanban_wait", Arguments: json.RawMessage(args(`{"since": %d, "wait_s": 300}`, seq))})
			if err != nil {
				answer <- err.Error()
				return
			}
			answer <- result.Content[0].(*sdk.TextContent).Text
		}()
		return answer
	}
	expect.Contains(t, string(s.agent.Call("kanban_wait", `{"wait_s": 0}`).Body), `{"seq":1,"items":[]}`)
	answer := waitFrom(1)
	s.Admin.Task(s.plan.ID, "draw", "")
	expect.Contains(t, <-answer, `{"seq":2,`, `"type":"task.created"`)

	answer = waitFrom(2)
	s.Admin.Do("DELETE /tokens/"+s.token.ID, nil)
	if text := <-answer; json.Valid([]byte(text)) { // else it was refused before it began to wait
		expect.Contains(t, text, `"code":"unauthenticated"`)
	}
	status, _ := s.post(t, s.token.Token, toolCall("kanban_plans", "{}"))
	expect.Equal(t, "with a revoked token", status, http.StatusUnauthorized)
}

func TestTheBoardIsAResourceAndTheLoopAPrompt(t *testing.T) {
	s := start(t)
	s.Admin.Task(s.plan.ID, "draw", "todo")
	hidden := s.Admin.Plan("hidden")
	confined, _ := s.Admin.NewToken(wire.NewToken{Name: "local", PlanID: s.plan.ID})
	session := confined.MCP(t)

	list, err := session.ListResources(t.Context(), nil)
	if err != nil || len(list.Resources) != 1 {
		t.Fatalf("resources: %+v, %v", list, err)
	}
	read, err := session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: list.Resources[0].URI})
	if err != nil {
		t.Fatal(err)
	}
	expect.Contains(t, read.Contents[0].Text, `"title":"draw"`)
	if _, err := session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "planboard://plans/" + hidden.ID + "/board"}); err == nil {
		t.Fatal("it read another plan's board")
	}
	prompt, err := session.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "work", Arguments: map[string]string{"plan_id": s.plan.ID}})
	if err != nil {
		t.Fatal(err)
	}
	expect.Contains(t, prompt.Messages[0].Content.(*sdk.TextContent).Text, "kanban_claim", "kanban_heartbeat", s.plan.ID)
}

func TestAReviewerReadsTheWorksRunAndNamesItsCommit(t *testing.T) {
	s := start(t)
	s.Admin.Do("PATCH /plans/"+s.plan.ID, `{"agents_approve": true, "defaults": {"needs_review": true}}`)
	task := s.Admin.Task(s.plan.ID, "draw", "todo")
	for _, handoff := range []string{`{"commit": "2222222", "summary": "has the commit"}`, `{"summary": "has none"}`} {
		s.Admin.Do("POST /tasks/"+task.ID+"/move", wire.Move{Status: "todo"})
		claimed := webtest.OK[wire.Claimed](s.Admin.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{}))
		s.Admin.Do("POST /runs/"+claimed.Run.ID+"/complete", handoff)
	}
	expect.Contains(t, string(s.agent.Call("kanban_show", `{"task_id": "#1"}`).Body), `"work_run":`, "has the commit")
	s.agent.Call("kanban_review", `{"task_id": "#1", "action": "approve", "commit": "1111111"}`).Refused(409, "work_changed")
	s.agent.Call("kanban_update", `{"task_id": "#1", "status": "done", "commit": "1111111"}`).Refused(409, "work_changed")
	s.agent.Call("kanban_review", `{"task_id": "#1", "action": "take_branch"}`).Refused(409, "branch_not_moved")
	approved := webtest.OK[wire.Task](s.agent.Call("kanban_review", `{"task_id": "#1", "action": "approve", "commit": "2222222"}`))
	expect.Equal(t, "the state", approved.State, wire.StateDone)
}
