//go:build unix

package work_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func (s *site) awaitPause() wire.AgentPause {
	s.Helper()
	var agents []wire.AgentInfo
	s.eventually("the runner pauses", func() bool {
		agents = webtest.All[wire.AgentInfo](s.admin, "/agents")
		return len(agents) > 0 && agents[0].Paused != nil
	})
	return *agents[0].Paused
}

func TestARefusedKeyPausesTheRunnerAndSpendsNoRetry(t *testing.T) {
	for preset, events := range map[string]string{
		"claude": `{"type":"assistant","message":{"content":[]},"error":"billing_error"}` + "\n" +
			`{"type":"result","subtype":"success","is_error":true,"api_error_status":400,"result":"Pay first"}`,
		"codex":    `{"type":"turn.failed","error":{"message":"unexpected status 401 Unauthorized: Pay first"}}`,
		"opencode": `{"type":"error","error":{"name":"APIError","data":{"message":"Pay first","statusCode":429}}}`,
	} {
		t.Run(preset, func(t *testing.T) {
			s := newSite(t)
			s.write("events", events)
			s.executable("bin/"+preset, `cat "$HOME/events"; exit 1`)
			first, second := s.create("First", "--max-retries", "1"), s.create("Second")
			s.start("--preset", preset, "--pause-for", "1h")
			s.contains(s.awaitPause().Reason, "Pay first")
			s.await(first, wire.StateReady)
			s.contains(s.cli("diagnostics"), "ada has paused: "+preset+" was refused by its provider")
			s.contains(s.cli("digest"), "Pay first")
			s.expect(first, wire.StateReady, wire.Cancelled)
			s.expect(second, wire.StateReady)
		})
	}
}

func TestWhatAModelSaysAboutKeysPausesNothing(t *testing.T) {
	s := newSite(t)
	s.write("events", `{"type":"item.completed","item":{"type":"agent_message","text":"unexpected status 401 Unauthorized"}}`)
	s.executable("bin/codex", `cat "$HOME/events"; exit 1`)
	task := s.create("Talk about keys", "--max-retries", "1")
	s.start("--drain", "--preset", "codex").finish()
	s.expect(task, wire.StateBlocked, wire.Failed)
}

func TestThreeFailingCardsPauseTheRunnerWhichTriesAgainLater(t *testing.T) {
	s := newSite(t)
	var tasks []wire.Task
	for range 4 {
		tasks = append(tasks, s.create("Work", "--max-retries", "1"))
	}
	r := s.start("--drain", "--pause-for", "1h", "--exec", "echo no disk; exit 1")
	<-r.exited
	s.equal(r.ProcessState.ExitCode(), 1)
	s.equal(s.awaitPause().Reason, "3 different cards failed in a row, the last with the outcome failed; their runs say why")
	s.expect(tasks[3], wire.StateReady)

	s.cli("retry", "--all")
	s.start("--pause-for", "100ms", "--exec", `echo >> "$HOME/tries"; test "$(wc -l < "$HOME/tries")" -gt 3`)
	s.await(tasks[3], wire.StateDone)
}

func TestOneRunnerServesSeveralPlansAndFinishesItsCardOnSIGTERM(t *testing.T) {
	s := newSite(t)
	other, spare := s.admin.Plan("other"), s.admin.Plan("spare")
	r := s.start("--plan", "release", "--plan", "other", "--plan", "spare",
		"--exec", `if grep -q Slow; then echo $$ > "$HOME/worker"; `+until("go")+`fi; echo "$PLANBOARD_PLAN"`)
	quick := s.admin.Task(other.ID, "Quick", "todo")
	s.await(quick, wire.StateDone)
	s.equal(s.lastRun(quick).Summary, other.ID)
	s.admin.Do("DELETE /plans/"+spare.ID, nil)

	slow := s.create("Slow", "--plan", "release")
	s.pid("worker")
	next := s.admin.Task(other.ID, "Next", "todo")
	must(t, r.Process.Signal(syscall.SIGTERM))
	s.eventually("the runner drains", func() bool { return strings.Contains(r.out.String(), "taking no more cards") })
	s.write("go", "")
	r.finish()
	s.expect(slow, wire.StateDone, wire.Completed)
	s.expect(next, wire.StateReady)
}

func TestAMemberStartsARunnerWithTheirOwnToken(t *testing.T) {
	s := newSite(t)
	task := s.create("Say hello")
	member := s.server.Invite("member", wire.RoleMember)
	s.env = append(s.env, "PLANBOARD_TOKEN="+webtest.OK[wire.Token](member.Do("POST /tokens", `{"name": "laptop", "kind": "person"}`)).Token)
	for range 2 { // the second start finds the agent registered, and its name still theirs
		s.equal(s.once(task, "echo hello").Agent, "ada")
	}
	s.expect(task, wire.StateDone, wire.Completed)
}

func TestACardThatIsRefusedItsOwnModelWaitsAlone(t *testing.T) {
	s := newSite(t)
	s.write("events", `{"type":"turn.failed","error":{"message":"unexpected status 404 Not Found: No such model"}}`)
	s.executable("bin/codex", `case "$*" in *"--model large"*) cat "$HOME/events"; exit 1;; esac; planboard complete --summary Done`)
	choosy, plain := s.create("Choosy", "--model", "large"), s.create("Plain")
	s.start("--preset", "codex", "--models", "large", "--pause-for", "1h")
	s.await(plain, wire.StateDone)
	s.expect(choosy, wire.StateReady, wire.RateLimited)
	s.contains(s.lastRun(choosy).Error, "No such model", "asks for the model large")
}
