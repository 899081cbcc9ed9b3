package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxBodyBytes      = 4 << 20
	maxLargeBodyBytes = 16 << 20
)

// exchange is an admitted request. It reaches a route through the context, since huma passes on
// nothing else.
type exchange struct {
	w    http.ResponseWriter
	r    *http.Request
	by   auth.Actor
	body []byte
}

type exchangeKey struct{}

// admit authenticates a request and, for a write, reads its body.
func (d *door) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x, err := d.open(w, r)
		if err != nil {
			d.gate.Fail(w, r, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, x)))
	})
}

func (d *door) open(w http.ResponseWriter, r *http.Request) (*exchange, error) {
	by, err := d.gate.Actor(r)
	if err != nil {
		return nil, err
	}
	if err := checkQuery(r.URL.RawQuery); err != nil {
		return nil, err
	}
	x := &exchange{w: w, r: r, by: by}
	if r.Method == http.MethodGet || d.takesFile[lastPattern(r)] {
		return x, nil
	}
	limit := int64(maxBodyBytes)
	if strings.HasSuffix(r.URL.Path, "/batch") {
		limit = maxLargeBodyBytes
	}
	if x.body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit)); err != nil {
		return nil, bodyFault(err)
	}
	return x, nil
}

// lastPattern returns the path of the request's route, as its spec has it.
func lastPattern(r *http.Request) string {
	patterns := chi.RouteContext(r.Context()).RoutePatterns
	return patterns[len(patterns)-1]
}

// bodyFault says why a body could not be read.
func bodyFault(err error) error {
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fault.TooLarge("too_large", "the body is over %d MB; send less in each request", over.Limit>>20)
	}
	return fault.Unreadable("invalid_body", "the body did not arrive whole; send it again")
}

// checkQuery refuses what would otherwise be dropped, leaving an answer that looks right.
func checkQuery(raw string) error {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return fault.Unreadable("invalid_query", "the query string cannot be read; percent-encode its values")
	}
	for name, values := range query {
		if len(values) > 1 {
			return fault.Invalid(input.FieldName(name), "invalid_value", "is given more than once; give it once")
		}
	}
	return nil
}

// once returns the context for the request's write. The body is compared as it was decoded, so a repeat
// may be written with other spaces, or with its fields in another order.
func (x *exchange) once(ctx context.Context, body any) context.Context {
	key := x.r.Header.Get("Idempotency-Key")
	if key == "" {
		return ctx
	}
	encoded, _ := wire.Encode(body) // it came from JSON
	return journal.WithKey(ctx, key, fmt.Appendf(nil, "%s %q %q %s", x.r.Method, x.r.URL.RequestURI(), x.r.Header.Get("If-Match"), encoded))
}
