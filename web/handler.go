// Package web builds the server: its router and middleware, and its start and shutdown.
package web

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/planboard-dev/planboard/handlers/a2e"
	"github.com/planboard-dev/planboard/handlers/api"
	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/handlers/hooks"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/handlers/mcp"
	"github.com/planboard-dev/planboard/handlers/share"
	"github.com/planboard-dev/planboard/handlers/ui"
	"github.com/planboard-dev/planboard/internal/app"
)

const (
	maxFormBytes   = 4 << 20
	maxUploadBytes = 16 << 20
	readyWait      = 2 * time.Second
)

// doors is every route of one server.
type doors struct {
	http.Handler
	routes  chi.Routes
	gate    *gate.Gate
	sockets *live.Sockets
}

func newDoors(a *app.App, p parsed, settings Settings) doors {
	g := gate.New(a, p.base, settings.RateLimit)
	sockets, m := live.New(a, g), newMetrics(a, settings.MetricsToken)

	router := chi.NewRouter()
	router.Use(identify(p.proxies), observe(a.Log, m), recoverPanics(g), securityHeaders, boundTransfers(g, maxInTransit))
	if p.tls != nil && p.base != nil {
		router.Use(middleware.SetHeader("Strict-Transport-Security", "max-age=31536000"))
	}
	router.MethodNotAllowed(func(w http.ResponseWriter, _ *http.Request) { gate.WrongMethod(w, "GET, POST, PUT, PATCH, DELETE") })
	router.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	router.Get("/readyz", ready(a, g))
	router.Get("/metrics", m.serve(g))
	router.Handle(mcp.Path, mcp.New(a, g))
	hooks.Mount(router, a, g)
	share.Mount(router, a, g, sockets)
	a2e.Mount(router, a, g, settings.A2EAnonymous)

	takesCookies := router.With(sameOrigin(g, p.base))
	takesCookies.Mount(api.Root, api.New(a, g, sockets))
	takesCookies.With(limitForms).Mount("/", ui.New(a, g, sockets))
	return doors{Handler: underPrefix(g.Prefix(), headAsGet(router)), routes: router, gate: g, sockets: sockets}
}

func ready(a *app.App, g *gate.Gate) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), readyWait)
		defer cancel()
		err := a.Health.Check(ctx)
		if g.Draining() {
			err = gate.ShuttingDown()
		}
		if err != nil {
			g.Fail(w, r, err)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	}
}

// limitForms gives a file more room than text. Its route reads it only once it knows the caller.
func limitForms(next http.Handler) http.Handler {
	forms, uploads := middleware.RequestSize(maxFormBytes)(next), middleware.RequestSize(maxUploadBytes)(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch mediaType := r.Header.Get("Content-Type"); {
		case mediaType == "application/octet-stream":
			uploads.ServeHTTP(w, r)
		case !strings.HasPrefix(mediaType, "multipart/form-data"):
			forms.ServeHTTP(w, r)
		case r.URL.Path == ui.ImportPath:
			next.ServeHTTP(w, r)
		default:
			uploads.ServeHTTP(w, r)
		}
	})
}
