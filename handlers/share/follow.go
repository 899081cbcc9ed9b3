package share

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/static"
	"github.com/planboard-dev/planboard/wire"
)

const (
	heartbeat = 15 * time.Second
	// pollerStay keeps a stage open from one poll to the next, so that pages which poll also share their reads.
	pollerStay = 10 * time.Second
	// sandboxed is the origin of a sandboxed frame. It may follow, since only the share's origins can have framed it.
	sandboxed = "null"
)

// follow serves a share's socket. A page that cannot open one polls the same URL. Asked plainly, it only says that
// the share still works.
func (d *door) follow(w http.ResponseWriter, r *http.Request, share shares.Opened) error {
	o, err := readOptions(r.URL.Query())
	if err != nil {
		return err
	}
	have, origin := r.URL.Query().Get("have"), r.Header.Get("Origin")
	if r.URL.Query().Has("poll") {
		if origin == sandboxed {
			w.Header().Set("Access-Control-Allow-Origin", origin)
		}
		return d.answerPoll(w, r, share, o.Extent, have)
	}
	if !websocket.IsWebSocketUpgrade(r) {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	if !d.gate.OwnOrigin(r) && origin != sandboxed && !share.Allows(origin) {
		return fault.Forbidden("cross_origin", "this share is limited to other origins")
	}
	done, err := d.app.Feed.Seat()
	if err != nil {
		return err
	}
	return d.sockets.ServeAny(w, r, share.Viewer, share.PlanIDs, done, func(ctx context.Context, send func([]byte) error) error {
		stage, leave := d.join(share, o.Extent)
		defer leave()
		return stage.show(ctx, have, send)
	})
}

// answerPoll sends the frames that a new socket would get at once.
func (d *door) answerPoll(w http.ResponseWriter, r *http.Request, share shares.Opened, extent shares.Extent, have string) error {
	stage, leave := d.join(share, extent)
	defer time.AfterFunc(pollerStay, leave)
	now, _, err := stage.firstScene(r.Context(), have)
	if err != nil {
		return err
	}
	var frames []json.RawMessage
	err = now.bring(have, true, func(frame []byte) error {
		frames = append(frames, frame)
		return nil
	})
	if err != nil {
		return err
	}
	return sendJSON(w, frames)
}

// firstScene waits for a scene that is no older than a page whose board has the digest have. The channel is closed
// when the stage has moved on from it.
func (s *stage) firstScene(ctx context.Context, have string) (*scene, <-chan struct{}, error) {
	for joining := true; ; joining = false {
		s.mu.Lock()
		now, stale, err, changed := s.scene, s.stale, s.err, s.changed
		s.mu.Unlock()
		if err != nil || now != nil && (!joining || !stale || now.digest == have) {
			return now, changed, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, nil, fault.Unavailable(ctx.Err())
		}
	}
}

// show keeps a page, whose board has the digest have, at the stage's scene. One that falls behind skips ahead.
func (s *stage) show(ctx context.Context, have string, send func([]byte) error) error {
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	now, changed, err := s.firstScene(ctx, have)
	for greet := true; err == nil; {
		if err := now.bring(have, greet, send); err != nil {
			return err
		}
		have, greet = now.digest, false
		select {
		case <-changed:
		case <-beat.C:
			greet = true
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		s.mu.Lock()
		now, changed, err = s.scene, s.changed, s.err
		s.mu.Unlock()
	}
	return err
}

// bring sends what a page lacks and, if greet is set, word that it is current and of which program serves it.
func (s *scene) bring(have string, greet bool, send func([]byte) error) (err error) {
	if have != s.digest {
		message := s.delta
		if have != s.from || message == nil {
			if message, err = s.whole(); err != nil {
				return err
			}
		}
		err = send(message)
	}
	if err != nil || !greet {
		return err
	}
	greeting, _ := wire.Encode(frame{Digest: s.digest, Build: static.Build()}) // two strings always encode
	return send(greeting)
}
