package sandbox

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/sandbox/entry"
)

const (
	insideWait = 4 * time.Second
	// firstOpenPort is the lowest that a program with no privilege can listen on.
	firstOpenPort = 1024
)

// These are on the sandbox's own loopback, where every port is free.
var (
	proxyAddress = Host{"127.0.0.1", 13128}
	boardAddress = Host{"127.0.0.1", 18766}
)

// BoardURL returns the board's address in a sandbox. It is never https: the runner must see each request to mark it.
func (s *Sandbox) BoardURL() string {
	return (&url.URL{Scheme: "http", Host: s.boardInside().String(), Path: s.board.Path}).String()
}

func (s *Sandbox) boardInside() Host {
	if host, _ := HostOf(s.board); s.board.Scheme == "http" && host.isLocalhost() && host.Port >= firstOpenPort {
		return Host{"127.0.0.1", host.Port}
	}
	return boardAddress
}

// listeners returns where a sandbox listens: for the proxy, for the board, and for each allowed port of loopback.
func (s *Sandbox) listeners() []Host {
	hosts := []Host{proxyAddress, s.boardInside()}
	for _, host := range s.policy.Hosts {
		if host.isLocalhost() {
			host.Name = "127.0.0.1"
		}
		if host.isLoopback() && host.Port >= firstOpenPort && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// networkVariables send every request to the proxy, those for loopback too, so that a refusal is always told.
func networkVariables() []string {
	variables := []string{"NO_PROXY=", "no_proxy=", "NODE_USE_ENV_PROXY=1"}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		variables = append(variables, name+"=http://"+proxyAddress.String())
	}
	return variables
}

// awaitStart returns a sandbox's listeners once its command has started, or else why it has not.
func awaitStart(inside line) (listeners []net.Listener, err error) {
	for err == nil {
		switch text, socket, _ := inside.receive(); {
		case text == entry.Started:
			return listeners, nil
		case socket == nil:
			err = errors.New(cmp.Or(text, "bwrap could not make the sandbox; the log says why"))
		default:
			var listener net.Listener
			if listener, err = net.FileListener(socket); err == nil {
				listeners = append(listeners, listener)
			}
			_ = socket.Close()
		}
	}
	for _, listener := range listeners {
		_ = listener.Close()
	}
	return nil, err
}

// serve has a sandbox's listeners served until ctx ends. It returns once the command has started, or why it has not.
func (r *Run) serve(ctx context.Context, inside line) error {
	listeners, err := awaitStart(inside)
	p, hosts := newProxy(ctx, r.gate, r.board, r.boardInside(), insideDialer(inside)), r.listeners()
	for i, listener := range listeners {
		switch hosts[i] {
		case proxyAddress:
			go p.serve(listener, p, nil)
		case r.boardInside():
			go p.serve(listener, p.toBoard, nil)
		default:
			go p.forward(listener, hosts[i])
		}
	}
	return err
}

// insideDialer returns a function that has the sandbox's first program connect to a port of its loopback.
func insideDialer(inside line) func(Host) (net.Conn, error) {
	var turn sync.Mutex
	dial := func(host Host) (net.Conn, error) {
		turn.Lock()
		defer turn.Unlock()
		_ = inside.SetDeadline(time.Now().Add(insideWait)) // it fails only if the write does
		if _, err := inside.Write([]byte(host.String())); err != nil {
			return nil, err
		}
		text, socket, err := inside.receive()
		defer socket.Close()
		if err != nil || socket == nil || text != host.String() {
			return nil, errors.New("nothing in the sandbox listens there")
		}
		return net.FileConn(socket)
	}
	return func(host Host) (net.Conn, error) {
		if host.Name != "localhost" {
			return dial(host)
		}
		if conn, err := dial(Host{"127.0.0.1", host.Port}); err == nil {
			return conn, nil
		}
		return dial(Host{"::1", host.Port})
	}
}
