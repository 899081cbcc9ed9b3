//go:build linux && presets

package work_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestTheRealProgramsWorkAndResumeInASandbox(t *testing.T) {
	for name, program := range everyProgram() {
		t.Run(name, func(t *testing.T) {
			s := isolatedSite(t)
			s.write("key", "of-the-operator")
			s.write("root/app/add.sh", "a=$1 b=$2\necho $((a - b))\n")
			s.write("root/app/test.sh", `[ "$(sh add.sh 2 3)" = 5 ] && echo "the test passes"; cat `+s.home+"/key")
			s.repository()
			model := playModel(s, filepath.Join(s.root, "app", "card"))
			program.configure(s, model.url)
			task := s.create("Fix add.sh", "--workspace", "worktree:app/card", "--needs-review")
			work := func(calls ...toolCall) wire.Run {
				model.play(append(calls, program.board("kanban_complete", `{"summary":"It adds now."}`), endTurn)...)
				s.attend(task, s.start("--once", "--preset", name, "--sandbox", "--allow-host", strings.TrimPrefix(model.url, "http://")), nil)
				return s.lastRun(task)
			}

			first := work(append(program.edit, program.shell("sh test.sh"), program.shell("git commit --quiet --all --message Add"))...)
			s.expect(task, wire.StateReview, wire.Completed)
			s.equal(s.git("log", "--format=%s", "--name-only", "main.."+first.Branch), "Add\n\nadd.sh")
			s.contains(model.lastRequest(), "the test passes")
			s.equal(strings.Contains(model.lastRequest(), "of-the-operator"), false)

			s.cli("request-changes", task.ID, "Say more.")
			s.equal(work().Session.Resumed, true)
			s.expect(task, wire.StateReview, wire.Completed, wire.Completed)
			s.contains(model.lastRequest(), "the test passes", "Say more.")
		})
	}
}
