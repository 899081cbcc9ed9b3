package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/planboard-dev/planboard/internal/access/secret"
	"github.com/planboard-dev/planboard/internal/integrations/repos"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/db/embedded"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/app/demo"
	"github.com/planboard-dev/planboard/internal/integrations/webhooks"
	"github.com/planboard-dev/planboard/internal/notify/mail"
)

// The files that a server keeps in its data folder, beside the private Postgres.
const (
	AdminTokenFile  = "admin-token"
	SecretKeyFile   = "secret-key"
	DatabaseURLFile = "database-url"
	URLFile         = "url" // where the CLI finds the server that the admin token is for
)

const (
	drainWait    = 20 * time.Second // for requests in flight to finish at shutdown
	writeTimeout = 6 * time.Minute  // past the longest long poll
)

// Server is a running planboard.
type Server struct {
	App *app.App
	// URL is where it listens.
	URL string

	routes chi.Routes
	failed chan error
	undo   []func() error
	// diskIsFull is nil unless Postgres is the private one.
	diskIsFull func() bool
}

// Serve runs a server until ctx ends, and then drains it.
func Serve(ctx context.Context, settings Settings) error {
	s, err := Start(ctx, settings)
	if err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // it was asked to stop while it started
		}
		return err
	}
	select {
	case <-ctx.Done():
		settings.Log.Info("shutting down")
	case err = <-s.failed:
	}
	return errors.Join(err, s.Stop())
}

// Start returns a server that is answering, having said so on settings.Out. Stop it when done.
func Start(ctx context.Context, settings Settings) (*Server, error) {
	s := &Server{failed: make(chan error, 1)}
	if err := s.start(ctx, settings); err != nil {
		_ = s.Stop() // the first error is the one to tell
		return nil, err
	}
	return s, nil
}

// Routes returns every route, such as "GET /plans/{id}".
func (s *Server) Routes() (all []string) {
	_ = chi.Walk(s.routes, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		all = append(all, method+" "+pattern)
		return nil
	})
	return all
}

// Stop drains the server, and stops whatever it started.
func (s *Server) Stop() (err error) {
	for _, undo := range slices.Backward(s.undo) {
		err = errors.Join(err, undo())
	}
	s.undo = nil
	return err
}

func (s *Server) start(ctx context.Context, settings Settings) error {
	settings.Log = slog.New(safeLog{settings.Log.Handler()})
	p, err := settings.parse()
	if err != nil {
		return err
	}
	// First, so that a busy port is found before a database is started.
	listener, err := listen(settings.Addr)
	if err != nil {
		return err
	}
	s.undo = append(s.undo, func() error { _ = listener.Close(); return nil })
	if s.URL = listenURL(listener); p.tls != nil {
		s.URL = "https" + strings.TrimPrefix(s.URL, "http")
	}

	if settings.DatabaseURL == "" {
		if settings.DatabaseURL, err = s.startPostgres(ctx, settings); err != nil {
			return err
		}
		if err := backUpBeforeMigrating(ctx, settings); err != nil {
			return err
		}
	}
	site := s.URL
	if p.base != nil {
		site = p.base.String()
	}
	key := secret.Key{Text: settings.SecretKey, File: filepath.Join(settings.DataDir, SecretKeyFile)}
	s.App, err = app.Open(ctx, app.Settings{
		DatabaseURL: settings.DatabaseURL, DiskIsFull: s.diskIsFull, AdminToken: settings.AdminToken, Decompose: settings.Decompose, OIDC: settings.OIDC,
		WebhookAllow: webhooks.Guard(p.webhookAllow), KeepLogs: settings.KeepLogs, Log: settings.Log,
		BaseURL: settings.BaseURL,
		Forges:  repos.Settings{Key: key, Poll: settings.ForgePoll},
		Mail:    mail.Settings{Server: p.mail, Site: site, Key: key},
	})
	if err != nil {
		return err
	}
	s.undo = append(s.undo, s.App.Close)

	local := s.URL
	if p.tls != nil && p.base != nil {
		local = p.base.String() // the certificate is for that name
	}
	greeting, err := s.prepare(ctx, settings, local)
	if err != nil {
		return err
	}
	greeting.url = site
	s.serve(listener, p, settings)
	greeting.print(settings.Out)
	s.backUpNightly(settings)
	return nil
}

func listen(addr string) (net.Listener, error) {
	listener, err := net.Listen("tcp", addr)
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("address %s is already in use; stop what is listening there, or choose another with --addr", addr)
	case err != nil:
		return nil, fmt.Errorf("cannot listen on %q; --addr must look like 127.0.0.1:8766 (%w)", addr, err)
	}
	return listener, nil
}

func listenURL(listener net.Listener) string {
	addr := listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", addr.Port)
	}
	return "http://" + addr.String()
}

func (s *Server) startPostgres(ctx context.Context, settings Settings) (string, error) {
	postgres, err := embedded.Start(ctx, embedded.Options{Dir: settings.DataDir, Progress: settings.Out, Log: settings.Log})
	if err != nil {
		return "", err
	}
	s.diskIsFull = postgres.DiskIsFull
	// The URL changes with each start, and psql and pg_dump need it.
	path := filepath.Join(settings.DataDir, DatabaseURLFile)
	s.undo = append(s.undo, postgres.Stop, func() error { _ = os.Remove(path); return nil })
	return postgres.URL(), os.WriteFile(path, []byte(postgres.URL()+"\n"), 0o600)
}

// prepare makes what a first visitor needs: the ways in, and the demo if it was asked for. local is
// where the CLI on this machine should call.
func (s *Server) prepare(ctx context.Context, settings Settings, local string) (g greeting, err error) {
	g.tokenPath = filepath.Join(settings.DataDir, AdminTokenFile)
	admin, err := s.App.Auth.KeepLocalAdmin(ctx, g.tokenPath)
	if err != nil && settings.AdminToken != "" {
		// A server with its own token and database may have a read-only disk.
		settings.Log.Warn("going on with PLANBOARD_ADMIN_TOKEN alone", "error", err)
		g.tokenPath = ""
		admin, err = s.App.Auth.Token(ctx, settings.AdminToken)
	}
	if err != nil {
		return g, err
	}
	if g.tokenPath != "" {
		path := filepath.Join(settings.DataDir, URLFile)
		s.undo = append(s.undo, func() error { _ = os.Remove(path); return nil })
		if err := os.WriteFile(path, []byte(local+"\n"), 0o600); err != nil {
			return g, err
		}
	}
	if settings.Demo {
		if err := demo.Add(ctx, s.App, admin); err != nil {
			return g, fmt.Errorf("cannot add the demo plan: %w", err)
		}
	}
	g.setupCode, err = s.App.Auth.NewSetupCode(ctx)
	return g, err
}

func (s *Server) serve(listener net.Listener, p parsed, settings Settings) {
	doors := newDoors(s.App, p, settings)
	s.routes = doors.routes
	server := &http.Server{
		Handler:           doors,
		TLSConfig:         p.tls,
		ReadHeaderTimeout: 10 * time.Second,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(settings.Log.Handler(), slog.LevelWarn),
	}
	go func() {
		if p.tls != nil {
			s.failed <- server.ServeTLS(listener, "", "")
		} else {
			s.failed <- server.Serve(listener)
		}
	}()
	s.undo = append(s.undo, func() error {
		doors.gate.Drain()
		ctx, cancel := context.WithTimeout(context.Background(), drainWait)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			settings.Log.Warn("closing connections that did not finish in time")
			_ = server.Close()
		}
		doors.sockets.Wait()
		return nil
	})
}
