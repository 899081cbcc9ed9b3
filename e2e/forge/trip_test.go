//go:build unix

package forge_test

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// laptop has the binary, a clone of a site, and a server that is killed at each step.
type laptop struct {
	*team
	binary, home, databaseURL string

	mu      sync.Mutex
	url     string
	serving *exec.Cmd // nil once it is killed
	killed  map[string]bool
}

func (l *laptop) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = filepath.Join(l.home, "app"), []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + l.home, "PLANBOARD_FORGE_TOKEN=" + l.site.Token, "PLANBOARD_ADMIN_TOKEN=" + webtest.AdminToken,
	}
	return cmd
}

func (l *laptop) run(name string, args ...string) string {
	l.Helper()
	cmd := l.command(name, args...)
	cmd.Env = append(cmd.Env, "PLANBOARD_URL="+l.url, "PLANBOARD_TOKEN="+webtest.AdminToken)
	out, err := cmd.CombinedOutput()
	if err != nil {
		l.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func (l *laptop) serve() {
	l.Helper()
	var log bytes.Buffer
	cmd := l.command(l.binary, "serve", "--addr", "127.0.0.1:0", "--database-url", l.databaseURL, "--forge-poll", "1s")
	cmd.Stderr = &log
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		l.Fatalf("the server did not start: %v", err)
	}
	l.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if strings.Contains(log.String(), "level=ERROR") {
			l.Errorf("the server logged:\n%s", &log)
		}
	})
	l.url = ""
	for lines := bufio.NewScanner(out); l.url == "" && lines.Scan(); {
		_, l.url, _ = strings.Cut(lines.Text(), "is running at ")
	}
	go io.Copy(io.Discard, out) //nolint:errcheck // it ends with the server
	l.serving, l.admin = cmd, webtest.NewClient(l, l.url, webtest.AdminToken)
}

// killAt kills the server the first time that it takes each step, and cuts its request there.
func (l *laptop) killAt(when string, isStep func(*http.Request) bool) forgetest.Hook {
	return func(r *http.Request) bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		step := when + " " + r.Method + " " + r.URL.Path
		if !isStep(r) || l.killed[step] || l.serving == nil {
			return true
		}
		_ = l.serving.Process.Kill()
		l.killed[step], l.serving = true, nil
		return false
	}
}

// until starts the server again whenever it has been killed, until something holds.
func (l *laptop) until(what string, holds func() bool) {
	l.Helper()
	for deadline, tick := time.Now().Add(2*webtest.Patience), time.Tick(glance); !l.holds(holds); <-tick {
		if time.Now().After(deadline) {
			l.Fatalf("waited in vain until %s; the cards are %+v", what, l.cards())
		}
	}
}

func (l *laptop) holds(holds func() bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.serving == nil {
		database, err := db.Open(l.Context(), l.databaseURL)
		expect.Equal(l, "error", err, nil)
		defer database.Close()
		// The test need not wait for the dead server's lease to run out.
		expect.Equal(l, "error", database.Exec(l.Context(), `UPDATE repos SET lease_until = now()`), nil)
		l.serve()
	}
	return holds()
}

func (l *laptop) untilCard(start string) (task wire.Task) {
	l.Helper()
	l.until("the card is "+start, func() bool {
		if cards := l.cards(); len(cards) > 0 {
			task = cards[0]
		}
		return strings.HasPrefix(standing(task), start)
	})
	return task
}

// cli runs a command while no kill can come.
func (l *laptop) cli(args ...string) (out string) {
	l.Helper()
	l.holds(func() bool { out = l.run(l.binary, args...); return true })
	return out
}

// attempt runs a real runner until it has done the card once more.
func (l *laptop) attempt(script string) {
	l.Helper()
	l.until("the card's backoff is over", func() bool { at := l.cards()[0].Retry.At; return at == nil || at.Before(time.Now()) })
	l.cli("work", "--agent", "coder", "--repo", "app=.", "--push", "--land", "--once", "--exec", `cat > "$HOME/prompt"; `+script)
}

func TestAnIssueGoesToAProtectedMainThoughTheServerIsKilledAtEachStep(t *testing.T) {
	binary := webtest.Install(t)
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, site *forgetest.Site) {
		l := &laptop{team: &team{T: t, site: site, proxy: site.Proxy()}, binary: binary, home: t.TempDir(), databaseURL: dbtest.URL(t), killed: map[string]bool{}}
		expect.Equal(t, "error", os.Mkdir(filepath.Join(l.home, "app"), 0o700), nil)
		site.Protect(forgetest.Rules{Status: "ci"})
		l.serve()
		l.run("git", "clone", "--quiet", site.CloneURL, ".")
		address := l.proxy.URL + "/" + site.Path + ".git"
		l.run("git", "config", "remote.origin.url", address)
		l.run("git", "config", "url."+site.CloneURL+".insteadOf", address)
		l.contains(l.cli("init", "--yes", "--forge", site.Kind, "--issue-label", "board"), "merges a card's pull request")
		l.plan = webtest.All[wire.Plan](l.admin, "/plans")[0]

		changes := func(r *http.Request) bool { return r.Method != http.MethodGet }
		tellsNews := func(r *http.Request) bool {
			return changes(r) || strings.HasSuffix(r.URL.Path, "/issues") || strings.Contains(r.URL.Path, "/status") || strings.Contains(r.URL.Path, "/review")
		}
		l.proxy.Before(l.killAt("before", changes))
		l.proxy.After(l.killAt("after", tellsNews))

		site.OpenIssue(forgetest.Stranger, "Reject a bad port", "It takes 70000.", "board")
		l.untilCard("backlog")
		l.cli("edit", "1", "--status", "todo")
		l.attempt("echo first > port.txt")
		pull := l.untilCard("review, open").PullRequest
		l.status(pull.Commit, forge.Failed)
		l.untilCard("ready, open, failed")

		l.attempt(`grep -q "the tests have failed" "$HOME/prompt" && echo second > port.txt`)
		l.untilCard("review, open, none")
		site.RequestChanges(forgetest.Writer, pull.Number, "See the line.", forge.LineComment{Path: "port.txt", Line: 1, Body: "Say third."})
		l.untilCard("ready")

		l.attempt(`grep -q "Say third" "$HOME/prompt" && echo third > port.txt`)
		task := l.untilCard("review, open, none")
		l.status(task.Work.Commit, forge.Pending)
		l.untilCard("review, open, pending")
		l.cli("approve", "1")
		l.untilCard("review, open, pending, checks to finish: ci")
		l.contains(l.cli("show", "1"), "waits for checks to finish: ci", "ci pending")
		l.status(task.Work.Commit, forge.Passed)
		site.DismissReviews(pull.Number)
		l.untilCard("done, merged")
		l.until("the issue is closed", func() bool { return site.Issues()[0].Closed })

		expect.Equal(t, "pull requests", l.pullStates(), "merged")
		expect.Equal(t, "main", site.Git("rev-list", "--count", "origin/main")+" "+site.Git("show", "origin/main:port.txt"), "2 third")
		l.holds(func() bool {
			var outcomes []string
			for _, run := range webtest.All[wire.Run](l.admin, "/tasks/"+task.ID+"/runs") {
				outcomes = append(outcomes, string(run.Kind)+" "+string(*run.Outcome))
			}
			expect.Equal(t, "runs", strings.Join(outcomes, ", "), "work completed, land check_failed, work completed, work completed, land completed")
			expect.Equal(t, "cards and comments", len(l.cards())+len(webtest.All[wire.Comment](l.admin, "/tasks/"+task.ID+"/comments")), 2)
			if len(l.killed) < 8 {
				t.Errorf("the server was killed only at %v", l.killed)
			}
			return true
		})
	})
}
