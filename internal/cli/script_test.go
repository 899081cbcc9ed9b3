package cli

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// The scripts run this binary under the name planboard.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "planboard" {
		os.Exit(Run())
	}
	dbtest.Main(m)
}

// TestScripts runs each file in testdata beside a server of its own, with no setting but the data folder.
func TestScripts(t *testing.T) {
	bin := t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(bin, "planboard"))
	}
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			dataDir := t.TempDir()
			server := webtest.Start(t, func(s *web.Settings) { s.DataDir = dataDir })
			env.Setenv("PLANBOARD_DATA_DIR", dataDir)
			env.Setenv("SERVER", server.URL)
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"planboard": func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(ts.Exec("planboard", args...)) },
			"exits":     exits,
			"keep":      keep,
			"fits":      fits,
			"prints":    prints,
			"reports":   reports,
			"moved":     moved,
			"waits":     waits,
			"stranger":  stranger,
			"deadend":   deadEnd,
		},
	})
}

// exits CODE COMMAND... runs a command that must fail with that code, and print nothing on standard output.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if out := ts.ReadFile("stdout"); out != "" {
		ts.Fatalf("it failed, but printed %q", out)
	}
}

// keep NAME PATTERN sets a variable to the pattern's group in the last standard output.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("nothing matches %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// fits checks that no line of the last standard output is wider than COLUMNS.
func fits(ts *testscript.TestScript, _ bool, _ []string) {
	width, err := strconv.Atoi(ts.Getenv("COLUMNS"))
	ts.Check(err)
	for line := range strings.SplitSeq(ts.ReadFile("stdout"), "\n") {
		if terminal.Cells(line) > width {
			ts.Fatalf("%q is wider than %d", line, width)
		}
	}
}

// prints RUN OFFSET TEXT adds to a run's log, as a runner would. TEXT has Go's escapes.
func prints(ts *testscript.TestScript, _ bool, args []string) {
	offset, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(err)
	text, err := strconv.Unquote(`"` + args[2] + `"`)
	ts.Check(err)
	admin := client.New(ts.Getenv("SERVER"), webtest.AdminToken)
	ts.Check(admin.AppendLog(context.Background(), args[0], wire.LogChunk{Offset: offset, Text: text}))
}

// reports RUN FILE adds the steps in a file to a run's transcript, as a runner would.
func reports(ts *testscript.TestScript, _ bool, args []string) {
	var report wire.StepReport
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[1])), &report))
	ts.Check(client.New(ts.Getenv("SERVER"), webtest.AdminToken).ReportSteps(context.Background(), args[0], report))
}

// cardCalled returns a client of the admin's, and the card of that number in the only plan.
func cardCalled(ts *testscript.TestScript, number string) (*client.Client, wire.Task) {
	ts.Check(ts.Exec("planboard", "show", number, "--json"))
	var task wire.Task
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &task))
	return client.New(ts.Getenv("SERVER"), webtest.AdminToken), task
}

// moved ID TIP reports that a card's branch has moved, as a runner would.
func moved(ts *testscript.TestScript, _ bool, args []string) {
	admin, task := cardCalled(ts, args[0])
	_, err := admin.ReportBranch(context.Background(), task.ID, wire.BranchTip{Commit: task.Work.Commit, Tip: args[1]})
	ts.Check(err)
}

// waits ID starts to land a card and says "not yet", as a runner would.
func waits(ts *testscript.TestScript, _ bool, args []string) {
	admin, task := cardCalled(ts, args[0])
	claimed, err := admin.Claim(context.Background(), task.PlanID, wire.Claim{TaskID: task.ID, Kind: wire.RunLand, Repos: []string{task.Repo()}})
	ts.Check(err)
	_, err = admin.Fail(context.Background(), claimed.Run.ID, wire.Failure{Outcome: wire.RateLimited, Error: "the queue is full"})
	ts.Check(err)
}

// stranger sets STRANGER to a server that is no planboard. The script fails if it is sent the local admin token.
func stranger(ts *testscript.TestScript, _ bool, _ []string) {
	secret := strings.TrimSpace(ts.ReadFile(filepath.Join(ts.Getenv("PLANBOARD_DATA_DIR"), web.AdminTokenFile)))
	var leaked atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Authorization"), secret) {
			leaked.Store(true)
		}
		http.NotFound(w, r)
	}))
	ts.Setenv("STRANGER", server.URL)
	ts.Defer(func() {
		server.Close()
		if leaked.Load() {
			ts.Fatalf("the local admin token went to another server")
		}
	})
}

// deadend sets DEADEND to an address that hangs up on every caller.
func deadEnd(ts *testscript.TestScript, _ bool, _ []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_ = conn.Close()
		}
	}()
	ts.Setenv("DEADEND", "http://"+listener.Addr().String())
}

func TestEveryCommandHasAnExampleAndJSONAndIsInTheDocs(t *testing.T) {
	docs, err := os.ReadFile("../../docs/reference/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	var check func(*cobra.Command)
	check = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if cmd.Hidden {
				continue
			}
			if !strings.Contains(cmd.Example, cmd.CommandPath()) {
				t.Errorf("%s has no example", cmd.CommandPath())
			}
			if cmd.Flags().Lookup("json") == nil && !slices.Contains([]string{"serve", "work", "up", "mcp"}, cmd.Name()) {
				t.Errorf("%s has no --json", cmd.CommandPath())
			}
			if !strings.Contains(string(docs), "`"+strings.TrimPrefix(cmd.CommandPath(), "planboard ")) {
				t.Errorf("docs/reference/cli.md does not mention %s", cmd.CommandPath())
			}
			check(cmd)
		}
	}
	check(rootCommand())
}
