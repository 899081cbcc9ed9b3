package process_test

import (
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/app/demo"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestABadStartEndsWithOneClearLine(t *testing.T) {
	m := newMachine(t)
	busy := strings.TrimPrefix(m.serve().url, "http://")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	closed := listener.Addr().String()
	listener.Close()

	for _, bad := range []struct{ args, env, want string }{
		{"--addr " + busy, "", "already in use"},
		{"--addr 8766", "", "--addr must look like"},
		{"", "", "already"}, // the private Postgres has its server
		{"--database-url nonsense", "", "must look like postgres://"},
		{"--database-url postgres://u:hunter2@" + closed + "/d", "", "cannot reach database"},
		{"--database-url " + strings.Replace(dbtest.URL(t), "?", "_missing?", 1), "", "does not exist"},
		{"--base-url example.com", "", "--base-url must look like"},
		{"--rate-limit -1", "", "--rate-limit must be"},
		{"", "PLANBOARD_RATE_LIMIT=many", "PLANBOARD_RATE_LIMIT must be a whole number"},
		{"", "PLANBOARD_ADMIN_TOKEN=hunter2", "24 characters or more"},
	} {
		cmd := m.command(m.binary, strings.Fields("serve "+bad.args)...)
		cmd.Env = append(cmd.Environ(), bad.env)
		out, _ := cmd.CombinedOutput()
		line := string(out)
		if cmd.ProcessState.ExitCode() != 1 || strings.Count(line, "\n") != 1 || !strings.Contains(line, bad.want) || strings.Contains(line, "hunter2") {
			t.Errorf("%s %s: exit %d with %q, want one line with %q", bad.env, bad.args, cmd.ProcessState.ExitCode(), line, bad.want)
		}
	}
}

func TestTheDemoIsAddedOnceAndLeavesNoTokens(t *testing.T) {
	m := newMachine(t)
	url := dbtest.URL(t)
	m.serve("--database-url", url, "--demo")
	c := m.serve("--database-url", url, "--demo").admin
	plans, tokens := webtest.All[wire.Plan](c, "/plans"), webtest.All[wire.Token](c, "/tokens")
	if len(plans) != 1 || plans[0].Name != demo.PlanName || plans[0].Done == 0 || len(tokens) != 1 {
		t.Fatalf("got plans %+v and tokens %+v", plans, tokens)
	}
}

func TestSettingsThatPsqlTakesServeNotifyAndBackUp(t *testing.T) {
	m := newMachine(t)
	url := dbtest.URL(t)
	m.env = append(m.env, "PGGSSENCMODE=disable", "PGCLIENTENCODING=LATIN1",
		"DATABASE_URL="+url+"&channel_binding=prefer&keepalives=1&keepalives_idle=30&gssencmode=disable&search_path=public")
	m.serve().admin.Plan("日本語")
	database, err := db.Open(t.Context(), url)
	expect.Equal(t, "error", err, nil)
	defer database.Close()
	expect.Eventually(t, "the server listens", func() bool {
		found, _ := database.Find(t.Context(), new(int), `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN %'`)
		return found
	})

	file := filepath.Join(t.TempDir(), "board.dump")
	for _, args := range [][]string{{"backup", file}, {"restore", file, "--database-url", dbtest.EmptyURL(t) + "&keepalives_count=3&search_path=public"}} {
		if out, err := m.command(m.binary, args...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, out)
		}
	}
}
