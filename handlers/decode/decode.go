// Package decode reads a request's JSON into a wire type, strictly. Unlike encoding/json it names the
// exact field at fault, refuses a misspelt one, and never repairs text in silence.
package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
)

// maxElements is above every list's own limit. It stops a short body from taking a lot of memory.
const maxElements = 10_000

// JSON reads an object into the structs at dests, each field into the first that has it. An empty body is
// an empty object.
func JSON(data []byte, dests ...any) error { return read(data, refuseUnknown, dests) }

// Known is JSON for a protocol that lets messages have fields of their sender's own, and skips those.
func Known(data []byte, dests ...any) error { return read(data, skipUnknown, dests) }

type strictness bool

const refuseUnknown, skipUnknown strictness = true, false

func read(data []byte, strict strictness, dests []any) error {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if len(data) == 0 {
		return nil
	}
	if !json.Valid(data) {
		syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(struct{})))
		return fault.Unreadable("invalid_json", "the body is not valid JSON: %v, at byte %d", syntax, syntax.Offset)
	}
	if data[0] != '{' {
		return fault.Unreadable("invalid_json", "the body must be a JSON object, in braces")
	}
	structs := make([]reflect.Value, len(dests))
	for i, dest := range dests {
		structs[i] = reflect.ValueOf(dest).Elem()
	}
	return object(data, "", strict, structs...)
}

func value(data []byte, dest reflect.Value, path string) error {
	kind := dest.Kind()
	switch {
	case kind == reflect.Struct && strings.HasPrefix(dest.Type().Name(), "Optional["):
		dest.FieldByName("Given").SetBool(true)
		dest.FieldByName("Null").SetBool(data[0] == 'n')
		return value(data, dest.FieldByName("Value"), path)
	case data[0] == 'n': // null
		return nil
	case dest.Type() == reflect.TypeFor[json.RawMessage]():
		dest.SetBytes(data)
		return nil
	case dest.Type() == reflect.TypeFor[[]byte]():
		if data[0] != '"' || json.Unmarshal(data, dest.Addr().Interface()) != nil {
			return fault.Invalid(path, "invalid_type", "must be a string in base64")
		}
		return nil
	case dest.Type() == reflect.TypeFor[time.Time]():
		if json.Unmarshal(data, dest.Addr().Interface()) != nil {
			return fault.Invalid(path, "invalid_value", "must be a time such as 2030-01-31T17:00:00Z")
		}
		return nil
	case kind == reflect.Pointer:
		dest.Set(reflect.New(dest.Type().Elem()))
		return value(data, dest.Elem(), path)
	case kind == reflect.Struct && data[0] == '{':
		return object(data, path+".", refuseUnknown, dest)
	case kind == reflect.Slice && data[0] == '[':
		return list(data, dest, path)
	case kind == reflect.Slice:
		return wrongType(dest, path)
	case data[0] == '"' && (!utf8.Valid(data) || hasHalfSurrogate(data)):
		return fault.Invalid(path, "invalid_text", "is not valid Unicode; send it as UTF-8, with no half of a surrogate pair")
	case json.Unmarshal(data, dest.Addr().Interface()) != nil:
		return wrongType(dest, path)
	}
	return nil
}

func wrongType(dest reflect.Value, path string) error {
	wanted := map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "an object",
		reflect.Float64: "a number of ordinary size", reflect.Int: "a whole number of ordinary size",
		reflect.Int64: "a whole number of ordinary size",
	}
	return fault.Invalid(path, "invalid_type", "must be %s", wanted[dest.Kind()])
}

// members returns a decoder that stands just inside an object or list, which is known to be valid.
func members(data []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, _ = decoder.Token()
	return decoder
}

func object(data []byte, prefix string, strict strictness, dests ...reflect.Value) error {
	for decoder := members(data); decoder.More(); {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		var member json.RawMessage
		if err := decoder.Decode(&member); err != nil {
			return err
		}
		name, _ := token.(string)
		field, known := fieldIn(dests, name)
		if !field.IsValid() {
			if strict == skipUnknown {
				continue
			}
			return fault.Invalid(prefix+input.FieldName(name), "unknown_field",
				"is not a field that can be sent here; use: %s", strings.Join(known, ", "))
		}
		field.SetZero() // of a name that is given twice, the last counts
		if err := value(member, field, prefix+name); err != nil {
			return err
		}
	}
	return nil
}

func list(data []byte, dest reflect.Value, path string) error {
	for decoder, i := members(data), 0; decoder.More(); i++ {
		if i == maxElements {
			return fault.Invalid(path, "too_many", "has over %d entries; send far fewer", maxElements)
		}
		var element json.RawMessage
		if err := decoder.Decode(&element); err != nil {
			return err
		}
		dest.Grow(1)
		dest.SetLen(i + 1)
		if err := value(element, dest.Index(i), fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

// hasHalfSurrogate reports whether a valid JSON string escapes one half of a surrogate pair without the other.
func hasHalfSurrogate(data []byte) bool {
	for i := 0; i < len(data); i++ {
		if data[i] != '\\' {
			continue
		}
		if r := escapedAt(data[i:]); utf16.IsSurrogate(r) {
			if i += len(`\ud800`); utf16.DecodeRune(r, escapedAt(data[i:])) == unicode.ReplacementChar {
				return true
			}
		}
		i++
	}
	return false
}

// escapedAt returns the code unit of a \u escape at the start of data, or 0.
func escapedAt(data []byte) rune {
	if !bytes.HasPrefix(data, []byte(`\u`)) {
		return 0
	}
	unit, _ := strconv.ParseUint(string(data[2:6]), 16, 16)
	return rune(unit)
}
