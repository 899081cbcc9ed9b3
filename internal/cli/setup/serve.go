package setup

import (
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/internal/documents/decompose/providers"
	"github.com/planboard-dev/planboard/internal/integrations/repos"
	"github.com/planboard-dev/planboard/web"
)

func serveCommand() *cobra.Command {
	var settings web.Settings
	var model, modelURL, logFormat, logLevel string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server, with a Postgres of its own unless you name one",
		Long: `Run the server, with a Postgres of its own unless you name one.

Each flag can also be set as PLANBOARD_<NAME>, such as PLANBOARD_DATA_DIR.
PLANBOARD_ADMIN_TOKEN (24 characters or more) is a bearer token with admin
rights, for unattended set-up. PLANBOARD_MODEL_KEY is the key for --model, and
PLANBOARD_METRICS_TOKEN the bearer token that reads /metrics.
PLANBOARD_SECRET_KEY encrypts the secrets that the server keeps, in place of a file in the data folder.`,
		Example: `  planboard serve --demo
  planboard serve --addr :8766 --base-url https://example.com/board --database-url postgres://planboard@db/planboard`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags := cmd.Flags(); flags.Changed("url") || flags.Changed("token") || flags.Changed("plan") {
				return command.Usagef("--url, --token and --plan are for commands that call a server; serve takes --addr, --base-url and PLANBOARD_ADMIN_TOKEN")
			}
			if err := flagsFromEnvironment(cmd.Flags()); err != nil {
				return err
			}
			if !cmd.Flags().Changed("database-url") {
				settings.DatabaseURL = os.Getenv("DATABASE_URL")
			}
			settings.AdminToken = os.Getenv("PLANBOARD_ADMIN_TOKEN") // not a flag, which ps would show
			if model != "" || modelURL != "" {
				var err error
				if settings.Decompose.Model, err = providers.Open(model, modelURL, os.Getenv("PLANBOARD_MODEL_KEY")); err != nil {
					return command.Usagef("%w", err)
				}
			}
			settings.OIDC.ClientSecret = os.Getenv("PLANBOARD_OIDC_CLIENT_SECRET")
			settings.MetricsToken = os.Getenv("PLANBOARD_METRICS_TOKEN")
			settings.SecretKey = os.Getenv("PLANBOARD_SECRET_KEY")
			if settings.ForgePoll == 0 { // which web.Serve would take for the default
				return web.ErrForgePoll
			}
			settings.Out = cmd.OutOrStdout()
			var err error
			if settings.Log, err = newLog(cmd.ErrOrStderr(), logFormat, logLevel); err != nil {
				return err
			}
			go paceCollector(cmd.Context())
			return web.Serve(cmd.Context(), settings)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&settings.Addr, "addr", command.DefaultAddr, "address to listen on")
	flags.StringVar(&settings.DataDir, "data-dir", command.DefaultDataDir(), "folder for the private Postgres and the local admin token")
	flags.StringVar(&settings.DatabaseURL, "database-url", "", "use this Postgres instead of the private one (DATABASE_URL is read too)")
	flags.StringVar(&settings.BaseURL, "base-url", "", "public address, which may have a path (default: from each request)")
	flags.IntVar(&settings.RateLimit, "rate-limit", 5000, "requests a second for each token or session; 0 turns the limit off")
	flags.BoolVar(&settings.A2EAnonymous, "a2e-anonymous", false, "admit A2E clients on this machine as members, with no token")
	flags.StringVar(&model, "model", "", "the model that breaks goals down: anthropic/NAME or openai/NAME")
	flags.StringVar(&modelURL, "model-url", "", "where that model is, such as http://127.0.0.1:11434/v1 for Ollama (default: at its provider)")
	flags.DurationVar(&settings.Decompose.Timeout, "model-timeout", decompose.DefaultTimeout, "the longest that breaking a goal down may take")
	flags.StringVar(&settings.OIDC.Issuer, "oidc-issuer", "", "sign people in with this OpenID Connect provider")
	flags.StringVar(&settings.OIDC.ClientID, "oidc-client-id", "", "this server's id at the provider; its secret is PLANBOARD_OIDC_CLIENT_SECRET")
	flags.StringSliceVar(&settings.OIDC.Domains, "oidc-domains", nil, "the only email domains that may sign in there; they need no invitation")
	flags.StringVar((*string)(&settings.OIDC.Role), "oidc-role", "member", "the role of those who come without an invitation: viewer or member")
	flags.StringSliceVar(&settings.TrustedProxies, "trusted-proxies", nil, "addresses or ranges whose X-Forwarded-For and X-Request-Id are believed")
	flags.StringVar(&settings.TLSCert, "tls-cert", "", "serve HTTPS with this PEM certificate chain, which is read again when it changes")
	flags.StringVar(&settings.TLSKey, "tls-key", "", "the PEM key of --tls-cert")
	flags.StringSliceVar(&settings.WebhookAllow, "webhook-allow", nil, "private addresses or ranges that webhooks may post to")
	flags.DurationVar(&settings.KeepLogs, "keep-run-logs", 90*24*time.Hour, "how long to keep a run's output after it ends; 0 keeps it for ever")
	flags.DurationVar(&settings.ForgePoll, "forge-poll", repos.DefaultPoll, "how often a forge is asked about pull requests and issues; 1s at least")
	flags.StringVar(&settings.SMTPURL, "smtp-url", "", "send mail through this server, such as smtp://127.0.0.1:1025; give one that has a password as PLANBOARD_SMTP_URL")
	flags.StringVar(&settings.MailFrom, "mail-from", "", "whom that mail is from, such as \"Planboard <board@example.com>\"")
	flags.StringVar(&logFormat, "log-format", "text", "text or json")
	flags.StringVar(&logLevel, "log-level", "info", "debug, which logs each request, info, warn or error")
	flags.IntVar(&settings.BackupKeep, "backup-keep", 0, "back up every night, and keep this many; 0 takes none")
	flags.StringVar(&settings.BackupDir, "backup-dir", "", "where backups go (default: backups in the data folder)")
	flags.BoolVar(&settings.Demo, "demo", false, "add an example plan, with fictional data")
	return cmd
}

func newLog(out io.Writer, format, levelName string) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(levelName)) != nil {
		return nil, command.Usagef("--log-level must be debug, info, warn or error, not %q", levelName)
	}
	switch options := (&slog.HandlerOptions{Level: level}); format {
	case "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(out, options)), nil
	}
	return nil, command.Usagef("--log-format must be text or json, not %q", format)
}
