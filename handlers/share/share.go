// Package share is the door for those who have a share's link. It takes no cookie and no token, changes
// nothing, and is the only part of the server that may be framed.
package share

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/static"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/share"
)

// endedHeader tells a page that a 404 is the share's, and not that of a proxy with no server behind it.
const endedHeader = "Planboard-Share-Ended"

type door struct {
	app     *app.App
	gate    *gate.Gate
	sockets *live.Sockets
	stages  stages
}

// Mount adds the routes of shares.
func Mount(r chi.Router, a *app.App, g *gate.Gate, s *live.Sockets) {
	d := &door{app: a, gate: g, sockets: s, stages: stages{open: map[stageKey]*stage{}}}
	const root = shares.Path + "{secret}"
	r.Get(root, d.opened(d.showBoard))
	r.Get(root+"/live", d.opened(d.follow))
	r.Get(root+"/board.json", d.opened(d.sendBoard))
	r.Get(root+"/badge.svg", d.opened(d.drawBadge))
	r.Get(root+"/charts/{chart}", d.opened(d.showChart))
	r.Get("/embed.js", func(w http.ResponseWriter, r *http.Request) { static.ServeStable(w, r, "js/embed.js") })
}

// handler answers a request, or writes nothing and returns why not.
type handler func(w http.ResponseWriter, r *http.Request, share shares.Opened) error

func (d *door) opened(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(kit.WithPrefix(r.Context(), d.gate.Prefix()))
		share, err := d.app.Shares.Open(r.Context(), chi.URLParam(r, "secret"))
		setHeaders(w.Header(), r, share)
		if fault.Is(err, fault.KindNotFound) {
			w.Header().Set(endedHeader, "true")
		}
		if err == nil {
			_, err = d.gate.Admit(r, share.Viewer)
		}
		if err == nil {
			err = handle(w, r, share)
		}
		if err != nil {
			d.fail(w, r, err)
		}
	}
}

// setHeaders lets the share's origins frame and read the answer. For the zero share, whose answer only says
// that there is none, that is any origin.
func setHeaders(header http.Header, r *http.Request, share shares.Opened) {
	policy := gate.ContentPolicy
	if len(share.Origins) == 0 {
		header.Set("Access-Control-Allow-Origin", "*")
	} else {
		policy += "; frame-ancestors 'self' " + strings.Join(share.Origins, " ") // 'self' is for the preview
		if origin := r.Header.Get("Origin"); share.Allows(origin) {
			header.Set("Access-Control-Allow-Origin", origin)
		}
	}
	header.Set("Content-Security-Policy", policy)
	header.Del("X-Frame-Options")
	header.Set("Access-Control-Expose-Headers", endedHeader)
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Robots-Tag", "noindex")
}

func (d *door) fail(w http.ResponseWriter, r *http.Request, err error) {
	if !strings.Contains(r.Header.Get("Accept"), "text/html") {
		d.gate.Fail(w, r, err)
		return
	}
	f, status := d.gate.Refuse(w, r, err)
	if f.Kind != fault.KindInvalid {
		w.Header().Set("Refresh", "60") // a wall screen has nobody to reload it
	}
	message := kit.Sentence(f)
	if f.Field != "" {
		message = f.Message()
	}
	_ = kit.Send(w, r, status, kit.HTML, views.Failure(message)) // there is nothing simpler to fall back on
}

func sendJSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // fails only if the reader has gone
	return nil
}
