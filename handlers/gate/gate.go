// Package gate holds what every HTTP door shares: who is calling and how often, the server's public
// address, and the status of each kind of fault.
package gate

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-chi/httprate"
	"golang.org/x/time/rate"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/fault"
)

const sessionCookie = "planboard_session"

// ContentPolicy allows nothing inline and nothing from elsewhere. That includes the images in a card's
// Markdown, which would tell a stranger who is reading. It does not say who may frame a page.
const ContentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'"

// Gate admits requests.
type Gate struct {
	app       *app.App
	base      *url.URL // nil if the address is taken from each request
	rateLimit int
	limiter   *httprate.RateLimiter
	outage    rate.Sometimes // keeps an outage to a line of log now and then
	open      context.Context
	drain     context.CancelFunc
}

// New returns a Gate. base may be nil. rateLimit is requests a second for each credential, or 0 for any.
func New(a *app.App, base *url.URL, rateLimit int) *Gate {
	g := &Gate{app: a, base: base, rateLimit: rateLimit, outage: rate.Sometimes{Interval: 10 * time.Second}}
	g.open, g.drain = context.WithCancel(context.Background())
	if rateLimit > 0 {
		g.limiter = httprate.NewRateLimiter(rateLimit, time.Second)
	}
	return g
}

// Actor returns the caller, by its bearer token or else its session cookie.
func (g *Gate) Actor(r *http.Request) (auth.Actor, error) {
	actor, err := g.authenticate(r)
	if err != nil {
		return auth.Actor{}, err
	}
	// Its reports still reach the run, which answers a repeat as before, and anything else with run_ended.
	if actor.RunEnded && (r.Method != http.MethodPost || !strings.Contains(r.URL.Path, "/runs/"+actor.RunID+"/")) {
		return auth.Actor{}, fault.Unauthenticated("run_ended", "this token's run has ended; stop working on its task")
	}
	return g.Admit(r, actor)
}

// Token is Actor for a door that takes no cookie. It admits the token of a run that has ended, which the
// door must refuse in its own words.
func (g *Gate) Token(r *http.Request, token string) (auth.Actor, error) {
	actor, err := g.app.Auth.Token(r.Context(), token)
	if err != nil {
		return auth.Actor{}, err
	}
	return g.Admit(r, actor)
}

// Admit counts a request against its caller's rate.
func (g *Gate) Admit(r *http.Request, actor auth.Actor) (auth.Actor, error) {
	if g.limiter != nil && g.limiter.OnLimit(discardHeaders{}, r, actor.CredentialID) {
		return auth.Actor{}, fault.TooFast(time.Second, "rate_limited", "this server takes %d requests a second from each token; slow down", g.rateLimit)
	}
	actor.Address = Address(r)
	return actor, nil
}

func (g *Gate) authenticate(r *http.Request) (auth.Actor, error) {
	if token, ok := Bearer(r); ok {
		return g.app.Auth.Token(r.Context(), token)
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return g.app.Auth.Session(r.Context(), cookie.Value)
	}
	return auth.Actor{}, fault.Unauthenticated("unauthenticated", `send the header "Authorization: Bearer TOKEN", or sign in`)
}

// Bearer returns the request's bearer token, if it has one.
func Bearer(r *http.Request) (string, bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

// discardHeaders takes headers that are not to be sent.
type discardHeaders struct{ http.ResponseWriter }

func (discardHeaders) Header() http.Header { return http.Header{} }

// SetSession gives the browser its session cookie.
func (g *Gate) SetSession(w http.ResponseWriter, r *http.Request, secret string) {
	g.SetCookie(w, r, sessionCookie, secret, auth.SessionLife)
}

// ClearSession takes the session cookie back.
func (g *Gate) ClearSession(w http.ResponseWriter, r *http.Request) {
	g.SetCookie(w, r, sessionCookie, "", -time.Second)
}

// SetCookie sets a cookie that scripts cannot read. A negative life takes it back.
func (g *Gate) SetCookie(w http.ResponseWriter, r *http.Request, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, MaxAge: int(life.Seconds()), Path: g.Prefix() + "/",
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(g.Origin(r), "https:"),
	})
}

// Prefix returns the path of the public address, such as "/board", or "".
func (g *Gate) Prefix() string {
	if g.base == nil {
		return ""
	}
	return g.base.Path
}

// Origin returns the scheme and host of the public address.
func (g *Gate) Origin(r *http.Request) string {
	switch {
	case g.base != nil:
		return g.base.Scheme + "://" + g.base.Host
	case r.TLS != nil, r.Header.Get("X-Forwarded-Proto") == "https": // a false claim harms only its sender
		return "https://" + r.Host
	default:
		return "http://" + r.Host
	}
}

// OwnOrigin reports whether a request comes from one of this server's pages, or from no page.
func (g *Gate) OwnOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	u, err := url.Parse(origin)
	return origin == "" || err == nil && (strings.EqualFold(u.Host, r.Host) || strings.EqualFold(origin, g.Origin(r)))
}

// URL returns the public address of a path.
func (g *Gate) URL(r *http.Request, path string) string { return g.Origin(r) + g.Prefix() + path }

// Address returns the network address that a request came from. Behind a trusted proxy, that is its client's.
func Address(r *http.Request) string {
	if host, _, err := net.SplitHostPort(r.RemoteAddr); err == nil {
		return host
	}
	return r.RemoteAddr
}

// Hold returns the context for a request that stays open. It ends when the actor loses access, as
// auth's Watch describes, or when the server drains.
func (g *Gate) Hold(ctx context.Context, by auth.Actor, plans ...string) (held context.Context, release func()) {
	ctx, stop := g.app.Auth.Watch(ctx, by, plans...)
	detach := context.AfterFunc(g.open, stop)
	return ctx, func() {
		detach()
		stop()
	}
}

// Drained is closed when Drain is called.
func (g *Gate) Drained() <-chan struct{} { return g.open.Done() }

// HoldFor is Hold for a request that may take longer than the server lets one take.
func (g *Gate) HoldFor(ctx context.Context, w http.ResponseWriter, by auth.Actor, longest time.Duration) (held context.Context, release func()) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(longest + time.Minute)) // net/http supports it
	return g.Hold(ctx, by)
}

// Drain ends every held request, and those that come later.
func (g *Gate) Drain() { g.drain() }

// Draining reports whether Drain has been called.
func (g *Gate) Draining() bool { return g.open.Err() != nil }

// ShuttingDown is the fault of a request that a draining server cannot serve.
func ShuttingDown() error {
	return &fault.Error{Kind: fault.KindUnavailable, Code: "shutting_down", Detail: "this server is shutting down", RetryAfter: time.Second}
}
