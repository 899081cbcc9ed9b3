package sandbox

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/netutil"
)

const (
	// maxConnections bounds what one listener takes of the runner's files and memory.
	maxConnections = 256
	headerWait     = 30 * time.Second
	// via marks a request as passed on, so the board never takes it for a local program's.
	via = "1.1 planboard-sandbox"
)

var silent = log.New(io.Discard, "", 0)

// proxy serves one command's connections, until its context ends.
type proxy struct {
	*gate
	ctx context.Context //nolint:containedctx // it is the proxy's lifetime
	// inside is the board's address in the sandbox, and dialInside reaches the command's own servers.
	inside     Host
	dialInside func(Host) (net.Conn, error)
	toBoard    http.Handler
	toOthers   http.Handler
}

func newProxy(ctx context.Context, g *gate, board *url.URL, inside Host, dialInside func(Host) (net.Conn, error)) *proxy {
	p := &proxy{gate: g, ctx: ctx, inside: inside, dialInside: dialInside}
	p.toBoard = passOn(http.DefaultTransport, func(out *http.Request) {
		out.URL.Scheme, out.URL.Host, out.Host = board.Scheme, board.Host, ""
		out.Header.Del("X-Request-Id") // a board that trusts this machine as its proxy would believe it
	})
	others := &http.Transport{DisableCompression: true, MaxIdleConns: 16, DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
		host, err := ParseHost(address)
		if err != nil {
			return nil, err
		}
		return p.connect(ctx, host)
	}}
	context.AfterFunc(ctx, others.CloseIdleConnections)
	// The request's Host is its URL's. It names the host that was allowed, and no other at that address.
	p.toOthers = passOn(others, func(*http.Request) {})
	return p
}

func passOn(transport http.RoundTripper, rewrite func(out *http.Request)) http.Handler {
	return &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: silent,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.RawQuery = r.In.URL.RawQuery // even one that Go would not parse
			rewrite(r.Out)
			r.Out.Header.Set("Via", via)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { answerError(w, err) },
	}
}

func answerError(w http.ResponseWriter, err error) {
	status := http.StatusBadGateway
	if _, refused := errors.AsType[*Refusal](err); refused || errors.Is(err, errBoardByAnotherName) {
		status = http.StatusForbidden
	}
	http.Error(w, err.Error(), status)
}

// connect tries the sandbox's own loopback first, so that a worker reaches a server that it has started.
func (p *proxy) connect(ctx context.Context, host Host) (net.Conn, error) {
	if host.isLoopback() && !p.allows(host) {
		if conn, err := p.dialInside(host); err == nil {
			return conn, nil
		}
	}
	return p.dial(ctx, host)
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, err := HostOf(r.URL)
	switch isBoard := p.board.covers(host) || p.inside.covers(host); {
	case err != nil || strings.HasPrefix(host.Name, "*") || r.Method != http.MethodConnect && r.URL.Scheme != "http":
		http.Error(w, "This is the sandbox's proxy. Ask it for an http URL, or to CONNECT to a host and a port.", http.StatusBadRequest)
	case r.Method == http.MethodConnect && isBoard: // the tunnel ends here, so that each request in it is marked too
		if conn, ok := accept(w); ok {
			ending := &oneConnection{next: conn, done: make(chan struct{})}
			p.serve(ending, p.toBoard, ending.watch)
		}
	case r.Method == http.MethodConnect:
		p.tunnel(w, r, host)
	case isBoard:
		p.toBoard.ServeHTTP(w, r)
	default:
		p.toOthers.ServeHTTP(w, r)
	}
}

func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request, host Host) {
	far, err := p.connect(r.Context(), host)
	if err != nil {
		answerError(w, err)
		return
	}
	defer far.Close()
	if near, ok := accept(w); ok {
		p.join(near, far)
	}
}

// serve returns once the listener is closed.
func (p *proxy) serve(listener net.Listener, handler http.Handler, watch func(net.Conn, http.ConnState)) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerWait, ErrorLog: silent, ConnState: watch,
		BaseContext: func(net.Listener) context.Context { return p.ctx },
	}
	defer context.AfterFunc(p.ctx, func() { _ = server.Close() })()
	_ = server.Serve(netutil.LimitListener(listener, maxConnections))
}

// forward joins each connection to an allowed port of the machine's loopback, for programs that use no proxy there.
func (p *proxy) forward(listener net.Listener, host Host) {
	defer context.AfterFunc(p.ctx, func() { _ = listener.Close() })()
	for room := make(chan struct{}, maxConnections); ; {
		room <- struct{}{}
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer func() { _, _ = near.Close(), <-room }()
			if far, err := p.dial(p.ctx, host); err == nil {
				p.join(near, far)
			}
		}()
	}
}

// join copies both ways, until both sides have finished.
func (p *proxy) join(near, far net.Conn) {
	closeBoth := func() { _, _ = near.Close(), far.Close() }
	defer closeBoth()
	defer context.AfterFunc(p.ctx, closeBoth)()
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		if half, ok := to.(interface{ CloseWrite() error }); !ok || half.CloseWrite() != nil {
			closeBoth()
		}
	}
	var both sync.WaitGroup
	both.Go(func() { pass(far, near) })
	pass(near, far)
	both.Wait()
}
