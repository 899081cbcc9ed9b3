package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/planboard-dev/planboard/wire"
)

// listing says how a tool's listed arguments differ from the fields of the type that they decode into. A field
// that it does not mention is listed as optional, with its doc tag as its description.
type listing struct {
	required []string
	// unlisted arguments are taken, but left out of the list, which takes room in a model's context.
	unlisted []string
	// undescribed arguments are listed without their doc tags, since the tool's own description covers them.
	undescribed []string
	// notes replace doc tags that do not hold here, or say too little to a model.
	notes   map[string]string
	choices map[string][]string
}

// typeSchemas describes the types whose JSON form their Go type does not show.
var typeSchemas = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[json.RawMessage](): {Type: "object"},
	reflect.TypeFor[wire.ColumnSpec](): {Type: "string"},
	reflect.TypeFor[wire.Side]():       {Type: "string", Enum: enum(wire.Sides)},
	reflect.TypeFor[wire.State]():      {Type: "string", Enum: enum(wire.States)},
	reflect.TypeFor[wire.Archived]():   {Type: "string", Enum: enum(wire.ArchivedChoices)},
	reflect.TypeFor[wire.Strategy]():   {Type: "string", Enum: enum(wire.Strategies)},
}

// inputSchema describes the fields of the structs that a tool's arguments decode into. It panics if the listing names
// a field that they lack, which any test of the door shows.
func (l listing) inputSchema(structs ...reflect.Type) *jsonschema.Schema {
	all := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, Required: l.required}
	for _, t := range structs {
		part := schemaOf(t)
		maps.Copy(all.Properties, part.Properties)
		all.PropertyOrder = append(all.PropertyOrder, part.PropertyOrder...)
	}
	property := func(name string) *jsonschema.Schema {
		if all.Properties[name] == nil {
			panic(fmt.Sprintf("mcp: %v has no field %q", structs[0], name))
		}
		return all.Properties[name]
	}
	for _, name := range l.undescribed {
		property(name).Description = ""
	}
	for name, note := range l.notes {
		property(name).Description = note
	}
	for name, words := range l.choices {
		property(name).Enum = enum(words)
	}
	for _, name := range slices.Concat(l.required, l.unlisted) {
		property(name)
	}
	for _, name := range l.unlisted {
		delete(all.Properties, name)
	}
	return all
}

// fieldsOf returns the JSON names of a struct's fields.
func fieldsOf[T any]() []string { return schemaOf(reflect.TypeFor[T]()).PropertyOrder }

func schemaOf(t reflect.Type) *jsonschema.Schema {
	inferred, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: typeSchemas})
	if err != nil {
		panic(fmt.Sprintf("mcp: describing %v: %v", t, err))
	}
	return simplify(inferred, t)
}

// simplify makes an inferred schema one that every client takes: each value has one type, and no schema is true or
// false. It also reads the wire types' doc and enum tags, of which the library knows nothing.
func simplify(s *jsonschema.Schema, t reflect.Type) *jsonschema.Schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if strings.HasPrefix(t.Name(), "Optional[") {
		value, _ := t.FieldByName("Value")
		return simplify(s.Properties[value.Name], value.Type)
	}
	if len(s.Types) > 0 { // null, and then the type
		s.Type, s.Types = s.Types[len(s.Types)-1], nil
	}
	s.AdditionalProperties = nil
	if s.Items != nil {
		s.Items = simplify(s.Items, t.Elem())
		if t.Elem() == reflect.TypeFor[wire.LineComment]() || t.Elem() == reflect.TypeFor[wire.Finding]() {
			for _, property := range s.Items.Properties { // their names say enough
				property.Description = ""
			}
		}
	}
	if s.Properties != nil {
		simplifyFields(s, t)
	}
	return s
}

func simplifyFields(object *jsonschema.Schema, t reflect.Type) {
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		name = cmp.Or(name, field.Name)
		if field.Anonymous || object.Properties[name] == nil {
			continue
		}
		property := simplify(object.Properties[name], field.Type)
		property.Description = field.Tag.Get("doc")
		if words, ok := field.Tag.Lookup("enum"); ok {
			property.Enum = enum(strings.Split(words, ","))
		}
		object.Properties[name] = property
	}
}

func enum[T ~string](words []T) []any {
	values := make([]any, len(words))
	for i, word := range words {
		values[i] = string(word)
	}
	return values
}
