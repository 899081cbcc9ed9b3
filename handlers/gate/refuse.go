package gate

import (
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// ProblemType is the media type of an error.
const ProblemType = "application/problem+json"

var statuses = map[fault.Kind]int{
	fault.KindInternal:        http.StatusInternalServerError,
	fault.KindUnreadable:      http.StatusBadRequest,
	fault.KindUnauthenticated: http.StatusUnauthorized,
	fault.KindForbidden:       http.StatusForbidden,
	fault.KindNotFound:        http.StatusNotFound,
	fault.KindConflict:        http.StatusConflict,
	fault.KindStale:           http.StatusPreconditionFailed,
	fault.KindTooLarge:        http.StatusRequestEntityTooLarge,
	fault.KindInvalid:         http.StatusUnprocessableEntity,
	fault.KindTooFast:         http.StatusTooManyRequests,
	fault.KindUnavailable:     http.StatusServiceUnavailable,
	// Not 502, which clients repeat and proxies replace with a page of their own.
	fault.KindUpstream: http.StatusFailedDependency,
}

// Refuse prepares the answer to a request that failed: it sets the headers, and logs what the caller
// will not be told. The door writes the status and the body.
func (g *Gate) Refuse(w http.ResponseWriter, r *http.Request, err error) (f *fault.Error, status int) {
	f = fault.From(g.app.Health.Explain(err))
	switch {
	case f.Kind == fault.KindInternal:
		g.app.Log.ErrorContext(r.Context(), "a request failed", "method", r.Method, "path", pathToLog(r), "error", f.Unwrap())
	case f.Kind == fault.KindUnavailable && r.Context().Err() == nil:
		g.outage.Do(func() { g.app.Log.WarnContext(r.Context(), "refusing requests", "reason", f.Code, "error", f.Error()) })
	case f.Kind == fault.KindUnauthenticated:
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if f.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(f.RetryAfter.Seconds()))))
	}
	return f, statuses[f.Kind]
}

// pathToLog leaves out the secret of an intake or of a shared board, which is a credential.
func pathToLog(r *http.Request) string {
	if secret := chi.URLParam(r, "secret"); secret != "" {
		return strings.ReplaceAll(r.URL.Path, secret, "{secret}")
	}
	return r.URL.Path
}

// Problem is Refuse for a door that answers in JSON.
func (g *Gate) Problem(w http.ResponseWriter, r *http.Request, err error) wire.Problem {
	f, status := g.Refuse(w, r, err)
	return ProblemOf(f, status)
}

// Explain is Problem for a refusal that travels inside an answer of 200.
func (g *Gate) Explain(r *http.Request, err error) wire.Problem {
	return g.Problem(discardHeaders{}, r, err)
}

// ProblemOf returns a fault as programs get it.
func ProblemOf(f *fault.Error, status int) wire.Problem {
	return wire.Problem{Title: http.StatusText(status), Status: status, Code: f.Code, Detail: f.Message(), Field: f.Field}
}

// writeProblem sends a problem.
func writeProblem(w http.ResponseWriter, problem wire.Problem) {
	w.Header().Set("Content-Type", ProblemType)
	w.WriteHeader(problem.Status)
	_ = json.NewEncoder(w).Encode(problem) // fails only if the caller has gone
}

// Fail answers a request with the problem that err stands for.
func (g *Gate) Fail(w http.ResponseWriter, r *http.Request, err error) {
	writeProblem(w, g.Problem(w, r, err))
}

// WrongMethod answers a request whose method is not among those allowed.
func WrongMethod(w http.ResponseWriter, allowed string) {
	w.Header().Set("Allow", allowed)
	writeProblem(w, ProblemOf(fault.Unreadable("method_not_allowed", "use one of these methods: %s", allowed), http.StatusMethodNotAllowed))
}
