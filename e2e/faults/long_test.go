//go:build faults

package faults_test

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/e2e/link"
	"github.com/planboard-dev/planboard/web/webtest"
)

var length = flag.Duration("for", 20*time.Minute, "how long TestLongRun and TestSoak each go on")

func TestLongRun(t *testing.T) {
	newTrial(t, webtest.Install(t), *length).passes(faults)
}

func TestBrokenBuildsAreCaught(t *testing.T) {
	for name, b := range breakages {
		t.Run(name, func(t *testing.T) {
			breaches := newTrial(t, webtest.Build(t, b.overlay(t)), 30*time.Second).run(faults)
			for _, check := range b.caught {
				if len(breaches[check]) == 0 {
					t.Errorf("the harness still finds that %s", check)
				}
			}
			for check, found := range breaches {
				t.Logf("it is not so that %s: %d breaches, the first: %.200s", check, len(found), found[0])
			}
		})
	}
}

const pgBouncerConfig = `
[databases]
planboard = host=127.0.0.1 port=%s user=planboard
[pgbouncer]
unix_socket_dir = %s
listen_port = 6432
auth_type = any
pool_mode = transaction
default_pool_size = 8
server_login_retry = 1
ignore_startup_parameters = extra_float_digits
log_connections = 0
log_disconnections = 0
`

func TestThroughPgBouncer(t *testing.T) {
	database, dir, onward := startPostgres(t, t.TempDir()), shortDir(t), link.New(t)
	port := must(url.Parse(onward.PointAtPostgres(t, database.URL())))(t).Port()
	args := []string{filepath.Join(dir, "pgbouncer.ini")}
	if err := os.WriteFile(args[0], fmt.Appendf(nil, pgBouncerConfig, port, dir), 0o644); err != nil {
		t.Fatal(err)
	}
	if os.Geteuid() == 0 {
		args = append(args, "--user=nobody")
	}
	spawn(t, logFile(t), nil, program(t, "pgbouncer"), args...)
	eventually(t, "PgBouncer listens", func() bool {
		_, err := os.Stat(filepath.Join(dir, ".s.PGSQL.6432"))
		return err == nil
	})
	trialOn(newCluster(t, webtest.Install(t), database, "postgres:///planboard?user=planboard&port=6432&host="+dir), 30*time.Second).passes(faults)
}

func TestAcrossThePromotionOfASynchronousStandby(t *testing.T) {
	primary, dir := startPostgres(t, t.TempDir()), t.TempDir()
	backup := exec.Command(filepath.Join(primary.BinDir(), "pg_basebackup"),
		"--dbname", primary.URL(), "--pgdata", filepath.Join(dir, "postgres"), "--write-recovery-conf", "--checkpoint", "fast")
	if out, err := backup.CombinedOutput(); err != nil {
		t.Fatalf("pg_basebackup: %v\n%s", err, out)
	}
	standby := startPostgres(t, dir)
	ask(t, primary, `ALTER SYSTEM SET synchronous_standby_names = '*'`)
	eventually(t, "the standby is synchronous", func() bool {
		return ask(t, primary, `SELECT pg_reload_conf() AND EXISTS (SELECT FROM pg_stat_replication WHERE sync_state = 'sync')`)
	})

	failOver := fault{"lose the primary", func(trial *trial, _ *rand.Rand) {
		time.Sleep(3 * time.Second)
		primary.signal(syscall.SIGQUIT)
		_ = primary.Stop() // so that it stays down
		trial.postgres = standby
		for _, s := range trial.servers {
			s.back.PointAtPostgres(t, standby.URL())
		}
		time.Sleep(2 * time.Second) // the servers meet a database that cannot be written to
		if !ask(t, standby, `SELECT pg_promote()`) {
			t.Fatal("the standby was not promoted")
		}
		time.Sleep(5 * time.Second)
	}}
	trialOn(newCluster(t, webtest.Install(t), primary, primary.URL()), 0).passes(append(slices.Clone(faults), failOver))
}

// ask runs a statement, and returns its answer if that is true or false.
func ask(t *testing.T, database postgres, query string) (answer bool) {
	t.Helper()
	conn := must(sql.Open("postgres", database.URL()))(t)
	defer conn.Close()
	if err := conn.QueryRow(query).Scan(&answer); err != nil && !errors.Is(err, sql.ErrNoRows) {
		t.Fatalf("%s: %v", query, err)
	}
	return answer
}
