package board

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// These lists are read from the wire types, so that a new field is logged, stored, copied and undone without being
// named anywhere else.
var (
	// taskFields are the JSON names of wire.Task's fields, in order.
	taskFields = jsonNames[wire.Task]()
	// ContentFields are those that people write, as opposed to those that say where a task stands.
	ContentFields = append(slices.DeleteFunc(jsonNames[wire.TaskFields](), func(name string) bool { return name == "status" }), "doc")
)

func jsonNames[T any]() (names []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

// contentOf returns the edit that would write the content among some of a task's fields.
func contentOf(fields wire.Fields) (edit wire.TaskFields, err error) {
	content := wire.Fields{}
	for _, name := range ContentFields {
		if value := fields[name]; value != nil {
			content[name] = value
		}
	}
	err = json.Unmarshal(encode(content), &edit)
	return edit, err
}

// FieldsOf returns the edit that would give another task all of this one's content.
func FieldsOf(task wire.Task) (edit wire.TaskFields) {
	from, to := reflect.ValueOf(task), reflect.ValueOf(&edit).Elem()
	for field, optional := range to.Fields() {
		value := reflect.Indirect(from.FieldByName(field.Name))
		optional.FieldByName("Given").SetBool(true)
		if value.IsValid() {
			optional.FieldByName("Value").Set(value)
		} else {
			optional.FieldByName("Null").SetBool(true)
		}
	}
	edit.Status = wire.Optional[string]{}
	return edit
}
