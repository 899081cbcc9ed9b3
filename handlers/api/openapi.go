package api

import (
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/wire"
)

func config(root string) huma.Config {
	cfg := huma.DefaultConfig("planboard", "1")
	// The description and its page are served by this package. Huma's own would load from a CDN, and
	// add a $schema field to every answer.
	cfg.OpenAPIPath, cfg.DocsPath, cfg.SchemasPath, cfg.CreateHooks = "", "", "", nil
	format := huma.Format{Marshal: writeJSON, Unmarshal: json.Unmarshal}
	cfg.Formats = map[string]huma.Format{jsonType: format, "json": format}
	cfg.RejectUnknownQueryParameters = true
	cfg.Info.Description = "One live kanban board that people and AI agents share."
	cfg.Info.License = &huma.License{Name: "MIT", Identifier: "MIT"}
	cfg.Servers = []*huma.Server{{URL: root}}
	cfg.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	cfg.Security = []map[string][]string{{"token": {}}}

	// The wire package knows nothing of huma, so types with a JSON form of their own are described here.
	r := cfg.Components.Schemas
	describeOptional[string](r)
	describeOptional[int](r)
	describeOptional[bool](r)
	describeOptional[float64](r)
	describeOptional[[]string](r)
	describeOptional[json.RawMessage](r)
	describeOptional[wire.Kind](r)
	describeOptional[wire.Role](r)
	describeOptional[[]wire.ColumnSpec](r)
	describeOptional[wire.AgentsTake](r)
	describeAs[wire.Optional[wire.Defaults], wire.Defaults](r)
	describeAs[wire.Optional[wire.Calendar], wire.Calendar](r)
	describeAs[wire.Optional[wire.TaskFields], wire.TaskFields](r)
	describeAs[wire.InboxSort, choice[wire.InboxSort]](r)
	describeAs[wire.AgentsTake, choice[wire.AgentsTake]](r)
	describeAs[wire.RunKind, choice[wire.RunKind]](r)
	describeAs[wire.AgentReviewStatus, choice[wire.AgentReviewStatus]](r)
	describeAs[wire.Kind, choice[wire.Kind]](r)
	describeAs[wire.State, choice[wire.State]](r)
	describeAs[wire.Outcome, choice[wire.Outcome]](r)
	describeAs[wire.ForgeKind, choice[wire.ForgeKind]](r)
	describeAs[wire.MergeMethod, choice[wire.MergeMethod]](r)
	describeAs[wire.PullState, choice[wire.PullState]](r)
	describeAs[wire.ChecksState, choice[wire.ChecksState]](r)
	describeAs[wire.Strategy, choice[wire.Strategy]](r)
	describeAs[wire.Role, choice[wire.Role]](r)
	describeAs[wire.ActorKind, choice[wire.ActorKind]](r)
	describeAs[wire.ShareField, choice[wire.ShareField]](r)
	describeAs[wire.WebhookFormat, choice[wire.WebhookFormat]](r)
	describeAs[wire.Archived, choice[wire.Archived]](r)
	describeAs[wire.ColumnSpec, nameOrColumn](r)
	describeAs[wire.Fields, anyObject](r)
	describeAs[json.RawMessage, anyObject](r)
	describeAs[wire.List[json.RawMessage], wire.List[wire.Event]](r)
	describeAs[encodedTasks, wire.List[wire.Task]](r)
	return cfg
}

func describeAs[T, As any](r huma.Registry) {
	r.RegisterTypeAlias(reflect.TypeFor[T](), reflect.TypeFor[As]())
}

func describeOptional[T any](r huma.Registry) { describeAs[wire.Optional[T], nullable[T]](r) }

type nullable[T any] struct{}

func (nullable[T]) Schema(r huma.Registry) *huma.Schema {
	schema := r.Schema(reflect.TypeFor[T](), true, "")
	schema.Nullable = true
	if schema.Enum != nil {
		schema.Enum = append(schema.Enum, nil)
	}
	return schema
}

type choice[T ~string] struct{}

func (choice[T]) Schema(huma.Registry) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, set := range []any{wire.Kinds, wire.States, wire.Roles, wire.Strategies, wire.ActorKinds, wire.ShareFields, wire.WebhookFormats, wire.ArchivedChoices, wire.Outcomes, wire.RunKinds, wire.AgentReviewStatuses, wire.AgentsTakeChoices, wire.FileStatuses, wire.LineKinds, wire.Sides, wire.ForgeKinds, wire.MergeMethods, wire.PullStates, wire.ChecksStates, wire.StackStatuses, wire.BelowStatuses, wire.StopCauses, wire.WholeStatuses, wire.InboxSorts} {
		words, _ := set.([]T)
		for _, word := range words {
			schema.Enum = append(schema.Enum, string(word))
		}
	}
	return schema
}

type anyObject struct{}

func (anyObject) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeObject, AdditionalProperties: true}
}

type nameOrColumn struct{}

func (nameOrColumn) Schema(r huma.Registry) *huma.Schema {
	type ColumnSpec wire.ColumnSpec
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeString}, r.Schema(reflect.TypeFor[ColumnSpec](), true, "")}}
}

// refineSchemas says what struct tags cannot.
func refineSchemas(doc *huma.OpenAPI) {
	schemas := doc.Components.Schemas.Map()
	for _, schema := range schemas {
		schema.AdditionalProperties = nil // answers gain fields, and generated clients must take them
	}
	schemas["NewTask"].Required = []string{"title"}
	schemas["BatchTask"].Required = []string{"title"}
	// A reference cannot be nullable, so these are written out in place.
	for object, fields := range map[string][]string{
		"Plan": {"calendar"}, "PlanPatch": {"calendar"}, "Outlook": {"due"},
		"Task": {"blocked", "run", "work", "review", "landing", "stack", "pull_request", "origin", "duplicate_of"}, "Run": {"verdict", "check"}, "AgentInfo": {"paused"},
	} {
		for _, field := range fields {
			inline := *doc.Components.Schemas.SchemaFromRef(schemas[object].Properties[field].Ref)
			inline.Nullable = true
			schemas[object].Properties[field] = &inline
		}
	}
	outcome := schemas["Run"].Properties["outcome"]
	outcome.Nullable, outcome.Enum = true, append(outcome.Enum, nil)
}
