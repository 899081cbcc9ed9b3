//go:build unix

package work_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestTheOutcomeFollowsTheVerdictOrElseTheExit(t *testing.T) {
	for name, c := range map[string]struct {
		script   string
		state    wire.State
		outcome  wire.Outcome
		says     string
		failures int
	}{
		"silent success":   {"true", wire.StateDone, wire.Completed, "printed nothing", 0},
		"failure":          {"echo no disk >&2; exit 3", wire.StateReady, wire.Failed, "status 3\n\nno disk", 1},
		"alarming words":   {"echo 429 rate limit, blocked; exit 1", wire.StateReady, wire.Failed, "rate limit", 1},
		"exit 75":          {"exit 75", wire.StateReady, wire.RateLimited, "status 75", 0},
		"a signal":         {"kill -9 $$", wire.StateReady, wire.Crashed, "killed", 1},
		"a child's signal": {"sh -c 'kill -9 $$'; exit $?", wire.StateReady, wire.Crashed, "killed", 1},
		"says it failed":   {"planboard fail --error 'no way'", wire.StateReady, wire.Failed, "no way", 1},
		"says it is stuck": {"planboard block 'which key?'", wire.StateBlocked, wire.Blocked, "which key?", 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			task := s.create("Try")
			run := s.once(task, c.script)
			s.expect(task, c.state, c.outcome)
			s.contains(run.Summary+run.Error, c.says)
			s.equal(s.admin.Get(task.ID).Retry.Failures, c.failures)
		})
	}
}

func TestAVerdictTakesEffectWhenTheWorkerExits(t *testing.T) {
	s := newSite(t)
	task := s.create("Say so early", "--workspace", "dir:new/folder", "--check", "test -f late.txt && touch cache")
	r := s.start("--once", "--allow-checks", "--exec",
		`planboard complete --summary early --metadata '{"tests": 12}'; echo $$ > "$HOME/worker"; `+until("go")+"touch late.txt")
	s.pid("worker")
	s.equal(s.admin.Get(task.ID).State, wire.StateRunning)
	s.write("go", "")
	r.finish()
	s.expect(task, wire.StateDone, wire.Completed)
	run := s.lastRun(task)
	s.equal([]any{run.Summary, run.Check.Passed}, []any{"early", true})
	s.contains(string(run.Metadata), `"changed_files":["late.txt"]`, `"tests":12`)
}

func TestAFailedCheckOverrulesTheWorker(t *testing.T) {
	s := newSite(t)
	task := s.create("Pass the tests", "--check", "echo 2 tests failed; exit 1")
	run := s.once(task, "planboard complete --summary 'all green'", "--allow-checks")
	s.expect(task, wire.StateReady, wire.CheckFailed)
	s.contains(run.Check.Output, "2 tests failed")
}

func TestWithoutAllowChecksTheCardAwaitsTheOperatorsApproval(t *testing.T) {
	s := newSite(t)
	task := s.create(`Run $(touch "$HOME/root/title")`, "--check", `touch "$HOME/root/check"`)
	run := s.once(task, "cat")
	s.expect(task, wire.StateReview, wire.Completed)
	s.equal(s.admin.Get(task.ID).Review.Unverified, true)
	s.contains(s.log(run), task.Title, "without --allow-checks")
	s.equal(s.list("root"), "")
	s.cli("approve", "1")
	s.expect(task, wire.StateDone, wire.Completed)
}

func TestTheAgentIsRegisteredAndTakesOnlyWhatItCanDo(t *testing.T) {
	s := newSite(t)
	able, unable := s.create("Go"), s.create("Rust")
	s.admin.Patch(able.ID, `{"capabilities": ["go"]}`)
	s.admin.Patch(unable.ID, `{"capabilities": ["rust"]}`)
	_, token := s.admin.NewToken(wire.NewToken{Name: "ada"})
	s.start("--drain", "--exec", "true", "--capability", "go", "--concurrency", "3", "--token", token.Token).finish()
	s.expect(able, wire.StateDone, wire.Completed)
	s.expect(unable, wire.StateReady)
	agent := webtest.All[wire.AgentInfo](s.admin, "/agents")[0]
	s.equal([]any{agent.Name, agent.Capabilities, agent.Slots}, "[ada [go] 3]")
}

func TestSecretsReachNeitherWorkersNorLogs(t *testing.T) {
	s := newSite(t)
	s.env = append(s.env, "CLOUD_PASSWORD=withheld-value", "SERVICE_API_KEY=passed-on-value", "COLOUR=green")
	task := s.create("Show all", "--body", "The card's text")
	run := s.once(task, `env > "$HOME/env"; env; cat "$PLANBOARD_CONTEXT"; printf 'split: passed-'; sleep 0.1; printf 'on-value\n'
		printf 'a\000b\377c\n'; echo "$SERVICE_API_KEY" > leak.txt; planboard complete --summary "key $SERVICE_API_KEY"`,
		"--env", "SERVICE_API_KEY,COLOUR")

	env, log := s.read("env"), s.log(run)
	s.contains(env, "SERVICE_API_KEY=passed-on-value", "COLOUR=green", "PLANBOARD_RUN="+run.ID)
	s.equal(strings.Contains(env, "withheld-value") || strings.Contains(env, webtest.AdminToken), false)
	s.contains(log, "PLANBOARD_TOKEN=[redacted]\n", "SERVICE_API_KEY=[redacted]\n", "split: [redacted]\n", "a\ufffdb\ufffdc", "The card's text")
	s.equal([]any{run.Summary, s.artifacts(run)["leak.txt"]}, []any{"key [redacted]", "[redacted]\n"})
}
