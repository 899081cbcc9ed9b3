package db

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lib/pq"
)

// linkConfig says how to reach a database.
type linkConfig struct {
	pq.Config
	// tcp has the keepalives, which lib/pq leaves to its dialer.
	tcp net.Dialer
}

// parseURL reads a connection string, and the PG* variables, as psql would. dsn is the same for lib/pq's listener.
func parseURL(url string) (dsn string, cfg linkConfig, err error) {
	k, err := readKeywords(url)
	if err != nil {
		return "", cfg, err
	}
	variables := setVariablesAside()
	k.useModernNames(variables)
	if err := k.dropForeign(variables); err != nil {
		return "", cfg, err
	}
	if cfg.tcp, err = k.takeKeepalives(); err != nil {
		return "", cfg, err
	}
	// lib/pq misspells the names of these two variables.
	k.fallBack("ssl_min_protocol_version", os.Getenv("PGSSLMINPROTOCOLVERSION"))
	k.fallBack("ssl_max_protocol_version", os.Getenv("PGSSLMAXPROTOCOLVERSION"))
	if cfg.Config, err = pq.NewConfig(k.text()); err != nil {
		return "", cfg, fmt.Errorf("the database's settings are not valid: %w", err)
	}
	if cfg.SSLMode == "" && cfg.SSLNegotiation != pq.SSLNegotiationDirect {
		// psql's default. lib/pq's own is "require", which refuses URLs that work there.
		cfg.SSLMode, k["sslmode"] = pq.SSLModePrefer, string(pq.SSLModePrefer)
	}
	if cfg.ConnectTimeout <= 0 {
		cfg.ConnectTimeout, k["connect_timeout"] = 5*time.Second, "5"
	}
	if cfg.ApplicationName == "" {
		cfg.ApplicationName, k["application_name"] = "planboard", "planboard"
	}
	return k.text(), cfg, nil
}

// useModernNames turns the old ways to ask for TLS, and to name the database, into today's.
func (k keywords) useModernNames(variables map[string]string) {
	requireSSL := k.take("requiressl")
	if requireSSL == "" && os.Getenv("PGSSLMODE") == "" {
		requireSSL = variables["PGREQUIRESSL"]
	}
	if k["ssl"] == "true" { // as JDBC writes it
		delete(k, "ssl")
		requireSSL = "1"
	}
	if strings.HasPrefix(requireSSL, "1") {
		k.fallBack("sslmode", "require")
	}
	if name := k.take("database"); name != "" {
		k["dbname"] = name
	}
}

// foreign is a setting that libpq has and lib/pq lacks. lib/pq would refuse its variable, and send its keyword to
// Postgres, which would refuse that.
type foreign struct {
	keyword, variable string
	// harmless are the values that ask for nothing that a connection lacks without the setting.
	harmless []string
	// fix says why another value cannot be honoured, and what to do.
	fix string
}

var anyValue = []string{"*"}

const (
	noRevocation = "it cannot check lists of revoked certificates; remove the setting"
	noSCRAMKeys  = "it signs in with a password or a certificate; give one, and remove the setting"
	noOAuth      = "it cannot sign in to Postgres with OAuth; give a password or a certificate, and remove the setting"
)

var foreigners = []foreign{
	{"channel_binding", "PGCHANNELBINDING", []string{"disable", "prefer"},
		"it has no channel binding; set it to prefer, and have the server's certificate checked with sslmode=verify-full"},
	{"gssencmode", "PGGSSENCMODE", []string{"disable", "prefer"},
		"it cannot encrypt with GSSAPI; set it to prefer or disable, and encrypt with sslmode=verify-full"},
	{"require_auth", "PGREQUIREAUTH", nil,
		"it cannot insist on a way to sign in; remove the setting, and have the server's certificate checked with sslmode=verify-full"},
	{"requirepeer", "PGREQUIREPEER", nil,
		"it cannot check who owns a socket; remove the setting, and keep the socket in a folder that only Postgres can write to"},
	{"sslcertmode", "PGSSLCERTMODE", []string{"allow"}, "it sends its certificate if it has one and is asked; set it to allow"},
	{"sslcrl", "PGSSLCRL", nil, noRevocation},
	{"sslcrldir", "PGSSLCRLDIR", nil, noRevocation},
	{"sslpassword", "", nil, "it cannot read an encrypted key; decrypt the file of sslkey, and remove the setting"},
	{"sslkeylogfile", "", nil, "it does not log its TLS keys; remove the setting"},
	{"replication", "", []string{"0", "false", "no", "off"}, "it needs an ordinary connection; remove the setting"},
	{"scram_client_key", "", nil, noSCRAMKeys},
	{"scram_server_key", "", nil, noSCRAMKeys},
	{"oauth_issuer", "", nil, noOAuth},
	{"oauth_client_id", "", nil, noOAuth},
	{"oauth_client_secret", "", nil, noOAuth},
	{"oauth_scope", "", nil, noOAuth},

	// These count only if Postgres asks for Kerberos, and then the connection fails and says so.
	{"krbsrvname", "PGKRBSRVNAME", anyValue, ""},
	{"gsslib", "PGGSSLIB", anyValue, ""},
	{"gssdelegation", "PGGSSDELEGATION", anyValue, ""},
	// No Postgres that planboard runs on compresses.
	{"sslcompression", "PGSSLCOMPRESSION", anyValue, ""},
	// These are about what psql prints. planboard always asks for UTF-8 and ISO dates.
	{"client_encoding", "PGCLIENTENCODING", anyValue, ""},
	{"datestyle", "PGDATESTYLE", anyValue, ""},
	// Each exchange has a deadline of its own.
	{"tcp_user_timeout", "", anyValue, ""},
}

// dropForeign removes the settings that lib/pq lacks, or names one that asks for what a connection would not have.
func (k keywords) dropForeign(variables map[string]string) error {
	for _, f := range foreigners {
		where, value := f.keyword+" in the database URL", k.take(f.keyword)
		if value == "" {
			where, value = "the variable "+f.variable, variables[f.variable]
		}
		harmless := value == "" || slices.Equal(f.harmless, anyValue) || slices.Contains(f.harmless, value)
		if !harmless {
			return fmt.Errorf("planboard cannot honour %s: %s", where, f.fix)
		}
	}
	return nil
}

// takeKeepalives removes the settings of TCP's keepalives, and returns a dialer that has them. 0 is the default.
func (k keywords) takeKeepalives() (dialer net.Dialer, _ error) {
	k.fallBack("keepalives", "1")
	var enabled, idle, interval, count int
	for name, number := range map[string]*int{"keepalives": &enabled, "keepalives_idle": &idle, "keepalives_interval": &interval, "keepalives_count": &count} {
		read, err := strconv.ParseInt(cmp.Or(k.take(name), "0"), 10, 32)
		if err != nil {
			return dialer, fmt.Errorf("%s in the database URL must be a whole number", name)
		}
		*number = max(int(read), 0)
	}
	if enabled == 0 {
		return net.Dialer{KeepAlive: -1}, nil
	}
	dialer.KeepAliveConfig = net.KeepAliveConfig{
		Enable: true, Idle: time.Duration(idle) * time.Second, Interval: time.Duration(interval) * time.Second, Count: count,
	}
	return dialer, nil
}

// aside holds the variables that have been taken out of the environment.
var aside = struct {
	sync.Mutex
	variables map[string]string
}{variables: map[string]string{}}

// setVariablesAside takes the PG* variables that lib/pq would refuse out of the environment, and returns all that have
// been taken. They cannot be put back: its listener reads the environment again each time that it connects.
func setVariablesAside() map[string]string {
	aside.Lock()
	defer aside.Unlock()
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, "PG") {
			continue
		}
		isForeign := slices.ContainsFunc(foreigners, func(f foreign) bool { return f.variable == name })
		if isForeign || value == "" || name == "PGREQUIRESSL" || name == "PGREALM" {
			aside.variables[name] = value
			_ = os.Unsetenv(name) // fails only for a name that no variable can have
		}
	}
	return maps.Clone(aside.variables)
}
