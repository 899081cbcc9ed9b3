package share

import (
	"context"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/static"
	"github.com/planboard-dev/planboard/wire"
)

const heartbeat = 15 * time.Second

// follow serves a share's socket. Asked plainly, it only says that the share still works.
func (d *door) follow(w http.ResponseWriter, r *http.Request, share shares.Opened) error {
	o, err := readOptions(r.URL.Query())
	if err != nil {
		return err
	}
	if !websocket.IsWebSocketUpgrade(r) {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	// A sandboxed frame has the origin "null", and only the share's origins can have framed it.
	if origin := r.Header.Get("Origin"); !d.gate.OwnOrigin(r) && origin != "null" && !share.Allows(origin) {
		return fault.Forbidden("cross_origin", "this share is limited to other origins")
	}
	done, err := d.app.Feed.Seat()
	if err != nil {
		return err
	}
	have := r.URL.Query().Get("have")
	return d.sockets.ServeAny(w, r, share.Viewer, share.PlanIDs, done, func(ctx context.Context, send func([]byte) error) error {
		stage, leave := d.join(share, o.Extent)
		defer leave()
		return stage.show(ctx, have, send)
	})
}

// show keeps a page, whose board has the digest have, at the stage's scene. One that falls behind skips ahead.
func (s *stage) show(ctx context.Context, have string, send func([]byte) error) error {
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for joining, greet := true, true; ; joining = false {
		s.mu.Lock()
		now, stale, err, changed := s.scene, s.stale, s.err, s.changed
		s.mu.Unlock()
		if err == nil && now != nil && (!joining || !stale || now.digest == have) {
			err, have, greet = now.bring(have, greet, send), now.digest, false
		}
		if err != nil {
			return err
		}
		select {
		case <-changed:
		case <-beat.C:
			greet = true
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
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
