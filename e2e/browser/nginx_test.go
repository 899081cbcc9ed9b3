package browser

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// startNginx runs the configuration in docs/guides/deploy.md in place of a listener, with its files in dir.
func startNginx(t *testing.T, dir string, front *net.TCPListener, upstream string) {
	binary, err := exec.LookPath("nginx")
	if err != nil {
		binary = "/usr/sbin/nginx" // which only root has on PATH
	}
	doc, err := os.ReadFile("../../docs/guides/deploy.md")
	if err != nil {
		t.Fatal(err)
	}
	site := strings.NewReplacer("listen 443", "listen "+front.Addr().String(), "127.0.0.1:8766", upstream, "/etc/ssl/planboard", dir, "/var/log/nginx", dir).
		Replace(string(regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(doc)[1]))
	temps := regexp.MustCompile(`\w+`).ReplaceAllString("client_body proxy fastcgi uwsgi scgi", "${0}_temp_path "+dir+";")
	config := filepath.Join(dir, "nginx.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, "daemon off; master_process off; pid %s/pid; events {} http { access_log off; %s\n%s}", dir, temps, site), 0o600); err != nil {
		t.Fatal(err)
	}
	nginx := exec.CommandContext(t.Context(), binary, "-e", "stderr", "-c", config)
	nginx.Stderr = t.Output()
	front.Close() // it has kept the port until now
	if err := nginx.Start(); err != nil {
		t.Fatalf("this test needs nginx, which scripts/test installs: %v", err)
	}
	t.Cleanup(func() { _ = nginx.Wait() })
	webtest.Until(t, "nginx listens", func() bool {
		_, err := os.Stat(filepath.Join(dir, "pid"))
		return err == nil
	})
}

func TestEverythingWorksBehindNginxUnderASubPath(t *testing.T) {
	t.Parallel()
	front, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer front.Close()
	dir, base := t.TempDir(), "https://"+front.Addr().String()+"/board"
	s := webtest.Start(t, func(s *web.Settings) { s.BaseURL, s.TrustedProxies = base, []string{"127.0.0.1"} })
	trusting := webtest.Certificate(t, filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem"))
	startNginx(t, dir, front, strings.TrimPrefix(s.URL, "http://"))

	api := s.Admin.Under(base + "/api/v1").Through(trusting)
	plan := api.Plan("Launch", "todo", "done")
	invitation := webtest.OK[wire.Invitation](api.Do("POST /invitations", wire.NewInvitation{Email: email}))
	share := webtest.OK[wire.Share](api.Do("POST /plans/"+plan.ID+"/shares", nil))
	open := func(url string) *tab {
		b := sharedChromium(t).newTab(t)
		b.must(proto.SecuritySetIgnoreCertificateErrors{Ignore: true}.Call(b.page))
		b.visit(url)
		return b
	}

	b := open(invitation.URL)
	b.fill("#name", "Member")
	b.fill("#password", password)
	b.click("button.primary")
	b.click("a.plan")
	b.linkIs("live")
	_, pageOf := otherSite(t)
	frame := open(pageOf(fmt.Sprintf(`<script src="%s/embed.js"></script><plan-board src="%s"></plan-board>`, base, share.URL))).frame()
	frame.linkIs("live")

	polled := make(chan webtest.Response, 1)
	go func() {
		res, _ := api.Try("GET /plans/"+plan.ID+"/events?since=1&wait_s=30", nil)
		polled <- res
	}()
	agent := api.MCP(t)
	webtest.OK[struct{}](agent.Call("kanban_create", `{"title": "news", "status": "todo"}`))
	b.shows("todo: news")
	frame.shows("todo: news")
	if events := webtest.OK[wire.List[wire.Event]](<-polled).Items; len(events) != 1 {
		t.Errorf("the long poll gave %v", events)
	}

	// A log line follows its answer, so the last request is there to flush the one before.
	id := api.Under(share.URL).Do("GET /badge.svg", nil).Header.Get("X-Request-Id")
	api.Do("GET /me", nil)
	log, _ := os.ReadFile(filepath.Join(dir, "planboard.log"))
	if !strings.Contains(string(log), fmt.Sprintf(`"GET /board/s/-" %d %s`, http.StatusOK, id)) || regexp.MustCompile(`pbs?_`).Match(log) {
		t.Errorf("nginx's log lacks the request %s, or has a secret:\n%s", id, log)
	}
}
