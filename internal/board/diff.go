package board

import (
	"encoding/json"
	"reflect"

	"github.com/planboard-dev/planboard/wire"
)

// Diff returns the new and the old value of each field that differs.
func Diff(before, after wire.Task) (set, was wire.Fields) {
	set, was = wire.Fields{}, wire.Fields{}
	old, current := reflect.ValueOf(&before).Elem(), reflect.ValueOf(&after).Elem()
	for i, name := range taskFields {
		if a, b := old.Field(i), current.Field(i); !same(a, b) {
			was[name], set[name] = encode(a.Addr().Interface()), encode(b.Addr().Interface())
		}
	}
	return set, was
}

// same is reflect.DeepEqual, with a short way for the many fields that hold a plain value or none.
func same(a, b reflect.Value) bool {
	if a.Kind() == reflect.Slice && a.Len() == 0 && b.Len() == 0 {
		return a.IsNil() == b.IsNil()
	}
	return a.Kind() != reflect.Slice && a.Kind() != reflect.Struct && a.Equal(b) || reflect.DeepEqual(a.Addr().Interface(), b.Addr().Interface())
}

// AllFields returns every field of a task.
func AllFields(task wire.Task) wire.Fields {
	all := make(wire.Fields, len(taskFields))
	value := reflect.ValueOf(task)
	for i, name := range taskFields {
		all[name] = encode(value.Field(i).Interface())
	}
	return all
}

func encode(field any) json.RawMessage {
	data, err := wire.Encode(field)
	if err != nil {
		panic("a checked value cannot be encoded: " + err.Error())
	}
	return data
}
