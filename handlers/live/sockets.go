// Package live is the websocket door. It carries a plan's log outward; writes come in by the other doors.
package live

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// writeWait is how long a viewer may leave a message unread before it is dropped, to resume by seq.
	writeWait    = 10 * time.Second
	pingInterval = 25 * time.Second
	maxInbound   = 4 << 10
)

// The close codes that are planboard's own: 4000 plus the HTTP status that a new connection would get.
const (
	CloseUnauthenticated = 4000 + http.StatusUnauthorized
	CloseRoleLowered     = 4000 + http.StatusForbidden
	CloseNotFound        = 4000 + http.StatusNotFound
	CloseLogReset        = 4000 + http.StatusConflict
)

// Sockets serves websockets.
type Sockets struct {
	app      *app.App
	gate     *gate.Gate
	upgrader websocket.Upgrader
	open     sync.WaitGroup
}

// New returns a Sockets.
func New(a *app.App, g *gate.Gate) *Sockets {
	return &Sockets{app: a, gate: g, upgrader: websocket.Upgrader{
		HandshakeTimeout: writeWait,
		ReadBufferSize:   256,
		WriteBufferPool:  new(sync.Pool),
		CheckOrigin:      func(*http.Request) bool { return true }, // Serve has checked
		Error:            func(http.ResponseWriter, *http.Request, int, error) {},
	}}
}

// Pump sends messages until ctx ends or it cannot go on.
type Pump func(ctx context.Context, send func(message []byte) error) error

// Serve upgrades the request, and leaves pump running on the socket. It closes the follower. If it
// returns an error, nothing has been written.
func (s *Sockets) Serve(w http.ResponseWriter, r *http.Request, by auth.Actor, follower *feed.Follower, pump Pump) error {
	// A browser would send the session cookie from any page. It sends no token.
	if _, bearer := gate.Bearer(r); !bearer && !s.gate.OwnOrigin(r) {
		follower.Close()
		return fault.Forbidden("cross_origin", "a page on another origin cannot use your session; behind a proxy, set --base-url")
	}
	role, err := Role(r)
	if err != nil {
		follower.Close()
		return err
	}
	if role != "" {
		pump = s.whileRoleLasts(by, role, follower.PlanID(), pump)
	}
	return s.ServeAny(w, r, by, []string{follower.PlanID()}, follower.Close, pump)
}

// Role reads the role that a page was drawn for, which is "" if the request names none.
func Role(r *http.Request) (wire.Role, error) {
	role := wire.Role(r.URL.Query().Get("role"))
	if role == "" {
		return "", nil
	}
	return role, input.CheckChoice("role", role, wire.Roles)
}

// whileRoleLasts ends a pump once the actor has less than a role on the plan. A page asks for the role that it was
// drawn for, and so learns when its controls are out of date.
func (s *Sockets) whileRoleLasts(by auth.Actor, role wire.Role, planID string, pump Pump) Pump {
	return func(ctx context.Context, send func([]byte) error) error {
		if err := by.Can(role, planID); err != nil {
			return err
		}
		ctx, stop := s.app.Auth.WatchRole(ctx, by, role, planID)
		defer stop()
		err := pump(ctx, send)
		return cmp.Or(context.Cause(ctx), err)
	}
}

// ServeAny is Serve for a caller that no cookie admitted, from any origin. The socket lasts while by sees the
// plans. It calls done at the end, also if it returns an error.
func (s *Sockets) ServeAny(w http.ResponseWriter, r *http.Request, by auth.Actor, plans []string, done func(), pump Pump) error {
	s.open.Add(1) // while the HTTP server still counts this request, so that Wait cannot miss it
	conn, err := s.upgrader.Upgrade(w, r, nil)
	if err != nil {
		done()
		s.open.Done()
		return fault.Unreadable("not_a_websocket", "this address speaks websocket (version 13); have any proxy pass the Upgrade header on, or poll the plan's events")
	}
	// The handler returns, so that an idle socket does not keep the request and the server's buffers.
	go func() {
		defer s.open.Done()
		panics.Log(s.app.Log, "a socket", func() {
			defer done()
			s.run(conn, by, plans, pump)
		})
	}()
	return nil
}

// Wait returns when every socket has closed, which they do when the gate drains.
func (s *Sockets) Wait() { s.open.Wait() }

func (s *Sockets) run(conn *websocket.Conn, by auth.Actor, plans []string, pump Pump) {
	defer conn.Close()
	ctx, release := s.gate.Hold(context.Background(), by, plans...)
	defer release()

	peerGone := make(chan struct{})
	go func() {
		defer close(peerGone)
		defer release()
		panics.Log(s.app.Log, "a socket", func() { discardInbound(conn) })
	}()
	stopPings := s.ping(conn)
	defer stopPings()

	err := pump(ctx, func(message []byte) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := conn.SetWriteDeadline(time.Now().Add(writeWait)); err != nil {
			return err
		}
		return conn.WriteMessage(websocket.TextMessage, message)
	})
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if conn.WriteControl(websocket.CloseMessage, closeMessage(err), time.Now().Add(time.Second)) == nil {
		// Closing before the peer answers could reset the connection, and lose the reason.
		select {
		case <-peerGone:
		case <-time.After(time.Second):
		}
	}
}

// discardInbound reads so that pings and closes are answered, until the connection ends.
func discardInbound(conn *websocket.Conn) {
	conn.SetReadLimit(maxInbound)
	for {
		if _, _, err := conn.NextReader(); err != nil {
			return
		}
	}
}

// ping keeps proxies from closing a quiet socket, and makes TCP notice a peer that has vanished.
func (s *Sockets) ping(conn *websocket.Conn) (stop func() bool) {
	var timer *time.Timer
	send := func() {
		if conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeWait)) == nil {
			timer.Reset(pingInterval)
		}
	}
	timer = time.AfterFunc(time.Hour, func() {
		if panics.Log(s.app.Log, "a socket", send) {
			_ = conn.Close() // its reader then ends the socket
		}
	})
	timer.Reset(pingInterval) // only now, so that the function cannot run before timer is set
	return timer.Stop
}

func closeMessage(err error) []byte {
	switch {
	case fault.Is(err, fault.KindUnauthenticated):
		return websocket.FormatCloseMessage(CloseUnauthenticated, "unauthenticated")
	case fault.Is(err, fault.KindForbidden):
		return websocket.FormatCloseMessage(CloseRoleLowered, "forbidden")
	case fault.Is(err, fault.KindNotFound):
		return websocket.FormatCloseMessage(CloseNotFound, "not_found")
	case fault.Is(err, fault.KindConflict):
		return websocket.FormatCloseMessage(CloseLogReset, "log_reset")
	case err == nil, errors.Is(err, context.Canceled):
		return websocket.FormatCloseMessage(websocket.CloseGoingAway, "reconnect with since")
	default:
		return websocket.FormatCloseMessage(websocket.CloseTryAgainLater, "reconnect with since")
	}
}
