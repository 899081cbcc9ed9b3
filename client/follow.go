package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/wire"
)

const (
	closeRevoked  = 4401
	closeLogReset = 4409

	maxEventBytes = 16 << 20
	// A link that is cut without a word is noticed when it has been silent, despite pings, for deadAfter.
	pingEvery = 15 * time.Second
	deadAfter = 45 * time.Second

	// While no socket opens, a follower polls for pollSpell between tries, in long polls of pollWait.
	pollSpell = time.Minute
	pollWait  = 25 * time.Second
)

// Position is a place in a plan's log.
type Position struct {
	// Seq is the last event that the reader has, or 0 to read from the start.
	Seq int64
	// Epoch is the plan's, as the reader knows it, or 0 if it does not.
	Epoch int
}

// After returns the position just after everything that a plan, or a board's plan, shows.
func After(plan wire.Plan) Position { return Position{Seq: plan.Seq, Epoch: plan.Epoch} }

func (p Position) query() url.Values {
	return query(map[string]string{"since": strconv.FormatInt(p.Seq, 10), "epoch": positive(p.Epoch)})
}

// Follow yields a plan's events after a position as they happen, each once and in order. If the link breaks,
// it connects again and goes on from the last event. Behind a proxy that refuses websockets, it uses long polls.
//
// It ends by yielding an error: the context's; log_reset, after which the board must be read again;
// unauthenticated, if the token was revoked; or *Unreachable, if the server stayed away for longer than
// WithRetryFor allows.
func (c *Client) Follow(ctx context.Context, planID string, from Position) iter.Seq2[wire.Event, error] {
	return func(yield func(wire.Event, error) bool) {
		if err := c.follow(ctx, planID, from, func(event wire.Event) bool { return yield(event, nil) }); err != nil {
			yield(wire.Event{}, err)
		}
	}
}

// follow returns nil only when deliver has had enough.
func (c *Client) follow(ctx context.Context, planID string, at Position, deliver func(wire.Event) bool) error {
	if at.Epoch == 0 { // without it, a restore between two connections could go unnoticed
		plan, err := c.Plan(ctx, planID)
		if err != nil {
			return err
		}
		at.Epoch = plan.Epoch
	}
	pause, spell := firstPause, time.Duration(0)
	advance := func(event wire.Event) bool {
		at.Seq, pause = event.Seq, firstPause
		return deliver(event)
	}
	for {
		socket, err := c.dial(ctx, planID, at)
		if err != nil {
			// If the fault is not the socket's alone, the poll meets it too, and waits it out or says what it is.
			if more, err := c.poll(ctx, planID, &at, spell, advance); !more {
				return err
			}
			spell = pollSpell // not at first, since the server may only have been starting again
			continue
		}
		spell = 0
		err = listen(ctx, socket, advance)
		if _, broke := errors.AsType[*setback](err); !broke {
			return err
		}
		if err := sleep(ctx, jitter(pause)); err != nil {
			return err
		}
		pause = min(2*pause, longestPause)
	}
}

// poll delivers the events after a position, which deliver moves on, for about as long as spell. It asks at least
// once, and reports whether to go on.
func (c *Client) poll(ctx context.Context, planID string, at *Position, spell time.Duration, deliver func(wire.Event) bool) (more bool, err error) {
	for end := time.Now().Add(spell); ; {
		events, err := c.Events(ctx, planID, *at, min(spell, pollWait))
		if err != nil {
			return false, err
		}
		for _, event := range events {
			if !deliver(event) {
				return false, nil
			}
		}
		if !time.Now().Before(end) {
			return true, nil
		}
	}
}

func (c *Client) dial(ctx context.Context, planID string, at Position) (*websocket.Conn, error) {
	address, err := c.address(path("/plans/%s/live", planID), at.query())
	if err != nil {
		return nil, err
	}
	address.Scheme = strings.Replace(address.Scheme, "http", "ws", 1)
	dialer := *websocket.DefaultDialer
	if transport, ok := c.http.Transport.(*http.Transport); ok {
		dialer.Proxy, dialer.NetDialContext = transport.Proxy, transport.DialContext
		if config := transport.TLSClientConfig.Clone(); config != nil {
			config.NextProtos = nil // the handshake needs HTTP/1.1
			dialer.TLSClientConfig = config
		}
	}
	socket, answer, err := dialer.DialContext(ctx, address.String(), http.Header{"Authorization": {"Bearer " + c.token}})
	if answer != nil {
		_ = answer.Body.Close() // a poll says better why it was refused
	}
	return socket, err
}

// listen delivers the events of one connection, and closes it.
func listen(ctx context.Context, socket *websocket.Conn, deliver func(wire.Event) bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer socket.Close()
		for sleep(ctx, pingEvery) == nil {
			_ = socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(pingEvery)) // the read fails too
		}
	}()
	alive := func(string) error { return socket.SetReadDeadline(time.Now().Add(deadAfter)) }
	socket.SetPongHandler(alive)
	socket.SetReadLimit(maxEventBytes)
	for {
		_ = alive("") // the read fails too
		_, message, err := socket.ReadMessage()
		if err != nil {
			return closed(err)
		}
		var event wire.Event
		if err := json.Unmarshal(message, &event); err != nil {
			return fmt.Errorf("read an event: %w", err)
		}
		if !deliver(event) {
			return nil
		}
	}
}

// closed gives a socket's end the error that connecting again would meet.
func closed(err error) error {
	switch {
	case websocket.IsCloseError(err, closeRevoked):
		return &wire.Problem{
			Title: "Unauthorized", Status: http.StatusUnauthorized, Code: "unauthenticated",
			Detail: "the token was revoked, has expired or has lost its access; get another",
		}
	case websocket.IsCloseError(err, closeLogReset):
		return &wire.Problem{
			Title: "Conflict", Status: http.StatusConflict, Code: "log_reset",
			Detail: "the plan's log was reset; read the board again",
		}
	case errors.Is(err, websocket.ErrReadLimit):
		return fmt.Errorf("an event is over %d MB", maxEventBytes>>20)
	}
	return &setback{error: err}
}
