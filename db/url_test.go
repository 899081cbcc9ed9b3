package db

import (
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestAURLIsReadAsPsqlReadsIt(t *testing.T) {
	for url, want := range map[string]string{
		"postgres://u:p%40ss@h:1/d?application_name=a%20b": `application_name='a b' dbname='d' host='h' password='p@ss' port='1' user='u'`,
		"postgresql://":                           ``,
		"postgres://[::1]/d":                      `dbname='d' host='::1'`,
		"postgres://a:1,[::1],c:3/d":              `dbname='d' host='a,::1,c' port='1,5432,3'`,
		"postgres://%2Frun%2Fpostgresql/d":        `dbname='d' host='/run/postgresql'`,
		"postgres://h/d?host=/run&port=":          `dbname='d' host='/run'`,
		`host = h password='a \'b\' ://' dbname=`: `host='h' password='a \'b\' ://'`,
		`password=a\ b\\ user=''`:                 `password='a b\\'`,
	} {
		k, err := readKeywords(url)
		expect.Equal(t, url, []any{k.text(), err}, []any{want, nil})
	}
}

func TestSSLIsPreferredUnlessTheURLSays(t *testing.T) {
	for url, want := range map[string]pq.SSLMode{
		"postgres://u@localhost/d":                   pq.SSLModePrefer,
		"postgresql://u@localhost/d?port=1":          pq.SSLModePrefer,
		"host=localhost dbname=d":                    pq.SSLModePrefer,
		" postgres://u@localhost/d?sslmode=require ": pq.SSLModeRequire,
		"postgres://u@localhost/d?ssl=true":          pq.SSLModeRequire,
		"host=localhost requiressl=1":                pq.SSLModeRequire,
	} {
		dsn, cfg, err := parseURL(url)
		listening, _ := pq.NewConfig(dsn)
		if err != nil || cfg.SSLMode != want || listening.SSLMode != want {
			t.Errorf("%q: got %q, and %q for the listener, %v", url, cfg.SSLMode, listening.SSLMode, err)
		}
	}
}

func TestABadURLIsRefusedWithoutRepeatingItsPassword(t *testing.T) {
	for _, url := range []string{
		"mysql://u:hunter2@localhost/d", "postgres://u:hunter2%zz@localhost/d", "postgres://u:hunter2/x@localhost/d",
		"u:hunter2@localhost", "postgres://u:hunter2@localhost/d?sslmode=maybe", "password=my hunter2", "password='hunter2",
		"sslpassword=hunter2", "keepalives_idle=hunter2",
	} {
		if _, _, err := parseURL(url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", url, err)
		}
	}
}

// libpqSettings is every keyword of libpq 18, with its variable and a value that asks for something.
const libpqSettings = `
	user PGUSER u, password PGPASSWORD p, passfile PGPASSFILE f, dbname PGDATABASE d, host PGHOST h, hostaddr PGHOSTADDR 127.0.0.1,
	port PGPORT 1, connect_timeout PGCONNECT_TIMEOUT 1, client_encoding PGCLIENTENCODING auto, options PGOPTIONS -cjit=off,
	application_name PGAPPNAME a, fallback_application_name - a, keepalives - 1, keepalives_idle - 1, keepalives_interval - 1,
	keepalives_count - 1, tcp_user_timeout - 1, sslmode PGSSLMODE require, sslnegotiation PGSSLNEGOTIATION direct,
	sslcompression PGSSLCOMPRESSION 1, sslcert PGSSLCERT f, sslkey PGSSLKEY f, sslrootcert PGSSLROOTCERT f, sslsni PGSSLSNI 0,
	min_protocol_version PGMINPROTOCOLVERSION 3.0, max_protocol_version PGMAXPROTOCOLVERSION 3.2,
	ssl_min_protocol_version PGSSLMINPROTOCOLVERSION TLSv1.3, ssl_max_protocol_version PGSSLMAXPROTOCOLVERSION TLSv1.3,
	krbsrvname PGKRBSRVNAME k, gsslib PGGSSLIB gssapi, gssdelegation PGGSSDELEGATION 1,
	target_session_attrs PGTARGETSESSIONATTRS primary, load_balance_hosts PGLOADBALANCEHOSTS random,
	channel_binding PGCHANNELBINDING prefer, gssencmode PGGSSENCMODE disable, sslcertmode PGSSLCERTMODE allow, replication - off,

	channel_binding PGCHANNELBINDING require refused, gssencmode PGGSSENCMODE require refused, sslcertmode PGSSLCERTMODE require refused,
	require_auth PGREQUIREAUTH scram-sha-256 refused, requirepeer PGREQUIREPEER postgres refused, sslcrl PGSSLCRL f refused,
	sslcrldir PGSSLCRLDIR f refused, sslpassword - p refused, sslkeylogfile - f refused, replication - database refused,
	scram_client_key - k refused, scram_server_key - k refused, oauth_issuer - i refused, oauth_client_id - i refused,
	oauth_client_secret - s refused, oauth_scope - s refused, service PGSERVICE none refused`

func setVariable(t *testing.T, name, value string) {
	t.Setenv(name, value)
	t.Cleanup(func() {
		aside.Lock()
		defer aside.Unlock()
		delete(aside.variables, name)
	})
}

func TestEachOfLibpqsSettingsIsTakenOrNamed(t *testing.T) {
	for setting := range strings.SplitSeq(libpqSettings, ",") {
		words := strings.Fields(setting)
		keyword, variable, value, refused := words[0], words[1], words[2], len(words) > 3
		check := func(t *testing.T, url, name string) {
			dsn, cfg, err := parseURL(url)
			if refused {
				expect.Equal(t, "it is refused", err != nil, true)
				expect.Contains(t, err.Error(), name)
				return
			}
			_, listenerErr := pq.NewConfig(dsn)
			expect.Equal(t, "errors", []error{err, listenerErr}, []error{nil, nil})
			expect.Equal(t, "settings that Postgres would get, and refuse", len(cfg.Runtime), 0)
		}
		t.Run(keyword+"="+value, func(t *testing.T) { check(t, keyword+"="+value, keyword) })
		if variable == "-" || variable == "PGSERVICE" {
			continue
		}
		t.Run(variable+"="+value, func(t *testing.T) {
			setVariable(t, variable, value)
			check(t, "postgres://", variable)
			check(t, "postgres://", variable) // now that it has been set aside
		})
	}
}

func TestVariablesThatTheDriverWouldMissStillCount(t *testing.T) {
	for name, value := range map[string]string{"PGREQUIRESSL": "1", "PGSSLMINPROTOCOLVERSION": "TLSv1.3", "PGPORT": "", "PGGSSENCMODE": "require"} {
		setVariable(t, name, value)
	}
	_, cfg, err := parseURL("host=h gssencmode=disable")
	expect.Equal(t, "settings", []any{err, cfg.SSLMode, cfg.SSLMinProtocolVersion, cfg.Port}, []any{nil, pq.SSLModeRequire, pq.SSLProtocolVersionTLS13, uint16(5432)})
}

func TestKeepalivesReachTheDialer(t *testing.T) {
	_, on, _ := parseURL("keepalives_idle=30 keepalives_interval=10 keepalives_count=5")
	expect.Equal(t, "on", on.tcp.KeepAliveConfig, net.KeepAliveConfig{Enable: true, Idle: 30 * time.Second, Interval: 10 * time.Second, Count: 5})
	_, off, _ := parseURL("keepalives=0 keepalives_idle=30")
	expect.Equal(t, "off", off.tcp.KeepAlive < 0 && !off.tcp.KeepAliveConfig.Enable, true)
}

func TestPostgresToolsGetTheirOwnSettingsAndNoPasswordInTheirArguments(t *testing.T) {
	setVariable(t, "PGGSSENCMODE", "disable")
	address, environment, err := ForTools("postgres://u:hunter2@h/d?binary_parameters=yes&keepalives=0&search_path=a,%20b")
	expect.Equal(t, "error", err, nil)
	expect.Equal(t, "address", address, `client_encoding='UTF8' dbname='d' host='h' keepalives='0' options=' -c search_path=a,\\ b' user='u'`)
	expect.Equal(t, "environment", slices.Sorted(slices.Values(environment)), []string{"PGGSSENCMODE=disable", "PGPASSWORD=hunter2"})
}
