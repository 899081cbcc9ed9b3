// Package mail sends email over SMTP: notifications, as a channel of package notify, and the links that lead into an account.
package mail

import (
	"context"
	"log/slog"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/access/secret"
	"github.com/planboard-dev/planboard/internal/notify"
	"github.com/planboard-dev/planboard/wire"
)

// Settings are what it takes to send mail.
type Settings struct {
	// Server is nil if no mail is to be sent.
	Server *Server
	// Site is the address that every link starts with. It never comes from a request.
	Site string
	// Key seals the code of an invitation that waits to be mailed.
	Key secret.Key
}

// Service sends mail.
type Service struct {
	Settings
	db   *db.DB
	auth *auth.Service
	log  *slog.Logger
}

// New returns a Service.
func New(database *db.DB, a *auth.Service, settings Settings, log *slog.Logger) *Service {
	return &Service{Settings: settings, db: database, auth: a, log: log}
}

// Enabled reports whether there is a mail server.
func (s *Service) Enabled() bool { return s.Server != nil }

// Name implements notify.Channel.
func (*Service) Name() string { return wire.ChannelEmail }

// Audience implements notify.Channel. Everyone has an address.
func (*Service) Audience() string { return `SELECT id FROM people` }

// Send implements notify.Channel.
func (s *Service) Send(ctx context.Context, to notify.Person, m notify.Message) error {
	l := letter{
		To: to.Email, ID: m.ID + "." + to.ID, Subject: m.Title, Site: s.Site, Parts: m.Parts, More: m.More,
		Action: m.Action, Link: s.Site + m.Path, Unsubscribe: s.Site + "/unsubscribe?code=" + to.StopCode,
	}
	if m.Tag != notify.TagOfSeveral {
		l.Thread = m.Tag
	}
	return s.post(ctx, l)
}
