package api

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/views/apidocs"
	"github.com/planboard-dev/planboard/views/kit"
)

// docs renders the OpenAPI document as a page. It is open to all, as the document is.
func (d *door) docs(w http.ResponseWriter, r *http.Request) {
	page := apidocs.Reference{URL: d.gate.URL(r, Root)}
	doc := d.huma.OpenAPI()
	schemas := doc.Components.Schemas
	for _, op := range d.operations {
		if n := len(page.Sections); n == 0 || page.Sections[n-1].Name != op.Tags[0] {
			page.Sections = append(page.Sections, apidocs.Section{Name: op.Tags[0]})
		}
		section := &page.Sections[len(page.Sections)-1]
		section.Routes = append(section.Routes, describeRoute(schemas, op))
	}
	for _, name := range slices.Sorted(maps.Keys(schemas.Map())) {
		page.Types = append(page.Types, apidocs.Type{Name: name, Fields: describeFields(schemas.Map()[name], false)})
	}

	reader, _ := d.gate.Actor(r) // only to show who is signed in
	ctx := kit.WithPrefix(auth.WithActor(r.Context(), reader), d.gate.Prefix())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = apidocs.Page(page).Render(ctx, w) // fails only if the caller has gone
}

func describeRoute(schemas huma.Registry, op *huma.Operation) apidocs.Route {
	route := apidocs.Route{
		ID: op.OperationID, Method: op.Method, Path: op.Path, Summary: op.Summary, Description: op.Description,
		Status: fmt.Sprint(op.DefaultStatus),
	}
	for _, p := range op.Parameters {
		route.Parameters = append(route.Parameters, apidocs.Field{
			Name: p.Name, Description: p.Description, Type: apidocs.TypeName{Text: describeType(p.Schema).Text + ", in the " + p.In},
		})
	}
	switch body := op.RequestBody; {
	case body == nil:
	case body.Content[jsonType] != nil:
		route.Body = describeFields(schemas.SchemaFromRef(body.Content[jsonType].Schema.Ref), true)
	default:
		route.Body = []apidocs.Field{{Name: "the whole body", Type: apidocs.TypeName{Text: "a file's bytes"}, Required: true}}
	}
	if answer := op.Responses[route.Status].Content[jsonType]; answer != nil && answer.Schema != nil {
		route.Answer = describeType(answer.Schema)
	}
	return route
}

// describeFields lists an object's fields. In an answer nearly all are required, so that is not said.
func describeFields(object *huma.Schema, request bool) (fields []apidocs.Field) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		schema := object.Properties[name]
		fields = append(fields, apidocs.Field{
			Name: name, Description: schema.Description, Type: describeType(schema), Required: request && slices.Contains(object.Required, name),
		})
	}
	return fields
}

func describeType(schema *huma.Schema) (name apidocs.TypeName) {
	var choices []string
	switch {
	case schema.Ref != "":
		return apidocs.TypeName{Text: path.Base(schema.Ref), Link: path.Base(schema.Ref)}
	case schema.Items != nil:
		name = describeType(schema.Items)
		name.Text = "list of " + name.Text
		return name
	case schema.OneOf != nil:
		for _, choice := range schema.OneOf {
			one := describeType(choice)
			choices, name.Link = append(choices, one.Text), cmp.Or(name.Link, one.Link)
		}
	case schema.Enum != nil:
		for _, word := range schema.Enum {
			if word, ok := word.(string); ok {
				choices = append(choices, word)
			}
		}
	case strings.HasPrefix(schema.Format, "date"):
		choices = []string{schema.Format}
	default:
		choices = []string{schema.Type}
	}
	name.Text = strings.Join(choices, " | ")
	return name
}
