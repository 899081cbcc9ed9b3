package web_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/sso"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestMetricsNeedTheirOwnTokenAndNameRoutesNotPaths(t *testing.T) {
	t.Parallel()
	const token = "a-token-for-the-metrics-only"
	s := webtest.Start(t, func(s *web.Settings) { s.MetricsToken = token })
	plan := s.Admin.Plan("p")
	defer s.Admin.Dial("/plans/" + plan.ID + "/live").Close()
	s.Admin.Do("GET /tasks/"+plan.ID, nil)
	s.Admin.Under(s.URL).Do("BREW /"+plan.ID, nil)
	s.Admin.As(token).Do("GET /plans", nil).Refused(401, "unauthenticated")

	page := string(s.Admin.As(token).Under(s.URL).Do("GET /metrics", nil).Body)
	expect.Contains(t, page, `planboard_http_requests_total{route="GET /api/v1/tasks/{id}",status="404"} 1`, "planboard_followers 1", "go_goroutines")
	if strings.Contains(page, plan.ID) || strings.Contains(page, "BREW") {
		t.Errorf("a caller's text became a label: %s", page)
	}
}

func TestTheLogHasRequestIDsAndNoSecrets(t *testing.T) {
	t.Parallel()
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	s := webtest.Start(t, func(s *web.Settings) {
		s.Log = slog.New(slog.NewJSONHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	share := webtest.OK[wire.Share](s.Admin.Do("POST /plans/"+s.Admin.Plan("p").ID+"/shares", nil))
	s.Admin.Under(s.URL).Do("GET /setup?code="+s.SetupCode, nil)
	s.SQL(`ALTER TABLE tasks RENAME TO lost; UPDATE plans SET counts = json_build_object(columns -> 0 ->> 'id', 1)`)
	id := s.Admin.Under(share.URL).Do("GET /board.json", nil, "X-Request-Id", "forged").Header.Get("X-Request-Id")
	s.Stop()

	log, _ := os.ReadFile(file.Name())
	expect.Contains(t, string(log), `"msg":"a request failed","request_id":"`+id+`","method":"GET","path":"/s/{secret}/board.json"`, `"route":"GET /s/{secret}/board.json","status":500`)
	for _, secret := range []string{share.URL[len(share.URL)-20:], s.SetupCode, webtest.AdminToken, "forged"} {
		if strings.Contains(string(log), secret) {
			t.Errorf("the log has %s: %s", secret, log)
		}
	}
}

func TestOnlyATrustedProxyIsBelievedAndOnlyAboutItsOwnPeer(t *testing.T) {
	t.Parallel()
	trusting := webtest.Start(t, func(s *web.Settings) { s.TrustedProxies = []string{"127.0.0.1", "10.0.0.0/8"} })
	for _, c := range []struct {
		server          *webtest.Server
		forwarded, want string
	}{
		{webtest.Start(t, webtest.Beside(trusting)), "203.0.113.7", "127.0.0.1"},
		{trusting, "198.51.100.1, 203.0.113.7, 10.1.1.1", "203.0.113.7"},
		{trusting, "[2001:db8::1]:443", "2001:db8::1"},
		{trusting, "203.0.113.7, nonsense", "127.0.0.1"},
	} {
		c.server.Admin.Do("POST /tokens", `{"name": "a"}`, "X-Forwarded-For", c.forwarded)
		if got := webtest.All[wire.AuditEntry](trusting.Admin, "/audit")[0].Address; got != c.want {
			t.Errorf("%q came from %s, want %s", c.forwarded, got, c.want)
		}
	}
}

func TestARenewedCertificateNeedsNoRestart(t *testing.T) {
	t.Parallel()
	cert, key := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	first := webtest.Certificate(t, cert, key)
	s := webtest.Start(t, func(s *web.Settings) { s.TLSCert, s.TLSKey, s.BaseURL = cert, key, "https://board.example.com" })
	expect.Contains(t, s.Admin.Through(first).Do("GET /me", nil).Header.Get("Strict-Transport-Security"), "max-age")
	webtest.OK[wire.Me](s.Admin.Through(webtest.Certificate(t, cert, key)).Do("GET /me", nil))
}

func TestBadSettingsStopTheServerBeforeItStarts(t *testing.T) {
	for want, settings := range map[string]web.Settings{
		"no --trusted-proxies":    {A2EAnonymous: true, TrustedProxies: []string{"127.0.0.1"}},
		"--trusted-proxies takes": {TrustedProxies: []string{"proxy.example.com"}},
		"--webhook-allow takes":   {WebhookAllow: []string{"10.0.0.0/33"}},
		"go together":             {TLSCert: "cert.pem"},
		"cannot use --tls-cert":   {TLSCert: "missing.pem", TLSKey: "missing.pem"},
		"PLANBOARD_METRICS_TOKEN": {MetricsToken: "short"},
		"https address":           {OIDC: sso.Settings{Issuer: "http://accounts.example.com", ClientID: "a"}},
		"--oidc-client-id":        {OIDC: sso.Settings{Issuer: "https://accounts.example.com"}},
	} {
		settings.Addr, settings.DataDir, settings.Log = "127.0.0.1:0", t.TempDir(), slog.Default()
		if _, err := web.Start(t.Context(), settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
