package mcp_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestABadMessageGetsTheProtocolsOwnErrorWithTheFix(t *testing.T) {
	s := start(t)
	ping := `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`
	for name, c := range map[string]struct {
		message string
		status  int
		says    []string
	}{
		"empty":            {"", 400, []string{`"id":null`, `-32700`}},
		"cut off":          {`{"jsonrpc": "2.0", "id": "a", "method": "pi`, 400, []string{`"id":"a"`, `-32700`, "one whole"}},
		"not a request":    {`{"hello": 1}`, 400, []string{`-32600`, "a request looks like"}},
		"oversized":        {toolCall("kanban_create", `{"title": "`+strings.Repeat("x", 4<<20)+`"}`), 413, []string{`"id":1`, `-32600`, "over 4 MB"}},
		"a long batch":     {"[" + strings.Repeat(ping+",", 20) + ping + "]", 400, []string{`-32600`, "up to 20"}},
		"unknown method":   {`{"jsonrpc": "2.0", "id": 7, "method": "tasks/burn"}`, 200, []string{`"id":7`, `-32601`}},
		"no params":        {`{"jsonrpc": "2.0", "id": 7, "method": "tools/call"}`, 200, []string{`"id":7`, `-32600`}},
		"unknown tool":     {toolCall("kanban_burn", "{}"), 200, []string{`-32602`, "kanban_board, "}},
		"missing argument": {toolCall("kanban_create", "null"), 200, []string{`"isError":true`, "title: is required"}},
		"misspelt":         {toolCall("kanban_create", `{"titel": "x"}`), 200, []string{`"isError":true`, "titel: is not a field", "title, "}},
		"wrong type":       {toolCall("kanban_create", `{"title": "x", "labels": "a"}`), 200, []string{`"isError":true`, "labels: must be a list"}},
		"no object":        {toolCall("kanban_create", `[1]`), 200, []string{`"isError":true`, "JSON object"}},
		"a NUL":            {toolCall("kanban_list", `{"q": "\u0000"}`), 200, []string{`"isError":true`, "NUL"}},
		"unknown column":   {toolCall("kanban_create", `{"title": "x", "status": "soon"}`), 200, []string{`"isError":true`, "backlog, todo"}},
		"a negative limit": {toolCall("kanban_board", `{"limit": -1}`), 200, []string{`"isError":true`, "limit: must be"}},
	} {
		t.Run(name, func(t *testing.T) {
			status, body := s.post(t, s.token.Token, c.message)
			expect.Equal(t, "the status of "+body, status, c.status)
			expect.Contains(t, body, append(c.says, `"jsonrpc":"2.0"`)...)
		})
	}
	expect.Equal(t, "events after all that", len(s.Admin.Events(s.plan.ID)), 1)
}

func TestItNeedsATokenAndAnswersBehindAProxy(t *testing.T) {
	s := start(t)
	call := toolCall("kanban_plans", "{}")
	status, body := s.post(t, "", call)
	expect.Equal(t, "with no token", status, http.StatusUnauthorized)
	expect.Contains(t, body, "planboard connect")
	status, _ = s.post(t, s.token.Token, call, "Origin", "http://elsewhere.example", "Host", "elsewhere.example")
	expect.Equal(t, "from another origin", status, http.StatusForbidden)
	_, body = s.post(t, s.token.Token, call, "Host", "board.example")
	expect.Contains(t, body, `"name":"release"`)
}

func TestBothFormsOfAResultKeepALargeInteger(t *testing.T) {
	s := start(t)
	_, body := s.post(t, s.token.Token, toolCall("kanban_create", `{"title": "x", "metadata": {"n": 9007199254740993}}`))
	expect.Contains(t, body, `{"n":9007199254740993}`, `{\"n\":9007199254740993}`)
}
