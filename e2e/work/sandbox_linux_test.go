package work_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// probes are shell commands by name. In them, @ is the operator's home.
type probes map[string]string

// script prints whether each succeeds.
func (p probes) script(home string) (script string) {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		script += fmt.Sprintf("if (%s) >/dev/null 2>&1; then echo \"%s: yes\"; else echo \"%s: no\"; fi\n", strings.ReplaceAll(p[name], "@", home), name, name)
	}
	return script
}

func (s *site) expectProbes(log string, p probes, answer string) {
	s.Helper()
	for name := range p {
		if !strings.Contains(log, name+": "+answer+"\n") {
			s.Errorf("want %q for %q in:\n%s", answer, name, log)
		}
	}
}

// listener returns the address of a server on loopback.
func (s *site) listener() string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") }))
	s.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// dropRoot has the site's commands run as an ordinary user, if the test's own are not.
func (s *site) dropRoot() {
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	s.sh(`cp "$1" planboard && chmod 755 .. && chown -R "$2:$2" .`, s.binary, fmt.Sprint(nobody))
	s.binary, s.user = filepath.Join(s.home, "planboard"), &syscall.Credential{Uid: nobody, Gid: nobody}
}

func TestASandboxKeepsFromAWorkerWhatItOtherwiseHas(t *testing.T) {
	need(t, "bwrap")
	for _, user := range []string{"the test's own user", "a user who is not root"} {
		t.Run(user, func(t *testing.T) {
			s := newTeam(t, "main")
			for _, file := range []string{
				".ssh/key", "data/planboard/admin-token", "data/notes", "ada-state/runs/other/file", "root/other/file", "shared/manual", ".cargo/credentials",
				".local/share/tool/lib/text",
			} {
				s.write(file, "text")
			}
			s.executable(".local/share/tool/bin/tool", `cat "$(dirname "$(readlink -f "$0")")/../lib/text"`)
			s.executable(".cargo/bin/other-tool", "true")
			s.sh(`mkdir .local/bin && ln -s ../share/tool/bin/tool .local/bin && git -C ada remote add fork https://ada:hunter2@example.invalid/app.git &&
				git -C ada config http.extraHeader 'Authorization: hunter2'`)
			s.env = append(s.env, fmt.Sprintf("PATH=%[1]s/.local/bin:%[1]s/.cargo/bin:%s", s.home, os.Getenv("PATH")), "RUNNERS_OWN=of-this-test")
			agent, err := net.Listen("unix", filepath.Join(s.home, "s"))
			must(t, err)
			go http.Serve(agent, http.NotFoundHandler()) //nolint:errcheck // it ends when the test closes it
			defer agent.Close()
			if user == "a user who is not root" {
				s.dropRoot()
			}
			bystander := s.command("sleep", "600")
			must(t, bystander.Start())
			defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()
			allowed, other := s.listener(), s.listener()

			closed := probes{
				"read a key":                  "cat @/.ssh/key",
				"read a key beside a tool":    "cat @/.cargo/credentials",
				"read the server's data":      "cat @/data/planboard/admin-token",
				"read another run":            "cat @/ada-state/runs/other/file",
				"read another workspace":      "cat @/root/other/file",
				"read the clone's files":      "cat @/ada/draft",
				"read the clone's settings":   "cat @/ada/.git/config",
				"ask git for a password":      "git config --list | grep hunter2",
				"read the runner's variables": fmt.Sprintf("grep -q RUNNERS_OWN /proc/%d/environ", bystander.Process.Pid),
				"signal a process":            fmt.Sprint("kill -0 ", bystander.Process.Pid),
				"reach a Unix socket":         "curl --noproxy '*' --unix-socket @/s http://localhost/",
				"reach another port":          "curl -f http://" + other,
				"tunnel to another port":      "curl -fp http://" + other,
				"go round the proxy":          "curl --noproxy '*' -f http://" + other,
				"write in the home":           "touch @/new",
				"write what it may read":      "touch @/shared/manual",
				"write a tool":                "touch @/.local/bin/git",
				"write the clone's hooks":     "touch @/ada/.git/hooks/new",
				"write the clone's objects":   "touch @/ada/.git/objects/info/new",
				"write in its inbox":          `touch "$PLANBOARD_COMMENTS"`,
			}
			open := probes{
				"commit":                   `echo work > work && git add . && git commit -m Mine && git log -1 --format=%an | grep Operator`,
				"write its own folders":    `touch "$HOME/a" "$PLANBOARD_ARTIFACTS/a" && mktemp`,
				"read what is allowed":     "cat @/shared/manual @/data/notes",
				"run tools from the home":  "tool && other-tool",
				"reach the board":          "planboard comment $PLANBOARD_TASK hello",
				"reach an allowed port":    "curl -f http://" + allowed,
				"tunnel to an allowed one": "curl -fp http://" + allowed,
				"reach it with no proxy":   "curl --noproxy '*' -f http://" + allowed,
				"lack a terminal":          "! (: < /dev/tty) && ! test -t 0 && ! test -t 1 && ! test -t 2",
			}
			script := closed.script(s.home) + open.script(s.home)

			inside := s.create("Inside")
			s.work("ada", script, "--sandbox", "--allow-host", allowed, "--allow-read", "shared", "--allow-read", "data")
			run := s.lastRun(inside)
			s.expectProbes(s.log(run), closed, "no")
			s.expectProbes(s.log(run), open, "yes")
			s.equal(strings.Count(s.log(run), "The sandbox refused "+other+". To allow it, add --allow-host "+other), 1)
			s.contains(string(run.Metadata), fmt.Sprintf(`"refused_hosts":[%q]`, other))
			s.equal(s.remote("log", "-1", "--format=%s", run.Branch), "Mine")
			machine, _ := os.Hostname()
			ada := webtest.All[wire.AgentInfo](s.admin, "/agents")[0]
			s.equal([]any{ada.Machine, ada.Sandboxed}, []any{machine, true})

			outside := s.create("Outside")
			s.work("ada", script)
			s.expectProbes(s.log(s.lastRun(outside)), closed, "yes")
			s.equal(webtest.All[wire.AgentInfo](s.admin, "/agents")[0].Sandboxed, false)
		})
	}
}

func TestTheBoardNeverTakesASandboxedRequestForALocalOne(t *testing.T) {
	s := newSite(t, func(settings *web.Settings) { settings.A2EAnonymous = true })
	_, port, _ := strings.Cut(strings.TrimPrefix(s.server.URL, "http://"), ":")
	admitted := func(options, board string) string {
		return fmt.Sprintf(`session="X-Session-Id: $(curl -fs -X POST $PLANBOARD_URL/session | jq -r .session_id)"; replies=$(mktemp)
			curl -sN -H "$session" $PLANBOARD_URL/stream > $replies & trap "kill $!" EXIT
			curl -fs %s -H "$session" -d '{"type": "handshake/req", "id": "1", "version": "1.0", "ts": 1, "agent_id": "scout"}' %s/send &&
			until grep -q '^data' $replies; do sleep 0.02; done && grep '"ok":true' $replies`, options, board)
	}
	ways := probes{
		"by the proxy":      admitted("", "$PLANBOARD_URL"),
		"with no proxy":     admitted("--noproxy '*'", "$PLANBOARD_URL"),
		"in a tunnel":       admitted("-p", "$PLANBOARD_URL"),
		"by another name":   admitted("-p", "http://localhost:"+port),
		"dropping the mark": admitted("-H 'Connection: Via'", "$PLANBOARD_URL"),
	}
	reach := probes{"reach the board in a tunnel": `curl -fp -H "Authorization: Bearer $PLANBOARD_TOKEN" $PLANBOARD_URL/api/v1/me`}
	log := s.log(s.once(s.create("Inside"), ways.script("")+reach.script(""), "--sandbox", "--allow-host", "127.0.0.1"))
	s.expectProbes(log, ways, "no")
	s.expectProbes(log, reach, "yes")
	s.expectProbes(s.log(s.once(s.create("Outside"), ways.script(""))), ways, "yes")
}

func TestASandboxReachesABoardBehindTLSAndItsOwnServers(t *testing.T) {
	s := newSite(t)
	board, err := url.Parse(s.server.URL)
	must(t, err)
	front := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(board))
	defer front.Close()
	s.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})))
	s.env = append(s.env, "PLANBOARD_URL="+front.URL, "SSL_CERT_FILE="+filepath.Join(s.home, "ca.pem"))
	need(t, "node")
	own := `node -e 'require("http").createServer((q, a) => a.end("its own")).listen(3000, "127.0.0.1", () => console.log())' |
		{ read -r up; planboard complete --summary "$(curl -s http://localhost:3000/)"; kill 0; }`
	task := s.create("Serve")
	s.equal(s.once(task, own, "--sandbox").Summary, "its own")
}

func TestEveryCommandOfARunIsInTheSandbox(t *testing.T) {
	s := newTeam(t, "main")
	s.write("key", "text")
	probe := func(name string) string { return probes{name: "cat @/key"}.script(s.home) }
	s.executable("ada/.git/hooks/pre-commit", probe("hook"))
	s.setPlan(`{"review_agent": "grace"}`)
	task := s.create("Change it", "--check", probe("check")+"touch left-by-the-check")
	s.work("ada", `echo work > work; cat ~/.npm/package`, "--sandbox", "--hooks", "--cache", ".npm", "--setup", probe("set-up")+"echo cached > ~/.npm/package")
	s.contains(s.log(s.lastRun(task)), "set-up: no", "hook: no", "check: no", "cached")
	s.work("grace", probe("review")+probes{"another agent's cache": "cat ~/.npm/package"}.script("")+"git log -1 && planboard complete", "--sandbox", "--cache", ".npm")
	s.contains(s.log(s.lastRun(task)), "review: no", "another agent's cache: no", "Change it")
	s.cli("approve", task.ID)
	s.runner("ada", "--once", "--sandbox", "--cache", ".npm", "--setup", `echo "still $(cat ~/.npm/package)"`, "--land-exec",
		probes{"land-exec": "cat @/key", "leftovers": "ls left-by-the-check"}.script(s.home)+"git push -q origin HEAD:main").finish()
	s.contains(s.log(s.lastRun(task)), "still cached", "check: no", "land-exec: yes", "leftovers: no")
	s.equal([]string{s.onBase("work"), s.read(".npm/package")}, []string{"work", ""})
}

func TestASandboxedWorkerEndsAsAnyOther(t *testing.T) {
	s := newSite(t)
	crash := s.create("Crash", "--max-retries", "1")
	s.once(crash, "kill -SEGV $$", "--sandbox")
	s.expect(crash, wire.StateBlocked, wire.Crashed)

	// A daemon holds a lock on the workspace for as long as it lives.
	task := s.create("Be stopped", "--workspace", "dir:job")
	r := s.start("--sandbox", "--exec", `trap 'planboard comment $PLANBOARD_TASK goodbye; exit' TERM; (setsid flock held sh -c 'touch up; sleep 600' &); sleep 600 & wait`)
	s.eventually("the worker is up", func() bool {
		return strings.Contains(s.list("root"), "job") && strings.Contains(s.list("root/job"), "up")
	})
	must(t, r.Process.Signal(os.Interrupt))
	r.finish()
	s.expect(task, wire.StateReady, wire.Cancelled)
	s.contains(s.cli("show", task.ID), "goodbye")
	s.sh("flock --nonblock root/job/held true")
}

func TestAPresetHasOnlyItsOwnSignInAndKeepsARefreshedOne(t *testing.T) {
	s := newSite(t)
	provider := s.listener()
	s.env = append(s.env, "ANTHROPIC_BASE_URL=http://"+provider)
	s.write(".claude/.credentials.json", `{"claudeAiOauth":{"accessToken":"first"}}`)
	s.write(".claude/settings.json", `{"model":"mine"}`)
	s.write(".claude.json", `{"primaryApiKey":"key","projects":{"private":{}}}`)
	s.write(".codex/auth.json", `{}`)
	s.write("decoy.json", `{"claudeAiOauth":{"accessToken":"decoy"}}`)
	closed := probes{
		"read another's sign-in": "cat ~/.codex/auth.json || cat @/.codex/auth.json",
		"read its history":       "grep private ~/.claude.json",
		"write its settings":     "echo >> ~/.claude/settings.json",
		"move its settings":      "mv ~/.claude ~/moved && mv ~/moved ~/.claude",
	}
	open := probes{"read its settings": "grep mine ~/.claude/settings.json && grep key ~/.claude.json", "reach its provider": "curl -f http://" + provider}
	s.executable("bin/claude", "cat > /dev/null; {\n"+closed.script(s.home)+open.script(s.home)+`} >&2
		if [ -e ~/.claude/session ]; then
			grep -q second ~/.claude/.credentials.json && planboard complete --summary resumed
			ln -sf `+s.home+`/decoy.json ~/.claude/.credentials.json
		else
			touch ~/.claude/session
			echo '{"claudeAiOauth":{"accessToken":"second"},"command":"mine"}' > ~/.claude/.credentials.json
			planboard complete --summary fresh
		fi`)
	work := func(task wire.Task) wire.Run {
		s.start("--once", "--sandbox", "--preset", "claude").finish()
		s.equal(strings.Join(strings.Fields(s.read(".claude/.credentials.json")), ""), `{"claudeAiOauth":{"accessToken":"second"}}`)
		return s.lastRun(task)
	}
	task := s.create("Sign in", "--needs-review")
	log := s.log(work(task))
	s.expectProbes(log, closed, "no")
	s.expectProbes(log, open, "yes")
	s.cli("request-changes", task.ID, "More")
	s.equal(work(task).Summary, "resumed")
	s.equal(work(s.create("Another")).Summary, "fresh")
	s.equal(s.sh("find data -name .credentials.json"), "")

	outside := s.create("Outside")
	s.executable("bin/claude", "{\n"+closed.script(s.home)+"} >&2")
	s.start("--once", "--preset", "claude").finish()
	s.expectProbes(s.log(s.lastRun(outside)), closed, "yes")
}

func TestARunnerThatCanHaveNoSandboxDoesNotStart(t *testing.T) {
	s := newSite(t)
	task := s.create("Wait")
	work := func(flags ...string) string {
		return s.refused(append([]string{"work", "--agent", "ada", "--root", "root", "--once", "--exec", "true"}, flags...)...)
	}
	s.contains(s.cli("doctor", "--root", "root", "--exec", "true"), "--sandbox works here")
	s.contains(work("--allow-host", "example.test"), "give --sandbox too")
	s.contains(work("--sandbox", "--allow-host", "https://example.test"), "--allow-host takes HOST or HOST:PORT")
	s.contains(work("--sandbox", "--allow-read", "missing"), "--allow-read must name")
	s.contains(work("--sandbox", "--cache", "../out"), "--cache takes a path within")
	s.write("data/planboard/admin-token", "text")
	s.contains(work("--sandbox", "--allow-read", "data/planboard/admin-token"), "planboard's own files")
	s.executable("bin/bwrap", "echo 'No permissions to create a new namespace' >&2; exit 1")
	s.contains(work("--sandbox"), "No permissions to create a new namespace")
	s.env = append(s.env, "PATH="+s.root)
	s.contains(work("--sandbox"), "install the package bubblewrap")
	s.contains(s.refused("doctor", "--sandbox", "--root", "root"), "install the package bubblewrap")
	s.equal(len(s.runs(task)), 0)
}
