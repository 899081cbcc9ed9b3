package work_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

const teamFile = "shown/team.toml"

func (s *site) up(text string) runner {
	s.Helper()
	s.write(teamFile, text)
	return s.startCommand("up", teamFile)
}

func (r runner) says(text string) {
	r.site.Helper()
	r.site.eventually("it says "+text, func() bool { return strings.Contains(strings.Join(strings.Fields(r.out.String()), " "), text) })
}

func (s *site) agent(name string) wire.AgentProfile {
	return webtest.OK[wire.AgentProfile](s.admin.Do("GET /agents/"+name, nil))
}

func TestATeamIsSandboxedUnlessToldAndGetsItsModelsAndInstructions(t *testing.T) {
	s := newSite(t)
	s.write("key", "the operator's key")
	s.write("shown/notes", "for anyone")
	s.write("shown/state-free/another-run", "")
	const work = `{ cat; echo "model=$PLANBOARD_MODEL"; cat %s/key %[1]s/shown/*; ls %[1]s/shown/state-*; } > "$PLANBOARD_ARTIFACTS/seen" 2>&1; true`
	s.cli("instruct", "Run the linter.")
	s.cli("instruct", "Keep commits small.", "--agent", "boxed")
	plain, large := s.create("plain", "--assignee", "boxed"), s.create("large", "--model", "large")
	unlisted := s.create("unlisted", "--model", "huge")
	up := s.up(fmt.Sprintf("\uFEFF[defaults]\r\nroot = '../root'\r\nexec = '''%s'''\r\n"+`
		[[agent]]
		name = "boxed"
		model = "small"
		allow-read = ["."]
		state-dir = "state-new"
		[[agent]]
		name = "free"
		sandbox = false
		state-dir = "state-free"
		models = ["large"]
		capability = ["go", "sql"]`, fmt.Sprintf(work, s.home)))
	s.await(plain, wire.StateDone)
	s.await(large, wire.StateDone)
	boxed, free := s.artifacts(s.lastRun(plain))["seen"], s.artifacts(s.lastRun(large))["seen"]
	s.contains(boxed, "for this plan\n\nRun the linter.", "for you\n\nKeep commits small.", "model=small\n", "for anyone")
	s.contains(free, "Run the linter.", "model=large\n", "the operator's key", "another-run", "locks")
	s.equal(strings.Contains(boxed, "another-run") || strings.Contains(boxed, "locks"), false)
	s.equal(strings.Contains(boxed, "the operator's key") || strings.Contains(boxed, "[[agent]]") || strings.Contains(free, "Keep commits"), false)
	s.contains(s.cli("diagnostics"), "no agent offers the model huge")
	s.expect(unlisted, wire.StateReady)
	up.says("small, sandboxed idle")
	up.says("no sandbox idle")

	host, _ := os.Hostname()
	agent := s.agent("boxed")
	s.equal([]any{agent.Machine, agent.Sandboxed, agent.Instructions, agent.Record.FirstTime}, []any{host, true, "Keep commits small.", 1})
	s.equal(s.agent("free").Capabilities, []string{"go", "sql"})
	must(t, up.Process.Signal(syscall.SIGTERM))
	up.finish()
	s.equal(s.agent("free").Online, false)
	s.create("later", "--model", "large")
	s.contains(s.cli("diagnostics"), "--models large")
}

func TestATeamReloadsWithoutEndingARunRestartsAnAgentAndDrains(t *testing.T) {
	s := newSite(t)
	file := func(word, more string) string {
		return fmt.Sprintf("sandbox = false\nroot = '../root'\n[[agent]]\nname = 'ada'\ndrain-timeout = '1h'\nexec = '''echo %s; %s'''\n%s", word, until("$PLANBOARD_TASK"), more)
	}
	first := s.create("first")
	up := s.up(file("old", ""))
	up.says("working on #1")
	reload := func(text, said string) {
		s.write(teamFile, text)
		must(t, up.Process.Signal(syscall.SIGHUP))
		up.says(said)
	}
	reload(file("new", "concurency = 2"), "the agents go on as they were, since shown/team.toml, line 7: concurency is no key; did you mean concurrency?")

	second, third := s.create("second"), s.create("third")
	reload(file("new", "concurrency = 2\n[[agent]]\nname = 'bo'\nexec = 'true'\nreviews = 'only'"), "working on #1, working on #2")
	up.says("bo true, no sandbox idle")
	s.expect(third, wire.StateReady) // the old run has the second slot
	s.write(first.ID, "")
	s.await(first, wire.StateDone)
	s.expect(first, wire.StateDone, wire.Completed)
	s.contains(s.log(s.lastRun(first)), "old")
	up.says("working on #2, working on #3")

	for _, token := range webtest.All[wire.Token](s.admin, "/tokens") {
		if token.Name == "bo" {
			s.admin.Do("DELETE /tokens/"+token.ID, nil)
			up.says("[bo] stopped: ")
			s.eventually("bo is back", func() bool { return strings.Contains(s.cli("token", "list"), "bo") })
		}
	}

	must(t, up.Process.Signal(syscall.SIGTERM))
	up.says("working on #2, working on #3, then stops")
	s.write(second.ID, "")
	s.write(third.ID, "")
	up.finish()
	s.expect(second, wire.StateDone, wire.Completed)
	s.contains(s.log(s.lastRun(third)), "new")
}

func TestAMistakeInTheTeamsFileNamesItsLineAndStartsNothing(t *testing.T) {
	s := newSite(t)
	const good = "root = '../root'\nsandbox = false\n\n[[agent]]\nname = 'ada'\nexec = 'true'\n\n[[agent]]\n"
	for rest, want := range map[string]string{
		"name = 'bo\n":                  "9: this is not TOML",
		"name = “bo”\n":                 "9: this is not TOML: it has a curly quote",
		"exec = 'true'\n":               "8: this agent needs a name",
		"exec = 'true'\nname = 'Ada'\n": `10: two agents are named "Ada"`,
		"name = 'bo'\n":                 "8: agent bo: give either exec",
		"name = 'bo'\nexec = 'true'\nconcurrency = 0\n":   "11: agent bo: concurrency must be from 1 to 256",
		"name = 'bo'\nexec = 'true'\nconcurrency = 'x'\n": "11: concurrency takes a whole number",
		"name = 'bo'\nexec = ['a', 'b']\n":                "10: exec takes one value",
		"name = 'bo'\nexec = 'true'\npush = 'yes'\n":      "11: push takes true or false",
		"name = 'bo'\nexec = 'true'\nmodel = '--x'\n":     "11: agent bo: model takes a model's name",
		"name = 'bo'\nexec = 'true'\nexec = 'false'\n":    "11: this is not TOML",
		"name = 'bo'\nexec = 'true'\nplan = 'none'\n":     "11: agent bo: ",
		"name = 'bo'\nexec = 'true'\nmodel = 4.10\n":      "11: model takes text in quotes",
		"name = 'bo'\nexec = 'true'\nrepo = ['app=.']\n":  "11: this file is inside the repository app",
		"name = 'bo'\npreset = 'none'\n":                  "10: agent bo: preset must be one of",
		"name = 'bo'\nexec = 'true'\n[[agents]]\n":        `11: "agents" is no table`,
	} {
		s.write(teamFile, good+rest)
		out, err := s.command(s.binary, "up", teamFile).CombinedOutput()
		if err == nil || !strings.Contains(string(out), teamFile+", line "+want) {
			t.Errorf("%q: got %v, %s", rest, err, out)
		}
	}
	s.equal(len(webtest.All[wire.AgentInfo](s.admin, "/agents")), 0)
}

func TestInitWritesATeamOutsideTheRepositoryOnce(t *testing.T) {
	s := newSite(t)
	must(t, os.MkdirAll(filepath.Join(s.home, "bin"), 0o755))
	must(t, os.WriteFile(filepath.Join(s.home, "bin", "claude"), []byte("#!/bin/sh\n"), 0o755))
	s.write(".config/planboard/agents.toml", "\uFEFF[defaults]\r\n")
	for i, name := range []string{"app", "app", "web"} {
		s.output("sh", "-c", `git init -q -b main "$1" && cd "$1" && git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m "$3" && "$2" init --yes`, "sh", name, s.binary, strconv.Itoa(i))
	}
	s.contains(s.read(".config/planboard/agents.toml"), `name = "coder"`, `name = "coder-2"`, `repo = ["web=`+s.home+`/web"]`)
	s.contains(s.cli("up", "--check"), "has 2 agents, and no mistake")
}

func TestAnACPAgentIsGivenTheCardsModelThroughItsSession(t *testing.T) {
	s := newSite(t)
	task := s.create("large", "--model", "large")
	s.script(completes)
	s.talk("models", "--model", "small", "--models", "large").finish()
	s.expect(task, wire.StateDone, wire.Completed)
	s.contains(s.read("heard"), "model large")
}

func TestASessionWithACardsModelIsNotResumedOnceTheCardAsksForNone(t *testing.T) {
	s := newSite(t)
	s.executable("bin/claude", `echo '{"type":"system","subtype":"init","session_id":"abc"}'; planboard block "too hard"`)
	task := s.create("large", "--model", "large")
	s.start("--once", "--preset", "claude", "--models", "large").finish()
	s.cli("retry", task.ID, "--model", "")
	s.start("--once", "--preset", "claude", "--models", "large").finish()
	s.equal(s.lastRun(task).Session.Note, "it has the model large, which is no longer asked for")
}
