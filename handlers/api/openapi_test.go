package api_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestTheDocsPageShowsEveryRouteAndLoadsNothingFromElsewhere(t *testing.T) {
	c, _ := start(t)
	page := string(c.As("").Do("GET /docs", nil).Body)
	for _, route := range routes(c) {
		method, path, _ := strings.Cut(route, " ")
		expect.Contains(t, page, "<strong>"+method+"</strong> "+path+"</code>")
	}
	expect.Equal(t, "outside links", regexp.MustCompile(`(src|href)="(https?:)?//[^"]*`).FindAllString(page, -1), nil)
	for _, link := range regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(page, -1) {
		expect.Contains(t, page, `id="`+link[1]+`"`)
	}
}

func TestAnswersMatchTheirSchemas(t *testing.T) {
	c, _ := start(t)
	plan := c.Plan("x", "todo", "blocked")
	task := c.Task(plan.ID, "a", "todo", c.Task(plan.ID, "b", "blocked").ID)
	webtest.OK[wire.Comment](c.Do("POST /tasks/"+task.ID+"/comments", `{"body": "x"}`))

	c.Task(plan.ID, "c", "todo")
	running := webtest.OK[wire.Claimed](c.Do("POST /plans/"+plan.ID+"/claim", nil)).Task

	type document struct {
		Components struct {
			Schemas map[string]*huma.Schema `json:"schemas"`
		} `json:"components"`
	}
	registry := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	for name, schema := range webtest.OK[document](c.Do("GET /openapi.json", nil)).Components.Schemas {
		schema.PrecomputeMessages()
		registry.Map()[name] = schema
	}
	for path, name := range map[string]string{
		"/boards": "ListBoard", "/plans/" + plan.ID + "/events": "ListEvent", "/tasks/" + task.ID + "/comments": "ListComment",
		"/tasks/" + running.ID + "/runs": "ListRun", "/agents": "ListAgentInfo", "/tokens": "ListToken", "/me": "Me", "/nowhere": "Problem",
	} {
		var answer any
		expect.Equal(t, "error", json.Unmarshal(c.Do("GET "+path, nil).Body, &answer), nil)
		var result huma.ValidateResult
		huma.Validate(registry, registry.Map()[name], huma.NewPathBuffer(nil, 0), huma.ModeReadFromServer, answer, &result)
		expect.Equal(t, path, result.Errors, nil)
	}
}

// routes returns every route that the OpenAPI document describes, such as "GET /plans/{id}".
func routes(c *webtest.Client) (all []string) {
	type document struct {
		Paths map[string]map[string]json.RawMessage `json:"paths"`
	}
	for path, methods := range webtest.OK[document](c.As("").Do("GET /openapi.json", nil)).Paths {
		for method := range methods {
			all = append(all, strings.ToUpper(method)+" "+path)
		}
	}
	return all
}
