package formats

import (
	"encoding/json"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// extras are what a card has no field for. They become its metadata, in their order.
type extras []extra

type extra struct{ name, value string } // the value is JSON

func (e *extras) text(name, value string) {
	if value != "" {
		*e = append(*e, extra{name, quote(value)})
	}
}

func (e *extras) raw(name, value string) {
	switch value {
	case "", "null", "false", `""`, "[]", "{}":
	default:
		if compact, err := wire.Encode(json.RawMessage(value)); err == nil {
			*e = append(*e, extra{name, string(compact)})
		}
	}
}

func quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r > '~' }) {
		return `"` + text + `"`
	}
	encoded, _ := wire.Encode(text) // a string always encodes
	return string(encoded)
}

// encode returns the metadata. A name that was given several times holds a list.
func (e extras) encode(leftOut func(name string)) json.RawMessage {
	var names []string
	values := make(map[string][]string, len(e))
	for _, one := range e {
		if values[one.name] == nil {
			names = append(names, one.name)
		}
		values[one.name] = append(values[one.name], one.value)
	}
	object := []byte{'{'}
	for _, name := range names {
		value := values[name][0]
		if len(values[name]) > 1 {
			value = "[" + strings.Join(values[name], ",") + "]"
		}
		field := quote(name) + ":" + value
		if len(object)+len(field)+len(",}") > board.MaxMetadataBytes || value[0] != '"' && input.Nesting([]byte(value)) >= board.MaxMetadataDepth {
			leftOut(name)
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(object, field...)
	}
	return append(object, '}')
}
