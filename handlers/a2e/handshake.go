package a2e

import (
	"strings"
	"time"

	"github.com/planboard-dev/planboard/handlers/decode"
	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
)

// maxParallel is advice to the client. Messages that it sends at once are handled at once.
const maxParallel = 16

type handshakeReply struct {
	OK           bool         `json:"ok"`
	Reason       string       `json:"reason"`
	SessionID    string       `json:"session_id"`
	MaxParallel  int          `json:"max_parallel"`
	AcceptedCaps []capability `json:"accepted_caps"`
}

type capability struct {
	Capability string   `json:"capability"`
	Enabled    bool     `json:"enabled"`
	Metadata   struct{} `json:"metadata"`
}

func (d *door) shakeHands(req request) (any, error) {
	var in struct {
		AgentID   string   `json:"agent_id"`
		AgentCaps []string `json:"agent_caps"`
		AuthToken string   `json:"auth_token"`
	}
	if err := decode.Known(req.body, &in); err != nil {
		return nil, err
	}
	ctx, id := req.http.Context(), req.session.id
	by, err := d.identify(req, auth.Handshake{Token: strings.TrimSpace(in.AuthToken), Name: anonymousName(in.AgentID)})
	if fault.Is(err, fault.KindUnauthenticated) || by.RunEnded {
		d.refusals.Do(func() {
			d.app.Log.WarnContext(ctx, "refused an A2E handshake: pass a token from `planboard token create NAME` as the client's auth_token, "+
				"or serve with --a2e-anonymous to admit programs on this machine without one", "from", gate.Address(req.http))
		})
		return handshakeReply{Reason: "auth_failed", AcceptedCaps: []capability{}}, nil
	}
	if err != nil {
		return nil, err
	}
	shown, err := d.app.Auth.KeepHandshake(ctx, id, by)
	if err != nil {
		return nil, err
	}
	d.sessions.keep(id, &shown)
	return handshakeReply{OK: true, SessionID: id, MaxParallel: maxParallel, AcceptedCaps: []capability{{Capability: "planning", Enabled: true}}}, nil
}

// anonymousName is marked, so that a caller who proves nothing cannot pass for a person or a token.
func anonymousName(agentID string) string {
	if name, err := input.CleanName("agent_id", "a2e:"+agentID); err == nil && agentID != "" {
		return name
	}
	return "a2e:anonymous"
}

// identify judges a handshake, as it is made and again with each message.
func (d *door) identify(req request, shown auth.Handshake) (auth.Actor, error) {
	switch {
	case shown.Token != "":
		return d.gate.Token(req.http, shown.Token)
	case d.anonymous && gate.FromLocalProgram(req.http):
		by, err := d.app.Auth.Anonymous(req.http.Context(), req.session.id, shown.Name)
		if err != nil {
			return auth.Actor{}, err
		}
		return d.gate.Admit(req.http, by)
	}
	return auth.Actor{}, fault.Unauthenticated("unauthenticated", "this session has no token; shake hands with a planboard token as auth_token")
}

// caller returns whom a message acts as.
func (d *door) caller(req request) (auth.Actor, error) {
	shown := req.session.handshake()
	if shown == nil {
		return auth.Actor{}, fault.Unauthenticated("unauthenticated", "send handshake/req first, with a planboard token as auth_token")
	}
	by, err := d.identify(req, *shown)
	if by.RunEnded {
		return auth.Actor{}, board.RunEnded()
	}
	return by, err
}

func (d *door) ping(req request) (any, error) {
	if req.session.handshake() != nil {
		if _, err := d.caller(req); err != nil {
			return nil, err
		}
	}
	return struct {
		UptimeSeconds float64 `json:"uptime_seconds"`
	}{time.Since(d.started).Seconds()}, nil
}

func (d *door) shutDown(req request) (any, error) {
	if err := d.app.Auth.EndHandshake(req.http.Context(), req.session.id); err != nil {
		return nil, err
	}
	req.session.outbox.awaitDelivery(req.http.Context())
	d.sessions.forget(req.session.id)
	return nil, nil
}
