//go:build linux && presets

package work_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

const finished = `{"summary":"Done."}`

func TestTheRealProgramsCountASubagentOrSayThatTheyDoNot(t *testing.T) {
	for name, subagent := range map[string]toolCall{
		"claude":       {name: "Agent", input: `{"description":"Look","prompt":"Look","subagent_type":"general-purpose","run_in_background":false}`},
		"claude-acp":   endTurn,
		"opencode":     {name: "task", input: `{"description":"Look","prompt":"Look","subagent_type":"general"}`},
		"opencode-acp": endTurn,
	} {
		t.Run(name, func(t *testing.T) {
			s, program := isolatedSite(t), everyProgram()[name]
			model := playModel(s, "")
			program.configure(s, model.url)
			model.play(program.board("kanban_complete", finished), subagent)
			task := s.create("Delegate")
			s.attend(task, s.start("--once", "--preset", name), nil)
			usage := s.lastRun(task).Usage
			s.equal(usage.Incomplete, name != "claude")
			s.equal(usage.Incomplete || usage.InputTokens == int64(100*model.played), true)
		})
	}
}

func TestTheRealProgramsGetTheOperatorsSignIn(t *testing.T) {
	for _, name := range []string{"codex", "opencode"} {
		t.Run(name, func(t *testing.T) {
			s := isolatedSite(t)
			var keyed atomic.Bool
			model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Upgrade") != "" {
					w.WriteHeader(http.StatusUpgradeRequired)
					return
				}
				keyed.Store(strings.Contains(r.Header.Get("Authorization")+r.Header.Get("X-Api-Key"), "key-of-the-scripted-model"))
				streamCall(w, r, 0, endTurn)
			}))
			t.Cleanup(model.Close)
			if name == "codex" {
				everyProgram()["codex-acp"].configure(s, model.URL) // its default provider, with OPENAI_API_KEY alone
			} else {
				realPrograms[name].configure(s, model.URL)
				s.dropAnthropicKey()
				s.write("data/opencode/auth.json", `{"anthropic":{"type":"api","key":"key-of-the-scripted-model"}}`)
			}
			s.attend(s.create("Sign in"), s.start("--once", "--preset", name), nil)
			s.equal(keyed.Load(), true)
		})
	}
}

func (s *site) dropAnthropicKey() {
	s.env = slices.DeleteFunc(s.env, func(variable string) bool { return strings.HasPrefix(variable, "ANTHROPIC_API_KEY=") })
}

func TestTheRealProgramsOpenCode(t *testing.T) {
	program := realPrograms["opencode"]
	t.Run("goes on after a refused tool", func(t *testing.T) {
		s := isolatedSite(t)
		model := playModel(s, "")
		program.configure(s, model.url)
		model.play(toolCall{name: "read", input: `{"filePath":"/usr/include/stdio.h"}`}, program.board("kanban_complete", finished))
		task := s.create("Read a header")
		s.attend(task, s.start("--once", "--preset", "opencode"), nil)
		s.expect(task, wire.StateDone, wire.Completed)
		run := s.lastRun(task)
		s.equal(strings.Contains(s.log(run), "no verdict"), false)
		s.equal([]any{run.Usage.InputTokens, run.Usage.Incomplete}, []any{100 * model.played, false})
	})
	t.Run("is handed back when told to wait", func(t *testing.T) {
		s := isolatedSite(t)
		program.configure(s, refusingModel(t, 429, `{"type":"error","error":{"type":"rate_limit_error","message":"Slow down"}}`))
		task := s.create("Wait")
		s.attend(task, s.start("--once", "--preset", "opencode", "--max-silence", "45s"), nil)
		s.expect(task, wire.StateReady, wire.Cancelled)
		s.contains(s.lastRun(task).Error, "said nothing")
	})
	t.Run("picks no provider of its own", func(t *testing.T) {
		s := isolatedSite(t)
		program.configure(s, "")
		s.dropAnthropicKey()
		s.write(".config/opencode/opencode.json", `{}`)
		task := s.create("Stay here")
		s.attend(task, s.start("--once", "--preset", "opencode"), nil)
		s.expect(task, wire.StateReady, wire.Cancelled)
		s.contains(s.lastRun(task).Error, "It may have no model")
	})
}
