package mcp

import (
	"bytes"
	"encoding/json"

	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// withTaskNumbersAsText turns 12 into "#12" in each argument that names tasks, since models send either. Whatever else
// it meets is left for the decoder to judge.
func withTaskNumbersAsText(arguments json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(arguments, &fields) != nil {
		return arguments
	}
	changed := false
	convert := func(name string, to func(json.RawMessage) json.RawMessage) {
		if text := to(fields[name]); !bytes.Equal(text, fields[name]) {
			fields[name], changed = text, true
		}
	}
	convert("task_id", numberAsText)
	convert("parent_id", numberAsText)
	convert("deps", forEach(numberAsText))
	convert("assignments", forEach(withTaskNumbersAsText))
	if changed {
		arguments, _ = wire.Encode(fields) // it came from JSON
	}
	return arguments
}

func numberAsText(value json.RawMessage) json.RawMessage {
	if _, isNumber := input.ParseRef(string(value)); isNumber {
		return json.RawMessage(`"#` + string(value) + `"`)
	}
	return value
}

func forEach(convert func(json.RawMessage) json.RawMessage) func(json.RawMessage) json.RawMessage {
	return func(list json.RawMessage) json.RawMessage {
		var items []json.RawMessage
		if json.Unmarshal(list, &items) != nil {
			return list
		}
		for i := range items {
			items[i] = convert(items[i])
		}
		list, _ = wire.Encode(items) // it came from JSON
		return list
	}
}
