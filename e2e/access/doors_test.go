package access

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/handlers/a2e"
	"github.com/planboard-dev/planboard/web/webtest"
)

// bodies are for what checks its input before its caller, and for what the usual values would upset.
var bodies = map[string]string{
	"POST /api/v1/tasks/{id}/request-changes":             `{"comment": "x"}`,
	"POST /api/v1/plans/{id}/docs/{name}/request-changes": `{"comment": "x"}`,
	"POST /plans/{id}/planner/team":                       "name=",
	"POST /profile":                                       "unchanged=",
	"POST /tasks/{id}/review":                             "verdict=approve&commit=none",
	"POST /tasks/{id}/review/places":                      "places=[]",
	"MCP kanban_merge":                                    `"docs": ["notes", "other"]`,
	"MCP kanban_planner":                                  `"action": "allocate", "apply": true`,
}

// values fill every form, and the arguments that a tool or a message needs.
var values = map[string]string{
	"name": "notes", "title": "x", "body": "x", "content": "x", "reason": "x", "comment": "x", "status": "todo", "goal": "x",
	"action": "approve", "type": "status_update", "revision": "1", "ref": "#1",
}

// attempt is one way to call the server. It returns what came back, with a status as the API would give it.
type attempt func(caller) (status int, answer string)

// attempts returns everything that the server has, by name.
func (w *world) attempts(t *testing.T) map[string]attempt {
	all := map[string]attempt{}
	for _, route := range w.Routes() {
		if !strings.HasSuffix(route, " /mcp") || route == "POST /mcp" { // the door itself refuses the other methods
			all[route] = func(c caller) (int, string) { return w.request(t, c, route) }
		}
	}
	for tool, err := range w.Admin.MCP(t).ClientSession.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		arguments := w.arguments(tool.Name, tool.InputSchema)
		all["MCP "+tool.Name] = func(c caller) (int, string) { return w.callTool(t, c, tool.Name, arguments) }
	}
	for _, kind := range a2e.MessageTypes() {
		all["A2E "+kind] = func(c caller) (int, string) { return w.send(t, c, kind) }
	}
	return all
}

var noRedirects = &http.Client{Timeout: webtest.Patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (w *world) fill(t *testing.T, c caller, pattern string) string {
	parts := strings.Split(pattern, "/")
	for i, part := range parts {
		switch {
		case !strings.HasPrefix(part, "{"):
		case pattern == "/agents/{name}": // a page, of an agent that is there
			parts[i] = "claimer"
		case parts[i-1] == "agents":
			parts[i] = url.PathEscape(c.name)
		case parts[i-1] == "prices":
			parts[i] = "some-model"
		case parts[i-1] == "s", parts[i-1] == "in":
			parts[i] = "pbs_" + c.Token + c.Session
		case w.ids[parts[i-1]] == "":
			t.Fatalf("%s: add something to the world for %s", pattern, part)
		default:
			parts[i] = w.ids[parts[i-1]]
		}
	}
	return strings.Join(parts, "/")
}

func (w *world) request(t *testing.T, c caller, route string) (int, string) {
	method, pattern, _ := strings.Cut(route, " ")
	body, form := bodies[route], url.Values{}
	if method == http.MethodPost && !strings.HasPrefix(pattern, "/api/") && body == "" {
		for name, value := range values {
			form.Set(name, value)
		}
		body = form.Encode()
	}
	if strings.HasSuffix(pattern, "/matches") {
		pattern += "?ref=Z"
	}
	req, _ := http.NewRequest(method, w.URL+w.fill(t, c, pattern), strings.NewReader(body))
	req.Header = c.Header("Content-Type", "application/x-www-form-urlencoded")
	res, err := noRedirects.Do(req)
	if err != nil {
		t.Fatalf("%s: %v", route, err)
	}
	defer res.Body.Close()
	answer, _ := io.ReadAll(res.Body)
	if framed := !strings.Contains(res.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'"); framed != strings.HasPrefix(pattern, "/s/") {
		t.Errorf("%s may be framed: %v", route, framed)
	}
	if strings.HasPrefix(res.Header.Get("Location"), "/signin") && route != "POST /signout" || route == "POST /signout" && c.onServer == none {
		return http.StatusUnauthorized, string(answer)
	}
	return res.StatusCode, string(answer)
}

func (w *world) arguments(tool string, inputSchema any) json.RawMessage {
	var schema struct {
		Properties map[string]struct{}
		Required   []string
	}
	encoded, _ := json.Marshal(inputSchema)
	_ = json.Unmarshal(encoded, &schema)
	if given := bodies["MCP "+tool]; given != "" {
		return json.RawMessage(`{"plan_id": "` + w.plan.ID + `", ` + given + `}`)
	}
	arguments := map[string]any{}
	for name := range schema.Properties {
		if id := w.ids[name]; strings.HasSuffix(name, "_id") && id != "" {
			arguments[name] = id
		} else if name == "wait_s" {
			arguments[name] = 0
		} else if slices.Contains(schema.Required, name) || tool == "kanban_reply" && name == "body" {
			arguments[name] = values[name]
		}
	}
	encoded, _ = json.Marshal(arguments)
	return encoded
}

// callTool speaks MCP plainly, since a client that is refused would not get as far as a tool.
func (w *world) callTool(t *testing.T, c caller, tool string, arguments json.RawMessage) (int, string) {
	res := c.In(t).As(w.tokenOf(c)).Under(w.URL).Do("POST /mcp",
		`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "`+tool+`", "arguments": `+string(arguments)+`}}`,
		"Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	var reply struct {
		Result *struct {
			IsError           bool
			StructuredContent json.RawMessage
		}
	}
	if _ = json.Unmarshal(res.Body, &reply); res.Status == http.StatusOK && reply.Result == nil {
		t.Fatalf("%s: %s", tool, res.Body)
	}
	if res.Status == http.StatusOK && reply.Result.IsError {
		var problem struct{ Status int }
		_ = json.Unmarshal(reply.Result.StructuredContent, &problem)
		res.Status = problem.Status
	}
	return res.Status, string(res.Body)
}

var emptyHanded = regexp.MustCompile(`"success":false|"(boards|tasks)":\[\]`)

func (w *world) send(t *testing.T, c caller, kind string) (int, string) {
	session := webtest.OpenA2E(t, w.URL)
	session.Listen()
	session.ShakeHands(w.tokenOf(c))
	res := session.Call(kind, `"plan_id": %q, "task_id": %q, "name": "x", "title": "x"`, w.plan.ID, w.ids["tasks"])
	// The protocol has no error for a plan or a task that is not there.
	if res.Status == http.StatusOK && emptyHanded.Match(res.Body) {
		res.Status = http.StatusNotFound
	}
	return res.Status, string(res.Body)
}

// tokenOf returns a caller's token. For the doors that take no cookie, a person has one that acts as them.
func (w *world) tokenOf(c caller) string { return c.Token + w.personTokens[c.Session] }
