package forgetest

import (
	"context"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
)

// A Proxy stands in front of a Site's API, and misbehaves when told to. Give its URL in place of the Site's.
type Proxy struct {
	URL string

	kind    string
	forward *httputil.ReverseProxy

	mu     sync.Mutex
	mode   mode
	counts Counts
}

type mode struct {
	down          bool
	delay         time.Duration
	limitedUntil  time.Time
	before, after Hook
}

// A Hook sees a request. If it returns false, the caller's connection is cut there. Hooks may run side by side.
type Hook func(r *http.Request) (goOn bool)

// Counts are of the requests that have reached a Proxy, or a stand-in.
type Counts struct {
	Requests    int
	NotModified int // those of them that were answered 304, which GitHub does not count against the allowance
}

// Proxy starts a proxy, which lasts as long as the test.
func (s *Site) Proxy() *Proxy {
	s.t.Helper()
	target, err := url.Parse(s.URL)
	if err != nil {
		s.t.Fatal(err)
	}
	p := &Proxy{kind: s.Kind, forward: httputil.NewSingleHostReverseProxy(target)}
	p.forward.ErrorLog = log.New(io.Discard, "", 0)
	server := httptest.NewServer(http.HandlerFunc(p.serve))
	s.t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// SetDown has every request answered 503, or no longer.
func (p *Proxy) SetDown(down bool) { p.locked(func() { p.mode.down = down }) }

// SetDelay holds every request for that long, or until its caller gives up.
func (p *Proxy) SetDelay(delay time.Duration) { p.locked(func() { p.mode.delay = delay }) }

// LimitUntil refuses every request until then, as the forge does when its allowance is spent.
func (p *Proxy) LimitUntil(reset time.Time) { p.locked(func() { p.mode.limitedUntil = reset }) }

// Before runs a hook before a request is passed on. Nil removes it.
func (p *Proxy) Before(hook Hook) { p.locked(func() { p.mode.before = hook }) }

// After runs a hook when the forge has answered, and the caller has not yet heard. Nil removes it.
func (p *Proxy) After(hook Hook) { p.locked(func() { p.mode.after = hook }) }

// Counts returns the counts so far.
func (p *Proxy) Counts() (counts Counts) {
	p.locked(func() { counts = p.counts })
	return counts
}

func (p *Proxy) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	var now mode
	p.locked(func() {
		p.counts.Requests++
		now = p.mode
	})
	select {
	case <-time.After(now.delay):
	case <-r.Context().Done():
		return
	}
	switch {
	case now.down:
		http.Error(w, "<h1>Service Unavailable</h1>", http.StatusServiceUnavailable)
	case time.Now().Before(now.limitedUntil):
		p.refuse(w, now.limitedUntil)
	default:
		now.before.run(r)
		answer := httptest.NewRecorder()
		// The forge finishes what it was asked, even if the caller dies meanwhile.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), patience)
		defer cancel()
		p.forward.ServeHTTP(answer, r.WithContext(ctx))
		if answer.Code == http.StatusNotModified {
			p.locked(func() { p.counts.NotModified++ })
		}
		now.after.run(r)
		replay(w, answer)
	}
}

func (h Hook) run(r *http.Request) {
	if h != nil && !h(r) {
		panic(http.ErrAbortHandler)
	}
}

func replay(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // the caller may have gone
}

func (p *Proxy) refuse(w http.ResponseWriter, reset time.Time) {
	if p.kind == kinds.GitHub {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(reset.Unix()+1, 10))
		http.Error(w, `{"message": "API rate limit exceeded"}`, http.StatusForbidden)
		return
	}
	w.Header().Set("Retry-After", strconv.Itoa(int(time.Until(reset).Seconds())+1))
	http.Error(w, "Retry later", http.StatusTooManyRequests)
}
