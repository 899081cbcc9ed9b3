package web

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/access/sso"
	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/internal/integrations/repos"
	"github.com/planboard-dev/planboard/internal/notify/mail"
	"github.com/planboard-dev/planboard/wire"
)

// Settings are what a server needs to start. docs/reference/settings.md describes each.
type Settings struct {
	Addr        string
	DataDir     string
	DatabaseURL string // empty for the private Postgres
	BaseURL     string
	AdminToken  string
	OIDC        sso.Settings
	KeepLogs    time.Duration
	RateLimit   int
	Demo        bool
	Decompose   decompose.Settings
	// BackupKeep is how many nightly backups stay in BackupDir. With 0, none is taken.
	BackupKeep int
	BackupDir  string
	// A2EAnonymous admits A2E callers on this machine as members, with no token.
	A2EAnonymous bool
	// TrustedProxies and WebhookAllow are addresses and ranges.
	TrustedProxies, WebhookAllow []string
	TLSCert, TLSKey              string
	MetricsToken                 string
	// SecretKey seals forges' tokens. If it is empty, the key is SecretKeyFile in DataDir.
	SecretKey string
	// ForgePoll is how often a forge is asked, or 0 for the default.
	ForgePoll time.Duration
	// SMTPURL and MailFrom are both empty if no mail is to be sent.
	SMTPURL, MailFrom string
	// Out takes what is meant for the person who started the server.
	Out io.Writer
	Log *slog.Logger
}

const minSecretKeyChars = 16

// ErrForgePoll refuses a --forge-poll that is too short.
var ErrForgePoll = errors.New("--forge-poll must be a time of 1s or more, such as 30s")

// parsed is what settings that are text stand for.
type parsed struct {
	base                  *url.URL // nil if it is taken from each request
	proxies, webhookAllow networks
	tls                   *tls.Config
	mail                  *mail.Server
}

// parse refuses bad settings before anything is started.
func (s Settings) parse() (p parsed, err error) {
	if err := s.check(); err != nil {
		return p, err
	}
	if p.proxies, err = parseNetworks("--trusted-proxies", s.TrustedProxies); err != nil {
		return p, err
	}
	if p.webhookAllow, err = parseNetworks("--webhook-allow", s.WebhookAllow); err != nil {
		return p, err
	}
	if p.mail, err = mail.ParseServer(s.SMTPURL, s.MailFrom); err != nil {
		return p, err
	}
	if p.tls, err = tlsConfig(s); err == nil && s.BaseURL != "" {
		p.base, err = parseBaseURL(s.BaseURL)
	}
	return p, err
}

func (s Settings) check() error {
	if s.BackupKeep < 0 {
		return errors.New("--backup-keep must be a number of nightly backups, or 0 for none")
	}
	if s.RateLimit < 0 {
		return errors.New("--rate-limit must be a number of requests a second, or 0 for no limit")
	}
	if s.Decompose.Timeout < 0 {
		return errors.New("--model-timeout must be a time such as 90s or 10m")
	}
	if s.KeepLogs < 0 {
		return errors.New("--keep-run-logs must be a time such as 720h, or 0 for ever")
	}
	if s.ForgePoll != 0 && s.ForgePoll < repos.MinPoll {
		return ErrForgePoll
	}
	if s.SecretKey != "" && len(strings.TrimSpace(s.SecretKey)) < minSecretKeyChars {
		return fmt.Errorf("PLANBOARD_SECRET_KEY must have %d characters or more; make one with: openssl rand -hex 32", minSecretKeyChars)
	}
	if s.DataDir == "" {
		return errors.New("there is no data folder; name one with --data-dir")
	}
	if s.AdminToken != "" {
		if err := auth.CheckAdminToken(s.AdminToken); err != nil {
			return fmt.Errorf("PLANBOARD_ADMIN_TOKEN %w", err)
		}
	}
	if err := auth.CheckAdminToken(s.MetricsToken); s.MetricsToken != "" && err != nil {
		return fmt.Errorf("PLANBOARD_METRICS_TOKEN %w", err)
	}
	if host, _, _ := net.SplitHostPort(s.Addr); s.A2EAnonymous && (s.BaseURL != "" || len(s.TrustedProxies) > 0 || !gate.IsLoopback(host)) {
		return errors.New("--a2e-anonymous needs a loopback --addr, no --base-url and no --trusted-proxies, since what comes through a proxy looks local; " +
			"give A2E clients a token as their auth_token instead")
	}
	return checkOIDC(s.OIDC)
}

var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

func parseBaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" ||
		base.User != nil || base.RawQuery != "" || base.Fragment != "" || !plainPath.MatchString(base.Path) {
		return nil, errors.New("--base-url must look like https://example.com or https://example.com/board")
	}
	// As browsers write an origin.
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[base.Scheme]
	base.Host = strings.TrimSuffix(strings.ToLower(base.Host), defaultPort)
	return base, nil
}

func checkOIDC(oidc sso.Settings) error {
	issuer, err := url.Parse(oidc.Issuer)
	switch {
	case oidc.Issuer == "" && oidc.ClientID == "" && len(oidc.Domains) == 0:
		return nil
	case err != nil, issuer.Scheme != "https" && (issuer.Scheme != "http" || !gate.IsLoopback(issuer.Hostname())):
		return errors.New("--oidc-issuer must be the provider's https address, such as https://accounts.example.com")
	case oidc.ClientID == "":
		return errors.New("--oidc-issuer needs --oidc-client-id")
	case oidc.Role != "" && oidc.Role != wire.RoleViewer && oidc.Role != wire.RoleMember:
		return errors.New("--oidc-role must be viewer or member; admins are named on the People page")
	}
	return nil
}
