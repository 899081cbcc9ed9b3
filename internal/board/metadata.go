package board

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
)

var unescapeHTML = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// cleanMetadata returns a JSON object in compact form. Its numbers and strings are never parsed, so they
// come back as they were sent.
func cleanMetadata(raw json.RawMessage) (json.RawMessage, error) {
	const field = "metadata"
	if len(raw) == 0 {
		return json.RawMessage(`{}`), nil
	}
	if depth := input.Nesting(raw); depth > MaxMetadataDepth {
		return nil, fault.Invalid(field, "too_deep", "is nested %d levels deep; keep it to %d", depth, MaxMetadataDepth)
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, raw); err != nil || compact.Bytes()[0] != '{' || !utf8.Valid(raw) {
		return nil, fault.Invalid(field, "invalid_value", `must be a JSON object, such as {"team": "web"}`)
	}
	// Some encoders add escapes for HTML. Metadata that was accepted must still fit when one sends it back.
	if size := len(unescapeHTML.Replace(compact.String())); size > MaxMetadataBytes {
		return nil, fault.Invalid(field, "too_long", "has %d bytes; shorten it to %d kB", size, MaxMetadataBytes>>10)
	}
	return compact.Bytes(), nil
}
