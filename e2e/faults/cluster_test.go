package faults_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/db/embedded"
	"github.com/planboard-dev/planboard/e2e/link"
)

const adminToken, metricsToken = "the-admin-token-of-the-fault-harness", "the-metrics-token-of-the-fault-harness"

// cluster is three servers behind nginx, on one Postgres, with a link that can fail on every hop:
//
//	clients → entry → nginx → front → server → back → Postgres
type cluster struct {
	t        *testing.T
	binary   string
	log      *os.File
	postgres postgres
	entry    *link.Link
	servers  [3]*server
	client   *client.Client
}

type server struct {
	*process
	url, databaseURL string
	front, back      *link.Link
}

// postgres is a private one, which starts again whenever it dies.
type postgres struct {
	*embedded.Server
	dir string
}

func startPostgres(t *testing.T, dir string) postgres {
	t.Helper()
	started := must(embedded.Start(t.Context(), embedded.Options{Dir: dir}))(t)
	t.Cleanup(func() { _ = started.Stop() })
	return postgres{started, dir}
}

func (p postgres) pid() (pid int) {
	content, _ := os.ReadFile(filepath.Join(p.dir, "postgres", "postmaster.pid"))
	_, _ = fmt.Sscan(string(content), &pid)
	return pid
}

func (p postgres) signal(signal syscall.Signal) {
	if pid := p.pid(); pid > 1 {
		_ = syscall.Kill(pid, signal)
	}
}

// newCluster starts the servers together on an empty database, which they reach at databaseURL.
func newCluster(t *testing.T, binary string, database postgres, databaseURL string) *cluster {
	t.Helper()
	c := &cluster{t: t, binary: binary, log: logFile(t), postgres: database, entry: link.New(t)}
	for i := range c.servers {
		s := &server{front: link.New(t), back: link.New(t)}
		s.databaseURL, c.servers[i] = s.back.PointAtPostgres(t, databaseURL), s
		c.launch(s)
	}
	for _, s := range c.servers {
		if !s.await() {
			t.Fatal("a server did not start")
		}
	}
	c.startNginx()
	c.client = client.New(c.url(), adminToken, client.WithRetryFor(patience))
	return c
}

func (c *cluster) url() string { return "http://" + c.entry.Addr }

func (c *cluster) launch(s *server) {
	s.process = spawn(c.t, c.log, []string{"PLANBOARD_ADMIN_TOKEN=" + adminToken, "PLANBOARD_METRICS_TOKEN=" + metricsToken}, c.binary,
		"serve", "--addr", "127.0.0.1:0", "--rate-limit", "0", "--data-dir", c.t.TempDir(), "--database-url", s.databaseURL)
}

// await reports whether a server that was launched came up, and if so sends nginx to it.
func (s *server) await() bool {
	if s.url = s.after("is running at "); s.url != "" {
		s.front.Point("tcp", strings.TrimPrefix(s.url, "http://"))
	}
	return s.url != ""
}

// restart ends a server, and starts it until it stays up, as a supervisor would.
func (c *cluster) restart(s *server, signal syscall.Signal) {
	s.end(signal)
	s.front.Point("tcp", "") // its port may be another program's by now
	eventually(c.t, "a server starts again", func() bool {
		c.launch(s)
		return s.await()
	})
}

const nginxConfig = `
daemon off;
master_process off;
pid %[1]s/nginx.pid;
worker_rlimit_nofile 16384;
events { worker_connections 16384; }
http {
	access_log off;
	client_body_temp_path %[1]s; proxy_temp_path %[1]s; fastcgi_temp_path %[1]s; uwsgi_temp_path %[1]s; scgi_temp_path %[1]s;
	upstream planboard {
		server %[2]s max_fails=0;
		server %[3]s max_fails=0;
		server %[4]s max_fails=0;
	}
	server {
		listen unix:%[1]s/nginx.sock backlog=4096;
		location / {
			proxy_pass http://planboard;
			proxy_http_version 1.1;
			proxy_set_header Host $http_host;
			proxy_set_header Upgrade $http_upgrade;
			proxy_set_header Connection $http_connection;
			proxy_read_timeout 330s;
		}
	}
}`

func (c *cluster) startNginx() {
	dir := shortDir(c.t)
	config := fmt.Sprintf(nginxConfig, dir, c.servers[0].front.Addr, c.servers[1].front.Addr, c.servers[2].front.Addr)
	if err := os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o600); err != nil {
		c.t.Fatal(err)
	}
	spawn(c.t, c.log, nil, program(c.t, "nginx"), "-p", dir, "-c", "nginx.conf", "-e", filepath.Join(dir, "errors"))
	c.entry.Point("unix", filepath.Join(dir, "nginx.sock"))
	eventually(c.t, "nginx answers", func() bool { return ready(c.url()) })
}

func ready(url string) bool {
	res, err := http.Get(url + "/readyz")
	if err != nil {
		return false
	}
	defer res.Body.Close()
	return res.StatusCode == http.StatusOK
}
