package mcp_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestARunsToolListIsShorterButHasEveryArgument(t *testing.T) {
	s := start(t)
	s.Admin.Task(s.plan.ID, "a", "todo")
	list := func(token string) (arguments map[string]int, size int) {
		_, body := s.post(t, token, `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)
		var answer struct {
			Result struct {
				Tools []struct {
					Name, Description string
					InputSchema       plainSchema
				}
			}
		}
		expect.Same(t, json.Unmarshal([]byte(body), &answer), nil)
		arguments = map[string]int{}
		for _, tool := range answer.Result.Tools {
			expect.Equal(t, tool.Name+" is described", tool.Description != "", true)
			arguments[tool.Name] = len(tool.InputSchema.Properties)
		}
		return arguments, len(body)
	}
	inRun, size := list(webtest.OK[wire.Claimed](s.agent.Call("kanban_claim", nil)).Token)
	if t.Logf("%d tools in %d bytes", len(inRun), size); len(inRun) != 24 || size >= 14_000 {
		t.Error("want 24 tools in under 14 kB")
	}
	whole, _ := list(webtest.AdminToken)
	for name, arguments := range inRun {
		expect.Equal(t, "the arguments of "+name, arguments, whole[name])
	}
}

func TestATaskMayBeNamedByABareNumber(t *testing.T) {
	s := start(t)
	first, second := s.Admin.Task(s.plan.ID, "a", "todo"), s.Admin.Task(s.plan.ID, "b", "todo")
	expect.Equal(t, "task_id", webtest.OK[wire.Task](s.agent.Call("kanban_show", `{"task_id": 1}`)).ID, first.ID)
	made := webtest.OK[wire.Task](s.agent.Call("kanban_create", `{"title": "c", "deps": [1], "parent_id": 2}`))
	expect.Equal(t, "deps and parent_id", append(made.Deps, *made.ParentID), []string{first.ID, second.ID})
	s.agent.Call("kanban_show", `{"task_id": 1.5}`).Refused(http.StatusUnprocessableEntity, "invalid_type")
}
