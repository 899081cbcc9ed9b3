package mcp_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// plainSchema is all that the strictest clients take. Decoding into it fails for a schema of true or false, for a
// list of types, and for any other keyword.
type plainSchema struct {
	Type        string
	Description string
	Enum        []string
	Required    []string
	Items       *plainSchema
	Properties  map[string]plainSchema
}

func listedSchemas(t *testing.T) map[string]plainSchema {
	t.Helper()
	list, err := start(t).agent.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	schemas := map[string]plainSchema{}
	for _, tool := range list.Tools {
		encoded, _ := json.Marshal(tool.InputSchema) // it came from JSON
		decoder := json.NewDecoder(strings.NewReader(string(encoded)))
		decoder.DisallowUnknownFields()
		var schema plainSchema
		if err := decoder.Decode(&schema); err != nil {
			t.Fatalf("%s: %v in %s", tool.Name, err, encoded)
		}
		schemas[tool.Name] = schema
	}
	return schemas
}

func TestEveryFieldOfATaskIsAnArgumentOfCreateAndUpdate(t *testing.T) {
	schemas := listedSchemas(t)
	for field := range reflect.TypeFor[wire.TaskFields]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		for _, tool := range []string{"kanban_create", "kanban_update"} {
			if schemas[tool].Properties[name].Type == "" && !slices.Contains(unlistedFields, name) {
				t.Errorf("%s does not list %s", tool, name)
			}
		}
	}
}

// unlistedFields are taken, but the list of tools has no room for them.
var unlistedFields = []string{"milestone_id", "reviewer"}

func TestAMilestoneIsTakenThoughItIsNotListed(t *testing.T) {
	s := start(t)
	loose := webtest.OK[wire.Task](s.agent.Call("kanban_create", `{"title": "loose"}`))
	beta := webtest.OK[wire.Milestone](s.Admin.Do("POST /plans/"+loose.PlanID+"/milestones", wire.NewMilestone{Name: "Beta"}))
	expect.Equal(t, "its milestone", webtest.OK[wire.Task](s.agent.Call("kanban_create", `{"title": "planned", "milestone_id": "Beta"}`)).MilestoneID, &beta.ID)
	found := webtest.OK[wire.List[wire.Task]](s.agent.Call("kanban_list", `{"milestone": "Beta"}`)).Items
	expect.Equal(t, "the cards in it", []any{len(found), found[0].Title}, []any{1, "planned"})
}

func TestASchemaHasTheTypesAndTagsOfItsWireType(t *testing.T) {
	schemas := listedSchemas(t)
	create, send := schemas["kanban_create"].Properties, schemas["kanban_send"].Properties
	text := plainSchema{Type: "string"}
	expect.Equal(t, "an optional list", create["labels"], plainSchema{Type: "array", Items: &text})
	expect.Equal(t, "a doc tag", create["max_retries"], plainSchema{Type: "integer", Description: "3 by default."})
	expect.Equal(t, "raw JSON", create["metadata"].Type, "object")
	expect.Equal(t, "a pointer", send["accept"], plainSchema{Type: "boolean"})
	expect.Contains(t, strings.Join(send["type"].Enum, " "), "task_offer", "plan_proposal")
	expect.Equal(t, "a list of objects", *send["assignments"].Items, plainSchema{
		Type: "object", Required: []string{"task_id", "agent"}, Properties: map[string]plainSchema{"task_id": text, "agent": text},
	})
}
