package rest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

const token = "s3cret-token"

func serve(t *testing.T, handle http.HandlerFunc) *Client {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return New("Forge", server.URL, token, nil)
}

func TestARefusalHasACauseAndTheForgesWords(t *testing.T) {
	// The forge's clock is years behind.
	theirNow := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	in := func(d time.Duration) string { return strconv.FormatInt(theirNow.Add(d).Unix(), 10) }
	for _, c := range []struct {
		status       int
		header       []string
		body, saying string
		cause        forge.Cause
		wait         time.Duration
	}{
		{401, nil, `{"message": "token ` + token + ` is \u001b[31mbad\n"}`, "token [token] is bad", forge.BadToken, 0},
		{403, []string{"X-RateLimit-Remaining", "9"}, `{"error": "insufficient_scope", "error_description": "Needs more."}`, "insufficient_scope: Needs more.", forge.Forbidden, 0},
		{403, []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", in(9 * time.Minute)}, ``, "Forbidden", forge.RateLimited, 9 * time.Minute},
		{403, []string{"X-RateLimit-Remaining", "9", "X-RateLimit-Reset", in(9 * time.Minute)}, `{"message": "A secondary rate limit"}`, "A secondary rate limit", forge.RateLimited, time.Minute},
		{403, []string{"Retry-After", "120"}, ``, "Forbidden", forge.RateLimited, 2 * time.Minute},
		{429, []string{"RateLimit-Remaining", "0", "RateLimit-Reset", in(3 * time.Minute)}, `Retry later`, "Too Many Requests", forge.RateLimited, 3 * time.Minute},
		{429, []string{"Retry-After", theirNow.Add(72 * time.Hour).Format(http.TimeFormat)}, ``, "Too Many Requests", forge.RateLimited, MaxRateWait},
		{410, nil, `{"message": "Issues are disabled"}`, "Issues are disabled", forge.NotFound, 0},
		{422, nil, `{"message": "Validation Failed", "errors": [{"message": "No commits"}]}`, "Validation Failed: No commits", forge.Refused, 0},
		{400, nil, `{"message": {"title": ["is too long", "is odd"]}}`, "title is too long, is odd", forge.Refused, 0},
		{502, nil, `<html>nginx</html>`, "Bad Gateway", forge.Unreachable, 0},
	} {
		client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Date", theirNow.Format(http.TimeFormat))
			for i := 0; i < len(c.header); i += 2 {
				w.Header().Set(c.header[i], c.header[i+1])
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		before := time.Now()
		got, _ := errors.AsType[*forge.Error](client.Get(t.Context(), "/", nil))
		expect.Equal(t, c.body, *got, forge.Error{Cause: c.cause, Status: c.status, Message: fmt.Sprintf("Forge answered %d: %s", c.status, c.saying), RetryAt: got.RetryAt})
		if c.wait != 0 && (got.RetryAt.Before(before.Add(c.wait)) || got.RetryAt.After(time.Now().Add(c.wait))) {
			t.Errorf("with %q it waits %v, want %v", c.header, got.RetryAt.Sub(before), c.wait)
		}
	}
}

func TestAnAnswerThatIsNotTheAPIsIsAnOutage(t *testing.T) {
	for body, saying := range map[string]string{"<html>Sign in</html>": "check the address", strings.Repeat(" ", MaxAnswer+1): "more than 16 MiB"} {
		err := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }).Get(t.Context(), "/", &struct{}{})
		expect.Same(t, forge.CauseOf(err), forge.Unreachable)
		expect.Contains(t, err.Error(), saying)
	}
}

func TestSilenceIsAnOutageUnlessTheCallerGaveUp(t *testing.T) {
	client := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	brief, stop := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer stop()
	expect.Equal(t, "the error", client.Get(brief, "/", nil), error(&forge.Error{Cause: forge.Unreachable, Message: "Forge did not answer in time"}))
	ended, end := context.WithCancel(t.Context())
	end()
	expect.Same(t, client.Get(ended, "/", nil), context.Canceled)
}

func TestTheTokenStaysWithItsForge(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/log" || r.Header.Get("Authorization") != "" {
			t.Errorf("another server got %s with %q", r.URL, r.Header.Get("Authorization"))
		}
		fmt.Fprint(w, "the log")
	}).base
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.RequestURI() {
		case "/moved", "/log":
			http.Redirect(w, r, other+r.URL.Path, http.StatusFound)
		case "/renamed":
			http.Redirect(w, r, "/token", http.StatusMovedPermanently)
		case "/list?per_page=5":
			w.Header().Set("Link", "<"+other+`/list?page=9>; rel="last", <`+other+`/list?after=x>; rel="next"`)
			fmt.Fprint(w, "[1]")
		case "/list?after=x":
			fmt.Fprint(w, "[2]")
		default:
			fmt.Fprintf(w, "%q", r.Header.Get("Authorization"))
		}
	})
	expect.Contains(t, client.Get(t.Context(), "/moved", nil).Error(), "it redirects to "+other+"/moved")
	list, err := List[int](t.Context(), client, "/list?per_page=5")
	expect.Equal(t, fmt.Sprint("the list, with ", err), list, []int{1, 2})
	log, err := client.Tail(t.Context(), "/log", regexp.MustCompile("^the "))
	expect.Equal(t, fmt.Sprint("the log, with ", err), log, "log")

	var sent string
	expect.Same(t, client.Get(t.Context(), "/renamed", &sent), nil)
	expect.Same(t, sent, "Bearer "+token)
	// Followed, this would become a GET, and seem to have worked.
	expect.Same(t, forge.StatusOf(client.Send(t.Context(), http.MethodPut, "/renamed", 1, nil)), http.StatusMovedPermanently)
}

func TestAListThatGrowsPastAnUnchangedPageIsReadWhole(t *testing.T) {
	var second atomic.Value
	second.Store("[]")
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.FormValue("page") == "2":
			fmt.Fprint(w, second.Load())
		case r.Header.Get("If-None-Match") == `"first"`:
			w.WriteHeader(http.StatusNotModified)
		default:
			w.Header().Set("ETag", `"first"`)
			fmt.Fprint(w, "[1, 2]")
		}
	})
	list, _ := List[int](t.Context(), client, "/?per_page=2")
	expect.Equal(t, "at first", list, []int{1, 2})
	second.Store("[3]")
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			if list, err := List[int](t.Context(), client, "/?per_page=2"); len(list) != 3 {
				t.Errorf("later it is %v, with %v", list, err)
			}
		})
	}
	readers.Wait()
}

func TestAListWithNoEndIsRefused(t *testing.T) {
	_, err := List[int](t.Context(), serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "[1]") }), "/issues?per_page=1")
	expect.Contains(t, err.Error(), "more than 100 pages at /issues")
}

func TestTheCacheDropsWhatWasUsedLeast(t *testing.T) {
	entry := answer{body: make([]byte, 1000), etag: "x"}
	c := newCache(2 * entry.size())
	for _, path := range []string{"a", "b", "a", "c"} {
		c.put(path, entry)
	}
	expect.Equal(t, "the paths", c.answers.Keys(), []string{"a", "c"})
	c.put("a", answer{body: entry.body})
	expect.Equal(t, "after an answer with no ETag", c.answers.Keys(), []string{"c"})
}

func TestALogOfOneLongLineIsCutBetweenLetters(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Repeat("€", 1<<20)+"\x00\xff "+token+"\n")
	})
	log, err := client.Tail(t.Context(), "/", regexp.MustCompile("noise"))
	if err != nil || len(log) > forge.MaxLogTail || len(log) < forge.MaxLogTail-3 || !utf8.ValidString(log) || !strings.HasSuffix(log, "€ [token]") {
		t.Errorf("got %d bytes, with %v: %.20q", len(log), err, log)
	}
}
