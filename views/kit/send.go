package kit

import (
	"bytes"
	"context"
	"net/http"

	"github.com/a-h/templ"
)

// The media types of views.
const (
	HTML = "text/html; charset=utf-8"
	SVG  = "image/svg+xml"
)

// Markup renders a view.
func Markup(ctx context.Context, view templ.Component) ([]byte, error) {
	var out bytes.Buffer
	err := view.Render(context.WithoutCancel(ctx), &out) // a reader who has left is not a failure to log
	return out.Bytes(), err
}

// Send answers with a whole view, or sends nothing if it cannot be rendered.
func Send(w http.ResponseWriter, r *http.Request, status int, mediaType string, view templ.Component) error {
	markup, err := Markup(r.Context(), view)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	_, _ = w.Write(markup) // the reader has gone
	return nil
}
