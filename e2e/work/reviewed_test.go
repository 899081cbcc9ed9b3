//go:build unix

package work_test

import (
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestAStoppedRunReportsItsCommitAndThatIsWhatLands(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Fix it")
	s.work("ada", "echo wrong > answer")
	rejected := s.lastRun(task)
	s.cli("request-changes", "1", "Wrong")
	r := s.runner("ada", "--once", "--exec", `echo right > answer; echo $$ > "$HOME/worker"; sleep 120`)
	s.pid("worker")
	s.cli("stop", "1")
	r.finish()
	stopped := s.lastRun(task)
	s.contains(s.artifacts(stopped)[wire.DiffArtifact], "+right")
	s.contains(s.log(stopped), "The worker was stopped")

	s.cli("move", "1", "review")
	s.admin.Do("POST /tasks/"+task.ID+"/approve", wire.ReviewComment{Commit: rejected.Commit}).Refused(409, "work_changed")
	s.cli("approve", "1", "--commit", stopped.Commit)
	s.land("grace")
	s.equal(s.onBase("answer"), "right")
}

func TestAKilledRunnerReportsItsCommitWhenItStartsAgain(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Outlive it", "--max-retries", "1")
	r := s.runner("ada", "--lease", "2s", "--exec", `echo early > a; echo $$ > "$HOME/worker"; sleep 120`)
	s.pid("worker")
	must(t, r.Process.Kill())
	s.await(task, wire.StateBlocked)
	s.work("ada", "no card is ready")
	run := s.lastRun(task)
	s.equal([]any{*run.Outcome, s.sh(`git -C ada show "$1:a"`, run.Commit)}, []any{wire.Expired, "early"})
	s.contains(s.artifacts(run)[wire.DiffArtifact], "+early")
	s.equal(s.list("ada-state/reports"), "")
}

func TestTheDiffHasADependencysWorkThatHasNotLanded(t *testing.T) {
	s := newTeam(t, "main")
	s.setPlan(`{"land": false}`)
	s.approved("echo unseen > a")
	s.setPlan(`{"land": true}`)
	task := s.create("Build on it", "--dep", "1", "--path", "b")
	s.work("grace", "touch b")
	s.expect(task, wire.StateReview, wire.Completed)
	s.equal(string(s.lastRun(task).Metadata), `{"changed_files":["a","b"]}`)
	s.contains(s.artifacts(s.lastRun(task))[wire.DiffArtifact], "+unseen")
}

func TestAWorkersAttributesHideNothingFromTheDiff(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved(`echo '* -diff' > .gitattributes && echo visible > a`)
	s.contains(s.artifacts(s.lastRun(task))[wire.DiffArtifact], "+visible")
}

func TestWorkDoesNotBringBackWhatWasTakenOffTheBaseAfterItsReview(t *testing.T) {
	s := newTeam(t, "main")
	s.onSeed("touch leaked")
	task := s.approved("touch work")
	s.sh("git -C seed push -q --force origin HEAD^:main")
	s.land("grace")
	s.expect(task, wire.StateReady, wire.Completed, wire.CheckFailed)
	s.work("ada", "true")
	s.equal([]string{s.filesOn("main"), string(s.lastRun(task).Metadata)}, []string{"README", `{"changed_files":["leaked","work"]}`})
}

// pushFix has a person add a file to a card's branch, and returns that commit.
func (s team) pushFix(task wire.Task) string {
	s.Helper()
	return s.sh(`cd seed && git fetch -q origin "$1" && git switch -q --detach FETCH_HEAD && touch fix && git add . && git commit -qm Fix &&
		git push -q origin "HEAD:$1" && git rev-parse HEAD`, s.admin.Get(task.ID).Work.Branch)
}

func TestABranchThatMovesDuringReviewIsShownAndItsNewCommitOffered(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Be helped", "--check", "test -f work")
	s.work("ada", "touch work")
	fix := s.pushFix(task)
	s.work("grace", "no card is ready")
	s.equal(s.admin.Get(task.ID).Work.MovedTo, fix)
	s.contains(s.cli("show", "1"), fix[:7])

	s.cli("take-branch", "1")
	s.work("grace", "touch from-an-agent")
	run := s.lastRun(task)
	s.equal([]any{run.Commit, run.Check.Passed, string(run.Metadata)}, []any{fix, true, `{"changed_files":["fix","work"]}`})
	s.cli("approve", "1", "--commit", fix)
	s.land("ada")
	s.equal(s.filesOn("main"), "README fix work")
}

func TestALandingSaysWhatItLeftOnTheBranchAndKeepsThatBranch(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved("touch work")
	fix := s.pushFix(task)
	s.land("grace", "--delete-landed")
	s.equal([]string{s.filesOn("main"), s.remote("rev-parse", s.runs(task)[0].Branch)}, []string{"README work", fix})
	s.contains(s.lastRun(task).Summary, "The branch has moved on to "+fix[:12])

	s.cli("take-branch", "1")
	s.work("ada", "false")
	s.equal(string(s.lastRun(task).Metadata), `{"changed_files":["fix"]}`)
}

func TestALandingCommandIsNotTakenAtItsWord(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved("touch work")
	s.land("grace", "--land-exec", "echo merged")
	s.expect(task, wire.StateReview, wire.Completed, wire.RateLimited)
	s.contains(s.lastRun(task).Error, "main does not have the work yet")
}
