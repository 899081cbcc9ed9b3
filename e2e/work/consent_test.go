//go:build unix

package work_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAPersonAnswersWhatTheOperatorHasNotAllowed(t *testing.T) {
	s := newSite(t)
	task := s.create("Ask first")
	s.script("ask edit touch edited\nask execute touch allowed\nask execute mcp__planboard__kanban_show\n" + completes)
	r := s.talk("", "--allow-kind", "read,edit", "--lease", "3s", "--max-silence", "3s")
	run, question := s.awaitQuestion(task)
	s.equal(question.Command, "touch allowed")
	s.eventually("the wait outlasts the lease, and any silence", func() bool {
		return s.lastRun(task).LeaseExpiresAt.After(question.At.Add(7 * time.Second))
	})
	s.answer(run, question, wire.AllowOnce)
	_, question = s.awaitQuestion(task) // a command with the name of one of the board's tools is still a command
	s.answer(run, question, wire.RejectOnce)
	r.finish()

	s.expect(task, wire.StateDone, wire.Completed)
	s.contains(s.read("heard"), "answer: yes\nanswer: yes\nanswer: no\n")
	s.equal(s.artifacts(s.lastRun(task)), map[string]string{"allowed": "", "edited": ""})
}

func TestAnUnansweredRequestBlocksTheCardWhoseSessionThenGoesOn(t *testing.T) {
	s := newSite(t)
	task := s.create("Wait in vain", "--max-retries", "1")
	s.script("sh echo half > work.txt\ncost 0.25 USD\nask execute rm -r build", "ask execute cat work.txt\ncost 0.35 USD\n"+completes)
	s.talk("load", "--permission-wait", "1s").finish()
	s.expect(task, wire.StateBlocked, wire.Blocked)
	s.contains(s.lastRun(task).Error, "had no answer in 1s", "```\nrm -r build\n```")
	s.contains(s.transcript(s.lastRun(task)), "permission failed")
	s.contains(s.read("heard"), "answer: cancelled")

	s.cli("unblock", task.ID)
	s.talk("load", "--permissions", "allow").finish()
	s.expect(task, wire.StateDone, wire.Blocked, wire.Completed)
	run := s.lastRun(task)
	s.contains(s.read("heard"), "same session\nprompt: You have worked on this card earlier")
	s.contains(s.transcript(run), "cat work.txt half")
	s.equal([]any{run.Session.Resumed, *run.Usage.CostUSD, strings.Contains(s.transcript(run), "From the history")}, []any{true, 0.1, false})
}

func TestReworkAndAQuestionGoBackToTheSession(t *testing.T) {
	s := newSite(t)
	s.repository()
	task := s.create("Be reviewed", "--workspace", "worktree:app", "--needs-review")
	sendBack := func() {
		webtest.OK[wire.Task](s.admin.Do("POST /tasks/"+task.ID+"/request-changes", wire.ReviewComment{Comment: "Once more."}))
	}
	s.script("sh echo one > work.txt\n"+completes, "sh echo two >> work.txt\n"+completes,
		"say Let me look.\nask edit touch refused\nsh cat work.txt; git rm -q work.txt; git -c user.name=a -c user.email=a@b commit -qm Oops\nsay It takes two.", completes)
	s.talk("resume").finish()
	sendBack()
	s.talk("resume").finish()
	work := s.lastRun(task)
	s.equal(work.Session.Resumed, true)

	s.comment(task, "@ada why two lines?", false)
	s.talk("resume", "--permissions", "allow").finish()
	s.expect(task, wire.StateReview, wire.Completed, wire.Completed, wire.Completed)
	answer := s.lastRun(task)
	s.equal([]any{answer.Kind, answer.Session.Resumed, answer.Summary}, []any{wire.RunAnswer, true, "It takes two."})
	s.contains(s.read("heard"), "why two lines?", "answer: no")
	s.contains(s.transcript(answer), "one two")
	s.equal([]string{s.git("rev-parse", work.Branch), s.admin.Get(task.ID).ReviewedCommit()}, []string{work.Commit, work.Commit})

	must(t, os.Remove(filepath.Join(s.home, work.Session.ID)))
	sendBack()
	s.talk("resume").finish()
	afresh := s.lastRun(task)
	s.equal([]any{*afresh.Outcome, afresh.Session.Resumed}, []any{wire.Completed, false})
	s.contains(afresh.Session.Note, "no such session")
	s.contains(s.log(afresh), "starts from the card's context")
	s.expectRepositoryUntouched()
}

func TestAPresetResumesItsSessionForACommentAndStartsAfreshIfItCannot(t *testing.T) {
	s := newSite(t)
	s.executable("bin/claude", `echo "$@" >> "$HOME/args"; cat >> "$HOME/heard"
		case "$*" in *--resume*) [ -e "$HOME/lost" ] && exit 1;; esac
		echo '{"type":"system","subtype":"init","session_id":"abc"}'
		[ -e "$HOME/pid" ] || { echo $$ > "$HOME/pid"; sleep 600; }
		planboard complete --summary done`)
	task := s.create("Be steered", "--needs-review")
	r := s.start("--once", "--preset", "claude")
	s.pid("pid")
	s.comment(task, "Stop that.", true)
	r.finish()
	s.expect(task, wire.StateReview, wire.Completed)
	s.contains(s.read("heard"), "Stop that.")
	s.equal([]any{strings.Count(s.read("args"), "--resume abc"), s.deliveries(task)}, []any{1, []wire.DeliveryState{wire.DeliveryDone}})

	s.write("lost", "")
	webtest.OK[wire.Task](s.admin.Do("POST /tasks/"+task.ID+"/request-changes", wire.ReviewComment{Comment: "Once more."}))
	s.start("--once", "--preset", "claude").finish()
	s.expect(task, wire.StateReview, wire.Completed, wire.Completed)
	s.equal([]any{strings.Count(s.read("args"), "--resume abc"), s.lastRun(task).Session.Note}, []any{2, "claude could not open it"})
}
