package forgetest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A call is a request to a stand-in, whose lock is held.
type call struct {
	*http.Request
	in     gjson.Result
	scope  Scope
	header http.Header // of the answer
}

// A handler returns a status, and JSON. A string is sent as plain text.
type handler func(c call) (int, any)

// An api is a stand-in's routes, and the check that each request must pass first. That returns 0 to let it pass.
type api struct {
	routes map[string]handler
	admit  func(c call, knownToken bool) (int, any)
}

func (s *standIn) serve(a api) {
	mux := http.NewServeMux()
	for pattern, handle := range a.routes {
		recording.expect(s.site.Kind, pattern)
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			sent, _ := io.ReadAll(r.Body) // half of one is refused below
			defer s.lock()()
			scope, known := s.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
			c := call{r, gjson.ParseBytes(sent), scope, w.Header()}
			status, answer := a.admit(c, known)
			if status == 0 {
				status, answer = handle(c)
			}
			s.counts.Requests++
			body, unchanged := respond(w, r, status, answer)
			if unchanged {
				s.counts.NotModified++
				return
			}
			recording.add(s.site.Kind, Exchange{pattern, r.Method, r.URL.RequestURI(), string(sent), status, body})
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.site.t.Errorf("the stand-in for %s does not know %s %s", s.site.Kind, r.Method, r.URL)
		w.WriteHeader(http.StatusNotImplemented)
	})
	server := httptest.NewServer(mux)
	s.site.t.Cleanup(server.Close)
	s.url, s.site.URL = server.URL, server.URL
}

// respond returns the JSON of the answer, if it has any.
func respond(w http.ResponseWriter, r *http.Request, status int, answer any) (sent string, unchanged bool) {
	if text, ok := answer.(string); ok {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, text) // the caller may have gone
		return "", false
	}
	body, _ := json.Marshal(answer) // maps, lists and plain values
	if r.Method == http.MethodGet && status == http.StatusOK {
		etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(body))
		w.Header().Set("ETag", etag)
		if r.Header.Get("If-None-Match") == etag {
			w.Header().Del("Link")
			w.WriteHeader(http.StatusNotModified)
			return "", true
		}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body)
	return string(body), false
}

func (c call) query(name string) string { return c.URL.Query().Get(name) }

func (c call) number(name string) int {
	number, _ := strconv.Atoi(c.PathValue(name)) // nothing has the number 0
	return number
}

// text returns a field of the request, or what it was if the request has none.
func (c call) text(field, was string) string {
	if value := c.in.Get(field); value.Exists() {
		return value.Str
	}
	return was
}

// page shows the page that is asked for, and links to the next.
func page[T any](s *standIn, c call, all []T, show func(T) object) []object {
	size, _ := strconv.Atoi(cmp.Or(c.query("per_page"), "20"))
	number, _ := strconv.Atoi(cmp.Or(c.query("page"), "1"))
	size = min(size, s.site.PageSize())
	if len(all) > number*size {
		query := c.URL.Query()
		query.Set("page", strconv.Itoa(number+1))
		c.header.Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, s.url, c.URL.EscapedPath(), query.Encode()))
	}
	shown := []object{}
	for _, item := range all[min((number-1)*size, len(all)):min(number*size, len(all))] {
		shown = append(shown, show(item))
	}
	return shown
}

func asItIs(o object) object { return o }

// newestFirst returns those that are wanted, by when they were made or else last changed.
func newestFirst[T interface{ common() *topic }](all []T, byChange bool, wanted func(T) bool) []T {
	chosen := slices.DeleteFunc(slices.Clone(all), func(t T) bool { return !wanted(t) })
	slices.Reverse(chosen)
	if byChange {
		slices.SortStableFunc(chosen, func(a, b T) int { return b.common().updatedAt.Compare(a.common().updatedAt) })
	}
	return chosen
}

// stamp is null for the zero time.
func stamp(at time.Time) any {
	if at.IsZero() {
		return nil
	}
	return at.UTC().Format(time.RFC3339)
}

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func refuse(status int, message string) (int, any) { return status, object{"message": message} }

// withPull and withIssue find what the route's {number} names.
func (s *standIn) withPull(handle func(call, *standInPull) (int, any)) handler {
	return func(c call) (int, any) {
		if p := find(s.pulls, c.number("number")); p != nil {
			return handle(c, p)
		}
		return refuse(http.StatusNotFound, "Not Found")
	}
}

func (s *standIn) withIssue(handle func(call, *standInIssue) (int, any)) handler {
	return func(c call) (int, any) {
		if i := find(s.issues, c.number("number")); i != nil {
			return handle(c, i)
		}
		return refuse(http.StatusNotFound, "Not Found")
	}
}
