//go:build unix

// Package work_test runs planboard work as an operator would: the real binary, real workers and a real server.
package work_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == scriptedAgentCommand {
		runScriptedAgent(os.Args[2:])
		return
	}
	// Most of the time goes in waiting for leases to end, which takes no core. -parallel still comes first.
	_ = flag.Set("test.parallel", strconv.Itoa(max(6, runtime.GOMAXPROCS(0))))
	dbtest.Main(m)
}

// site is a server with one plan, and a machine with a fresh home. Workers leave signs for the test in $HOME.
type site struct {
	*testing.T
	server *webtest.Server
	admin  *webtest.Client
	plan   wire.Plan
	binary string
	home   string
	root   string
	env    []string
	user   *syscall.Credential // nil for the test's own
}

func newSite(t *testing.T, options ...webtest.Option) *site {
	t.Helper()
	binary := webtest.Install(t)
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &site{T: t, server: webtest.Start(t, options...), binary: binary, home: home, root: filepath.Join(home, "root")}
	s.admin = s.server.Admin
	s.plan = webtest.OK[wire.Plan](s.admin.Do("POST /plans", wire.NewPlan{Name: "release", Template: "agents"}))
	s.env = []string{
		"PATH=" + filepath.Join(home, "bin") + ":" + os.Getenv("PATH"), "HOME=" + home, "XDG_DATA_HOME=" + filepath.Join(home, "data"),
		"PLANBOARD_URL=" + s.server.URL, "PLANBOARD_TOKEN=" + webtest.AdminToken,
	}
	must(t, os.Mkdir(s.root, 0o755))
	return s
}

func (s *site) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir, cmd.SysProcAttr = s.env, s.home, &syscall.SysProcAttr{Credential: s.user}
	return cmd
}

func (s *site) output(name string, args ...string) string {
	s.Helper()
	var complaint bytes.Buffer
	cmd := s.command(name, args...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s %q: %v\n%s%s", name, args, err, out, &complaint)
	}
	return strings.TrimSpace(string(out))
}

func (s *site) cli(args ...string) string {
	s.Helper()
	return s.output(s.binary, args...)
}

func (s *site) create(title string, flags ...string) (task wire.Task) {
	s.Helper()
	must(s.T, json.Unmarshal([]byte(s.cli(append([]string{"create", title, "--json"}, flags...)...)), &task))
	return task
}

type runner struct {
	*exec.Cmd
	site   *site
	exited chan struct{}
	out    *console
}

// console is what a runner has printed so far.
type console struct {
	mu   sync.Mutex
	text []byte
}

func (c *console) Write(text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text = append(c.text, text...)
	return len(text), nil
}

func (c *console) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.text)
}

// start starts a runner. Later flags win over its own.
func (s *site) start(flags ...string) runner {
	s.Helper()
	return s.startCommand(append([]string{"work", "--agent", "ada", "--root", s.root}, flags...)...)
}

func (s *site) startCommand(args ...string) runner {
	s.Helper()
	var out console
	r := runner{s.command(s.binary, args...), s, make(chan struct{}), &out}
	r.Stdout, r.Stderr, r.SysProcAttr.Setpgid = &out, &out, true
	must(s.T, r.Start())
	go func() {
		defer close(r.exited)
		_ = r.Wait()
	}()
	s.Cleanup(func() {
		_ = r.Process.Kill()
		if <-r.exited; s.Failed() {
			s.Logf("the runner printed:\n%.5000s", &out)
		}
	})
	return r
}

// finish waits for the runner to exit with status 0.
func (r runner) finish() {
	r.site.Helper()
	select {
	case <-r.exited:
	case <-time.After(6 * webtest.Patience):
		r.site.Fatal("the runner did not exit")
	}
	if !r.ProcessState.Success() {
		r.site.Fatalf("the runner ended with %v", r.ProcessState)
	}
}

// once has a runner take one card, and returns that task's last run.
func (s *site) once(task wire.Task, script string, flags ...string) wire.Run {
	s.Helper()
	s.start(append([]string{"--once", "--exec", script}, flags...)...).finish()
	return s.lastRun(task)
}

func (s *site) runs(task wire.Task) []wire.Run {
	s.Helper()
	return webtest.All[wire.Run](s.admin, "/tasks/"+task.ID+"/runs")
}

func (s *site) lastRun(task wire.Task) wire.Run {
	s.Helper()
	runs := s.runs(task)
	if len(runs) == 0 {
		s.Fatalf("#%d has had no run", task.Number)
	}
	return runs[len(runs)-1]
}

// expect fails the test unless a task is in that state, after runs with those outcomes.
func (s *site) expect(task wire.Task, state wire.State, outcomes ...wire.Outcome) {
	s.Helper()
	runs := s.runs(task)
	same := slices.EqualFunc(runs, outcomes, func(run wire.Run, want wire.Outcome) bool { return run.Outcome != nil && *run.Outcome == want })
	if got := s.admin.Get(task.ID).State; got != state || !same {
		shown, _ := json.MarshalIndent(runs, "", " ")
		s.Fatalf("#%d is %s, want %s after %v; its runs: %s", task.Number, got, state, outcomes, shown)
	}
}

func (s *site) await(task wire.Task, state wire.State) {
	s.Helper()
	s.eventually(fmt.Sprintf("#%d is %s", task.Number, state), func() bool { return s.admin.Get(task.ID).State == state })
}

func (s *site) log(run wire.Run) (text string) {
	s.Helper()
	for offset := int64(0); ; {
		page := webtest.OK[wire.Log](s.admin.Do(fmt.Sprintf("GET /runs/%s/log?offset=%d", run.ID, offset), nil))
		if page.Text == "" {
			return text
		}
		text, offset = text+page.Text, page.Next
	}
}

func (s *site) artifacts(run wire.Run) map[string]string {
	s.Helper()
	files := map[string]string{}
	for _, artifact := range run.Artifacts {
		files[artifact.Name] = string(s.admin.Do("GET /artifacts/"+artifact.ID, nil).Body)
	}
	return files
}

func (s *site) write(name, content string) {
	s.Helper()
	path := filepath.Join(s.home, name)
	must(s.T, os.MkdirAll(filepath.Dir(path), 0o755))
	must(s.T, os.WriteFile(path, []byte(content), 0o644))
}

// read returns a file in the home folder, or "".
func (s *site) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.home, name))
	return string(content)
}

func (s *site) list(name string) string {
	s.Helper()
	return strings.Join(strings.Fields(s.output("ls", "-A", name)), " ")
}

// pid waits for a worker to write a process id to a file.
func (s *site) pid(name string) (pid int) {
	s.Helper()
	s.eventually("a worker writes "+name, func() bool {
		pid, _ = strconv.Atoi(strings.TrimSpace(s.read(name)))
		return pid > 0
	})
	return pid
}

func (s *site) eventually(what string, holds func() bool) {
	s.Helper()
	expect.Eventually(s, what, holds)
}

func (s *site) contains(text string, parts ...string) {
	s.Helper()
	expect.Contains(s, text, parts...)
}

func (s *site) equal(got, want any) {
	s.Helper()
	expect.Same(s, fmt.Sprint(got), fmt.Sprint(want))
}

// alive takes a zombie for dead, since a container may have nothing to collect it.
func alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

// until is shell that waits for the test to write a file. It gives up if the test's home is gone.
func until(name string) string {
	return `while [ ! -e "$HOME/` + name + `" ] && [ -d "$HOME" ]; do sleep 0.05; done; `
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
