//go:build unix

package work_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// stubbornChild leaves in the background a process that only force will end.
const stubbornChild = `sh -c 'trap "" TERM; echo $$ > "$HOME/child"; exec sleep 120' &
	while [ ! -s "$HOME/child" ]; do sleep 0.02; done; `

func TestAChildDoesNotOutliveASuccess(t *testing.T) {
	s := newSite(t)
	task := s.create("Leave a child")
	s.once(task, stubbornChild, "--lease", "9s")
	s.expect(task, wire.StateDone, wire.Completed)
	s.equal(alive(s.pid("child")), false)
}

func TestATimeoutEndsTheGroupPolitelyAndThenByForce(t *testing.T) {
	s := newSite(t)
	task := s.create("Hang")
	s.admin.Patch(task.ID, `{"max_runtime_s": 3}`)
	run := s.once(task, `trap 'echo asked to stop' TERM; `+stubbornChild+"wait", "--lease", "9s")
	s.expect(task, wire.StateReady, wire.TimedOut)
	s.contains(s.log(run), "asked to stop")
	s.equal(alive(s.pid("child")), false)
}

func TestBlockThenUnblockNeverLeavesTwoWorkers(t *testing.T) {
	s := newSite(t)
	task := s.create("Be interrupted")
	// The first worker is slow to die, and the second says whether it has.
	const script = `if [ -e "$HOME/first" ]; then
			if kill -0 "$(cat "$HOME/first")" 2>/dev/null; then echo overlapped; else echo alone; fi
		else trap "" TERM; echo $$ > "$HOME/first"; exec sleep 120; fi`
	s.start("--exec", script, "--lease", "12s", "--concurrency", "2")
	s.start("--exec", script, "--lease", "12s", "--agent", "grace")
	s.pid("first")
	s.cli("block", "1", "wait")
	s.cli("unblock", "1")
	s.await(task, wire.StateDone)
	s.expect(task, wire.StateDone, wire.Cancelled, wire.Completed)
	s.equal(s.lastRun(task).Summary, "alone")
}

func TestStoppingTheRunnerHandsItsCardsBackWithTheirRetries(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newSite(t)
			task := s.create("Be handed back", "--max-retries", "1")
			r := s.start("--exec", `echo $$ > "$HOME/worker"; sleep 120`, "--concurrency", "2", "--drain-timeout", "10ms")
			worker := s.pid("worker")
			must(t, syscall.Kill(-r.Process.Pid, signal)) // to the group, as a terminal does
			r.finish()
			s.expect(task, wire.StateReady, wire.Cancelled)
			s.equal(s.admin.Get(task.ID).Retry.Failures, 0)
			s.equal(alive(worker), false)
			s.equal(strings.Contains(s.cli("token", "list"), "ada"), false)
		})
	}
}

func TestAKilledOrSuspendedRunnersWorkersDieAndItsCardExpires(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newSite(t)
			task := s.create("Be orphaned", "--workspace", "dir:job")
			r := s.start("--exec", stubbornChild+"wait", "--lease", "4s")
			child := s.pid("child")
			must(t, syscall.Kill(-r.Process.Pid, signal))
			s.eventually("the worker is gone", func() bool { return !alive(child) })
			_ = r.Process.Kill()

			s.start("--exec", "true")
			s.await(task, wire.StateDone)
			s.expect(task, wire.StateDone, wire.Expired, wire.Completed)
		})
	}
}

func TestTheRunnerRenewsTheLeaseOfAQuietWorkerAndPassesOnComments(t *testing.T) {
	s := newSite(t)
	task := s.create("Think")
	r := s.start("--once", "--lease", "6s", "--exec", `echo $$ > "$HOME/worker"; `+until("go")+
		`while [ ! -s "$PLANBOARD_COMMENTS" ]; do sleep 0.05; done; cat "$PLANBOARD_COMMENTS"`)
	s.pid("worker")
	first := s.lastRun(task).LeaseExpiresAt
	s.cli("comment", "1", "Use the second fixture")
	s.eventually("the lease is renewed", func() bool { return s.lastRun(task).LeaseExpiresAt.After(first) })
	s.write("go", "")
	r.finish()
	s.expect(task, wire.StateDone, wire.Completed)
	s.contains(s.lastRun(task).Summary, "Use the second fixture")
}

func TestAWorkerIsStoppedIfItsLeaseCannotBeRenewed(t *testing.T) {
	s := newSite(t)
	s.create("Be cut off")
	s.start("--lease", "4s", "--exec", stubbornChild+"wait")
	child := s.pid("child")
	s.server.Stop()
	s.eventually("the worker is gone", func() bool { return !alive(child) })
}

func TestAServerRestartInMidRunLosesNothing(t *testing.T) {
	s := newSite(t)
	task := s.create("Outlast the server")
	r := s.start("--once", "--exec", "echo before; "+until("down")+
		`echo during; echo kept > result.txt; echo $$ > "$HOME/worker"; planboard complete --summary survived >/dev/null; echo after`)
	s.eventually("the log is live", func() bool { return len(s.runs(task)) > 0 && s.log(s.lastRun(task)) == "before\n" })
	s.server.Stop()
	s.write("down", "")
	s.pid("worker")
	s.admin = webtest.Start(t, webtest.Beside(s.server), func(settings *web.Settings) {
		settings.Addr = strings.TrimPrefix(s.server.URL, "http://")
	}).Admin
	r.finish()

	s.expect(task, wire.StateDone, wire.Completed)
	run := s.lastRun(task)
	s.equal([]any{run.Summary, s.log(run), s.artifacts(run)}, []any{"survived", "before\nduring\nafter\n", map[string]string{"result.txt": "kept\n"}})
}

func TestBadFlagsAreRefusedWithTheirFix(t *testing.T) {
	s := newSite(t)
	_, token := s.admin.NewToken(wire.NewToken{Name: "grace"})
	for flags, want := range map[string]string{
		"":                                   "give either --exec",
		"--exec true --preset codex":         "give either --exec",
		"--preset vim":                       "--preset must be one of claude, codex, opencode",
		"--exec true --acp agent":            "give either --exec",
		"--acp agent --permissions yolo":     "--permissions must be ask or allow",
		"--acp agent --allow-kind shell":     "--allow-kind must be one of read,",
		"--acp agent --permission-wait 0s":   "--permission-wait must be from 1s",
		"--exec echo hello":                  "put the whole command in quotes",
		"--exec true --concurrency 0":        "--concurrency must be from 1",
		"--exec true --lease 10ms":           "--lease must be from",
		"--exec true --push":                 "give --repo NAME=PATH",
		"--exec true --repo app":             "--repo takes NAME=PATH",
		"--exec true --repo app=root":        "is not a git repository",
		"--exec true --env A=b":              "--env takes the name",
		"--exec true --env PLANBOARD_TOKEN":  "--env cannot pass on",
		"--exec true --root " + os.DevNull:   "--root must be a folder",
		"--exec true --token " + token.Token: `this token is named "grace"`,
	} {
		out, err := s.command(s.binary, append([]string{"work", "--once", "--agent", "ada", "--root", s.root}, strings.Fields(flags)...)...).CombinedOutput()
		s.contains(string(out), want)
		s.equal(err != nil, true)
	}
}

func TestARunnerThatExitsCleanlyIsOfflineAtOnceAndNeedsNobody(t *testing.T) {
	s := newSite(t)
	online := func() bool { return webtest.All[wire.AgentInfo](s.admin, "/agents")[0].Online }
	s.once(s.create("First"), "true")
	s.equal(online(), false)
	s.equal(len(webtest.OK[wire.Inbox](s.admin.Do("GET /inbox", nil)).Items), 0)

	s.admin.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{Agent: "ada"})
	s.equal(online(), true)
	s.admin.Do("DELETE /agents/nobody/presence", nil).Refused(404, "not_found")
}
