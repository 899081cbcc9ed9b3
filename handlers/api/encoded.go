package api

import (
	"encoding/json"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/wire"
)

// encodedTasks is a list whose tasks are JSON already.
type encodedTasks wire.List[json.RawMessage]

// writeJSON writes an answer. It copies encoded tasks as they are: package json would check each, which takes as long as
// encoding it.
func writeJSON(w io.Writer, answer any) error {
	list, ok := answer.(encodedTasks)
	if !ok {
		return huma.DefaultJSONFormat.Marshal(w, answer)
	}
	size := len(list.Next) + len(`{"items":[],"next":""}`) + 1
	for _, item := range list.Items {
		size += len(item) + 1
	}
	out := append(make([]byte, 0, size), `{"items":[`...)
	for i, item := range list.Items {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, item...)
	}
	out = append(out, ']')
	if list.Next != "" {
		out = append(out, `,"next":"`+list.Next+`"`...) // a cursor is base64
	}
	_, err := w.Write(append(out, "}\n"...))
	return err
}
