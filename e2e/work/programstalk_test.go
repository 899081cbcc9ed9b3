//go:build linux && presets

package work_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// attend allows whatever the agent asks, until the runner exits. It returns the requests.
func (s *site) attend(task wire.Task, r runner, stalled <-chan struct{}) (asked []wire.Step) {
	for limit := time.After(4 * time.Minute); ; {
		select {
		case <-r.exited:
			run := s.lastRun(task)
			usage, _ := json.Marshal(run.Usage)
			s.Logf("asked %d times; usage %s; session %+v; log:\n%s", len(asked), usage, run.Session, s.log(run))
			return asked
		case <-stalled:
			s.comment(task, "Run the test before you finish.", true)
		case <-limit:
			s.Fatalf("the run did not end; its log:\n%s", s.log(s.lastRun(task)))
		case <-time.After(200 * time.Millisecond):
		}
		for _, run := range s.runs(task) {
			for _, step := range s.steps(run) {
				if step.Kind == wire.StepPermission && step.Status == wire.StepPending {
					asked = append(asked, step)
					s.answer(run, step, wire.AllowOnce)
				}
			}
		}
	}
}

// asks has the programs that ask before the edit and the command, with their own default settings.
var asks = map[string]int{"claude-acp": 2, "gemini": 2, "qwen": 2, "copilot": 2}

func TestTheRealProgramsAreInterruptedAskResumeAndAnswer(t *testing.T) {
	for name, program := range everyProgram() {
		t.Run(name, func(t *testing.T) {
			s := isolatedSite(t)
			s.write("root/app/add.sh", "a=$1 b=$2\necho $((a - b))\n")
			s.write("root/app/test.sh", `[ "$(sh add.sh 2 3)" = 5 ] && echo "the test passes"`)
			s.repository()
			model := playModel(s, filepath.Join(s.root, "app", "card"))
			program.configure(s, model.url)
			task := s.create("Fix add.sh", "--workspace", "worktree:app/card", "--needs-review")
			work := func(calls ...toolCall) (wire.Run, []wire.Step) {
				model.play(calls...)
				asked := s.attend(task, s.start("--once", "--preset", name), model.stalled)
				return s.lastRun(task), asked
			}

			first, asked := work(append(program.edit, stall, program.shell("sh test.sh"), program.board("kanban_complete", `{"summary":"It adds now."}`), endTurn)...)
			s.expect(task, wire.StateReview, wire.Completed)
			s.contains(s.git("show", first.Branch+":add.sh"), "a + b")
			s.contains(model.lastRequest(), "Fix add.sh", "Run the test before you finish.", "the test passes")
			s.contains(s.transcript(first), "person completed", "sh test.sh", "the test passes", "Finished.")
			s.equal(s.deliveries(task), []wire.DeliveryState{wire.DeliveryDone})
			s.equal(len(asked), asks[name])
			for _, step := range asked {
				s.equal(strings.Contains(step.Title, "kanban"), false)
				s.equal(step.Command == "sh test.sh" || len(step.Edits) == 1 && strings.Contains(step.Edits[0].New, "a + b"), true)
			}

			webtest.OK[wire.Task](s.admin.Do("POST /tasks/"+task.ID+"/request-changes", wire.ReviewComment{Comment: "Say more."}))
			second, _ := work(program.board("kanban_complete", `{"summary":"It adds two numbers."}`), endTurn)
			s.expect(task, wire.StateReview, wire.Completed, wire.Completed)
			s.equal(second.Session.Resumed, true)
			s.contains(model.lastRequest(), "the test passes", "Say more.")
			s.equal(strings.Contains(s.transcript(second), "sh test.sh"), false)
			// Two requests of 100 tokens, and none of the first run's.
			s.equal(second.Usage.InputTokens > 0 && second.Usage.InputTokens <= 200, true)
			s.equal(first.Usage.CostUSD == nil || *second.Usage.CostUSD < *first.Usage.CostUSD, true)

			s.comment(task, "@ada why a plus?", false)
			answer, _ := work(endTurn)
			s.expect(task, wire.StateReview, wire.Completed, wire.Completed, wire.Completed)
			s.equal([]any{answer.Kind, answer.Session.Resumed, answer.Summary}, []any{wire.RunAnswer, true, "Finished."})
			s.contains(model.lastRequest(), "the test passes", "why a plus?")
			s.equal(s.git("rev-parse", first.Branch), second.Commit)

			s.sh("rm -rf .claude/projects .codex/sessions .codex/*.sqlite* .local/share/opencode data/opencode .gemini/tmp .qwen/projects .copilot/session-st*")
			s.comment(task, "@ada and why two?", false)
			afresh, _ := work(endTurn)
			s.equal([]any{*afresh.Outcome, afresh.Session.Resumed, afresh.Session.Note != ""}, []any{wire.Completed, false, true})
		})
	}
}

func TestTheRealProgramsWithNoSignInOrARefusedKeySpendNoRetry(t *testing.T) {
	for name, program := range everyProgram() {
		if _, tried := realPrograms[name]; tried {
			continue
		}
		for _, key := range []string{"none", "refused"} {
			// OpenCode needs no sign-in.
			if name == "opencode-acp" && key == "none" {
				continue
			}
			t.Run(name+"/"+key, func(t *testing.T) {
				s := isolatedSite(t)
				if key == "refused" {
					program.configure(s, refusingModel(t, 401, `{"type":"error","error":{"code":401,"type":"authentication_error","message":"invalid key"}}`))
				}
				task := s.create("Be refused", "--max-retries", "1")
				s.attend(task, s.start("--once", "--preset", name), nil)
				s.expect(task, wire.StateReady, wire.Cancelled)
			})
		}
	}
}

func TestTheRealProgramsConnectWithWhatTheyAreGiven(t *testing.T) {
	for name, list := range map[string]string{"gemini": "GEMINI_CLI_TRUST_WORKSPACE=true gemini mcp list", "qwen": "qwen mcp list", "copilot": "copilot mcp get planboard"} {
		t.Run(name, func(t *testing.T) {
			s := isolatedSite(t)
			everyProgram()[name].configure(s, s.server.URL)
			s.sh(s.cli("connect", name))
			out := s.sh(list + " 2>&1")
			s.Log(out)
			s.contains(out, s.server.URL+"/mcp")
			s.equal(name == "copilot" || strings.Contains(out, "Connected"), true) // Copilot has no command that connects
		})
	}
}
