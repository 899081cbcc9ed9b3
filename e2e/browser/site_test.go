package browser

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

const (
	email    = "admin@example.com"
	password = "a long enough password"
)

// site is a server that browsers reach through a proxy, and programs reach directly.
type site struct {
	*webtest.Server
	t       *testing.T
	proxy   *proxy
	base    string
	agent   *webtest.Client
	plan    wire.Plan
	session string
}

// emptySite has no people and no plans. path is that of its base URL.
func emptySite(t *testing.T, path string, options ...webtest.Option) *site {
	t.Helper()
	sharedChromium(t) // before t.Parallel, so that it is held from the first test to the last
	t.Parallel()
	s := &site{t: t, proxy: &proxy{t: t, path: path}}
	front := httptest.NewUnstartedServer(s.proxy)
	s.base = "http://" + front.Listener.Addr().String() + path
	s.Server = webtest.Start(t, append(options, func(settings *web.Settings) { settings.BaseURL = s.base })...)
	target, err := url.Parse(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	s.proxy.next = httputil.NewSingleHostReverseProxy(target)
	s.proxy.next.ErrorLog = log.New(io.Discard, "", 0)
	s.proxy.mend()
	front.Start()
	t.Cleanup(front.Close)
	return s
}

// newSite has an admin, an agent, and a plan with the columns todo, doing and done.
func newSite(t *testing.T, options ...webtest.Option) *site {
	t.Helper()
	s := emptySite(t, "", options...)
	var err error
	if s.session, err = s.App.Auth.SetUp(t.Context(), s.SetupCode, auth.NewPerson{Name: "Admin", Email: email, Password: password}, auth.Visit{}); err != nil {
		t.Fatal(err)
	}
	s.agent, _ = s.Admin.NewToken(wire.NewToken{Name: "builder"})
	s.plan = s.Admin.Plan("Launch", "todo", "doing", "done")
	return s
}

func (s *site) card(title, status string, deps ...string) wire.Task {
	s.t.Helper()
	return s.agent.Task(s.plan.ID, title, status, deps...)
}

// board opens the plan as the admin, and waits until it is live.
func (s *site) board() *tab {
	s.t.Helper()
	return s.boardIn(sharedChromium(s.t))
}

func (s *site) boardIn(c chromium) *tab {
	s.t.Helper()
	b := c.newTab(s.t)
	b.must(b.page.SetCookies([]*proto.NetworkCookieParam{{Name: "planboard_session", Value: s.session, URL: s.base}}))
	b.visit(s.base + "/plans/" + s.plan.ID)
	b.linkIs("live")
	return b
}

// stores waits for the server's own board to look like picture.
func (s *site) stores(picture string) {
	s.t.Helper()
	eventually(s.t, "the stored board", picture, func() string { return s.Admin.Picture(s.plan.ID) })
}

// proxy is the network between a browser and the server, for a test to cut.
type proxy struct {
	t    *testing.T
	path string
	next *httputil.ReverseProxy

	mu                      sync.Mutex
	sockets, requests       context.Context
	cutSockets, cutRequests context.CancelFunc
	// dropsUpgrades makes it a proxy that knows nothing of websockets.
	dropsUpgrades atomic.Bool
	// writes is locked to keep the browser's POSTs from the server.
	writes sync.RWMutex
}

// holdWrites keeps every POST waiting until release is called.
func (p *proxy) holdWrites() (release func()) {
	p.writes.Lock()
	release = sync.OnceFunc(p.writes.Unlock)
	p.t.Cleanup(release)
	return release
}

func (p *proxy) mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests, p.cutRequests = context.WithCancel(p.t.Context())
	p.sockets, p.cutSockets = context.WithCancel(p.requests)
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, p.path+"/") {
		p.t.Errorf("the browser asked for %s, outside %s", r.URL.Path, p.path)
	}
	if r.Method == http.MethodPost {
		p.writes.RLock()
		defer p.writes.RUnlock()
	}
	p.mu.Lock()
	line := p.requests
	if strings.HasSuffix(r.URL.Path, "/live") { // a socket, or the poll that stands in for one
		line = p.sockets
	}
	p.mu.Unlock()
	if line.Err() != nil {
		panic(http.ErrAbortHandler) // drops the connection
	}
	if p.dropsUpgrades.Load() {
		r.Header.Del("Upgrade")
		r.Header.Del("Connection")
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(line, cancel)()
	p.next.ServeHTTP(w, r.WithContext(ctx))
}
