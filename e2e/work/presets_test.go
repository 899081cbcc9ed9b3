//go:build unix

package work_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

// standIn puts on PATH a script that prints made-up events in a preset's format, and then does more.
func (s *site) standIn(preset, more string) {
	s.Helper()
	events, err := os.ReadFile(filepath.Join("testdata", preset+".jsonl"))
	must(s.T, err)
	s.write("events", string(events))
	s.executable("bin/"+preset, `echo "$@" > "$HOME/args"; env > "$HOME/env"; cat > "$HOME/prompt"; cat "$HOME/events"; `+more)
}

func TestEachPresetGivesAReadableLogAndItsUsage(t *testing.T) {
	for preset, c := range map[string]struct{ key, usage string }{
		"claude":   {"ANTHROPIC_API_KEY", `{"input_tokens":130,"output_tokens":25,"cached_tokens":30,"model":"small","cost_usd":0.25}`},
		"codex":    {"OPENAI_API_KEY", `{"input_tokens":130,"output_tokens":25,"cached_tokens":30,"model":"small","cost_usd":null}`},
		"opencode": {"OPENROUTER_API_KEY", `{"input_tokens":130,"output_tokens":25,"cached_tokens":30,"model":"small","cost_usd":0.75}`},
	} {
		t.Run(preset, func(t *testing.T) {
			s := newSite(t)
			s.env = append(s.env, c.key+"=provider-key-value")
			s.standIn(preset, "planboard complete --summary fixed")
			task := s.create("Fix the parser")
			s.start("--once", "--preset", preset, "--", "--model", "small").finish()

			s.expect(task, wire.StateDone, wire.Completed)
			run := s.lastRun(task)
			usage, _ := json.Marshal(run.Usage)
			s.equal(string(usage), c.usage)
			log := s.log(run)
			s.contains(log, "I will look first.\n> ", " cat settings\nkey=[redacted]\n", "It is fixed.\n")
			s.equal(strings.Contains(log, `"type"`), false)
			s.contains(s.transcript(run), "message completed I will look first.\ntool completed", " cat settings key=[redacted]\nmessage completed It is fixed.\n")
			s.contains(s.read("prompt"), "Fix the parser", "kanban_complete", "planboard complete")
			s.contains(s.read("args")+s.read("env"), s.server.URL+"/mcp")
			token := regexp.MustCompile(`(?m)^PLANBOARD_TOKEN=(.+)`).FindStringSubmatch(s.read("env"))[1]
			s.equal(strings.Contains(s.read("args"), token), false)
			s.contains(s.read("env"), c.key+"=provider-key-value")
			s.contains(s.read("args"), "--model small")
			s.equal(regexp.MustCompile(`(?i)danger|bypass|yolo|--auto|parser`).FindString(s.read("args")), "")
		})
	}
}

func TestAPresetThatExitsWithoutAVerdictHasFailed(t *testing.T) {
	s := newSite(t)
	s.standIn("claude", "exit 0")
	task := s.create("Do nothing")
	s.start("--once", "--preset", "claude").finish()
	s.expect(task, wire.StateReady, wire.Failed)
	s.equal(s.lastRun(task).Usage.InputTokens, 130)
}
