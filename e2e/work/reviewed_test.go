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

func TestANewerBaseThatAWorkerFetchesIsNotItsChange(t *testing.T) {
	s := newTeam(t, "main")
	s.reclone(`--filter=blob:none "file://$HOME/remote.git"`)
	task := s.create("Rebase", "--path", "mine")
	s.work("ada", `touch mine && git add . && git commit -qm Mine && `+pushByHand("theirs")+` && git pull -q --rebase origin main`)
	s.expect(task, wire.StateReview, wire.Completed)
	s.equal(string(s.lastRun(task).Metadata), `{"changed_files":["mine"]}`)
}

func TestAWorkerCannotGetASetUpsFileToReviewByPushingIt(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Push", "--max-retries", "1")
	s.work("ada", "touch a && git add -A && git commit -qm Mine && git push -q origin HEAD", "--setup", "touch .env")
	s.expect(task, wire.StateBlocked, wire.Failed)
	s.equal(s.sh(`git -C ada log --format= --name-only "origin/main..$1"`, s.lastRun(task).Commit), "a")
}

func TestWorkOnTwoCardsThatLandedSinceIsMeasuredAgainstBoth(t *testing.T) {
	for _, file := range []string{"a", "b"} {
		t.Run(file, func(t *testing.T) {
			s := newTeam(t, "main")
			s.setPlan(`{"land": false}`)
			s.approved("touch a")
			s.approved("touch b")
			s.setPlan(`{"land": true}`)
			task := s.create("Take one back", "--dep", "1", "--dep", "2")
			s.work("ada", "true")
			s.cli("request-changes", "3", "Remove it")
			s.onSeed("git fetch -q && for branch in $(git branch -r --list 'origin/planboard/[12]-*'); do git merge -q --no-ff $branch; done && touch other")
			s.work("ada", "rm "+file)
			s.equal(string(s.lastRun(task).Metadata), `{"changed_files":["`+file+`"]}`)
			s.cli("approve", "3")
			s.land("grace")
			s.equal(s.remote("ls-tree", "main", file), "")
		})
	}
}

func TestABranchThatIsGoneBeforeItIsTakenLeavesTheCardItsOwnWork(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Lose the fix")
	s.work("ada", "touch work")
	own := s.lastRun(task)
	s.pushFix(task)
	s.work("ada", "no card is ready")
	s.cli("take-branch", "1")
	s.remote("branch", "-D", own.Branch)
	s.work("ada", "false")
	now := s.admin.Get(task.ID)
	s.equal([]any{now.State, now.Work.Commit, now.Work.MovedTo}, []any{wire.StateReview, own.Commit, ""})
}
