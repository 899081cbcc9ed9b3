//go:build unix

package work_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestOfTwoCardsThatConflictTheSecondGoesBackToItsAgent(t *testing.T) {
	s := newTeam(t, "main")
	s.approved("echo first > README; touch other")
	second := s.approved("echo second > README", "--max-retries", "1")
	s.contains(s.cli("diagnostics"), "no lander for app")
	s.runner("grace", "--drain", "--land").finish()
	s.contains(s.cli("team", "--json"), `"lands_only": true`)
	s.expect(second, wire.StateReady, wire.Completed, wire.Conflict)
	s.contains(s.lastRun(second).Error, "conflicts in README")

	s.work("grace", "git merge --abort; exit 1")
	s.equal(string(s.lastRun(second).Metadata), `{"changed_files":["README"]}`)
	s.cli("retry", "2")
	s.work("grace", "true")
	s.contains(s.lastRun(second).Error, "conflict markers")
	s.cli("retry", "2")
	s.work("ada", `grep -q "conflicts in README" && grep -q first README && echo both > README`)
	run := s.lastRun(second)
	s.equal(string(run.Metadata), `{"changed_files":["README"]}`)
	s.equal(strings.Contains(s.artifacts(run)[wire.RoundDiffArtifact], "other"), false)
	s.cli("approve", "2")
	s.land("grace")
	s.expect(second, wire.StateDone, wire.Completed, wire.Conflict, wire.Failed, wire.Failed, wire.Completed, wire.Completed)
	s.equal(s.onBase("README"), "both")
	s.expectCheckoutsUntouched()
}

func TestTheCheckRunsOnTheMergeWithTheNewestBase(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved("touch work", "--check", "! ls broken")
	s.sh(pushByHand("broken"))
	s.land("grace", "--allow-checks=false")
	s.contains(s.admin.Get(task.ID).Blocked.Reason, "--allow-checks")
	s.cli("unblock", "1")
	s.land("grace")
	s.expect(task, wire.StateReady, wire.Completed, wire.Blocked, wire.CheckFailed)
	s.equal(s.history(), []string{"Start", "By hand"})

	s.work("ada", `grep -A1 "The check printed" | tail -1; rm broken`)
	s.equal([]any{s.admin.Get(task.ID).State, s.lastRun(task).Summary}, []any{wire.StateReview, "broken"})
}

func TestABaseThatMovesInMidLandingIsMergedAgainAndOnlyTheReviewedCommitLands(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved("touch work", "--check", `if rm "$HOME/race"; then `+pushByHand("racer")+`; fi`)
	s.sh(`cd seed && git fetch -q origin "$1" && git push -q origin "$(git commit-tree -p FETCH_HEAD -m Unreviewed HEAD^{tree}):refs/heads/$1" && touch ../race`, s.lastRun(task).Branch)
	s.land("grace")
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal(s.history(), []string{"Start", "By hand", "Merge card 1: Change it"})
	s.equal(s.remote("ls-tree", "--name-only", "main"), "README\nracer\nwork")
	s.equal(strings.Count(s.log(s.lastRun(task)), "The check passed."), 2)
}

func TestARefusedPushKeepsTheApprovalAndSaysWhy(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved("touch work", "--max-retries", "1")
	s.executable("remote.git/hooks/pre-receive", "echo main is protected; exit 1")
	s.land("grace")
	s.expect(task, wire.StateBlocked, wire.Completed, wire.Failed)
	s.contains(s.admin.Get(task.ID).Blocked.Reason, "main is protected")
	s.sh("rm remote.git/hooks/pre-receive")
	s.cli("retry", "--all")
	s.land("grace")
	s.expect(task, wire.StateDone, wire.Completed, wire.Failed, wire.Completed)
}

func TestAnApprovalWithdrawnDuringTheCheckLandsNothing(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved("touch work")
	s.cli("edit", "1", "--check", `echo $$ > "$HOME/checking"; `+until("go")+"true")
	r := s.runner("grace", "--once", "--land")
	s.pid("checking")
	s.cli("stop", "1")
	s.write("go", "")
	r.finish()
	s.expect(task, wire.StateBlocked, wire.Completed, wire.Cancelled)
	s.equal(s.history(), []string{"Start"})
}

func TestAskingForChangesDuringTheCheckLandsNothing(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved("touch work")
	s.cli("edit", "1", "--check", `echo $$ > "$HOME/checking"; `+until("go")+"true")
	r := s.runner("grace", "--once", "--land")
	s.pid("checking")
	s.cli("request-changes", "1", "not like that")
	s.write("go", "")
	r.finish()
	s.expect(task, wire.StateReady, wire.Completed, wire.Cancelled)
	s.equal(s.history(), []string{"Start"})
}

func TestACardCannotBeMovedAwayDuringThePush(t *testing.T) {
	git, err := exec.LookPath("git")
	must(t, err)
	s := newTeam(t, "main")
	task := s.approved("touch work")
	s.executable("bin/git", `case " $* " in *--dry-run*) ;; *" push "*) echo $$ > "$HOME/pushing"; `+until("go")+`;; esac; exec `+git+` "$@"`)
	r := s.runner("grace", "--once", "--land")
	s.pid("pushing")
	s.admin.Do("POST /tasks/"+task.ID+"/move", wire.Move{Status: "backlog"}).Refused(409, "being_pushed")
	s.write("go", "")
	r.finish()
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal(s.history(), []string{"Start", "Merge card 1: Change it"})
}

func TestLandExecTakesThePlaceOfThePush(t *testing.T) {
	s := newTeam(t, "main")
	s.env = append(s.env, "FORGE_TOKEN=only-for-landing")
	task := s.approved(`test -z "$FORGE_TOKEN" && touch work`)
	s.land("grace", "--land-exec", "echo CI is red; exit 65")
	s.expect(task, wire.StateReady, wire.Completed, wire.CheckFailed)
	s.work("ada", `grep "CI is red"`)
	s.cli("approve", "1")

	// It squashes, and then loses its connection.
	s.land("grace", "--land-exec", `test -n "$FORGE_TOKEN" && git push -q origin "$(git commit-tree -p HEAD^ -m "$PLANBOARD_TITLE ($PLANBOARD_NUMBER)" $PLANBOARD_COMMIT^{tree}):$PLANBOARD_BASE"; exit 1`)
	s.runner("grace", "--land-exec", `echo "$PLANBOARD_BRANCH" >> "$HOME/handed"; git push -q origin HEAD:main`)
	s.await(task, wire.StateDone)
	other := s.approved("touch more")
	s.await(other, wire.StateDone)
	s.equal(s.read("handed"), s.runs(other)[0].Branch+"\n")
	s.equal(s.history(), []string{"Start", "Change it (1)", "Merge card 2: Change it"})
}

// The runner is killed just after one git command, by a git on its PATH that does the command first.
func TestARunnerKilledAtEachStepLosesNothingAndLandsOnce(t *testing.T) {
	git, err := exec.LookPath("git")
	must(t, err)
	for _, step := range []struct{ phase, command string }{
		{"work", "for-each-ref"}, {"work", "worktree add"}, {"work", "reset"}, {"work", "add --all"}, {"work", "update-ref"}, {"work", "push"},
		{"land", "worktree add"}, {"land", "merge --quiet"}, {"land", "push"},
	} {
		t.Run(step.phase+" "+step.command, func(t *testing.T) {
			s := newTeam(t, "main")
			const script = `echo work >> work.txt; echo work >> "$HOME/worked"`
			task := s.create("Survive")
			if step.phase == "land" {
				s.work("ada", script)
				s.cli("approve", "1")
			}
			s.executable("bin/git", git+` "$@"; code=$?; case " $* " in *--dry-run*) ;; *" `+step.command+` "*) rm "$HOME/armed" 2>/dev/null && kill -9 $PPID;; esac; exit $code`)
			s.write("armed", "")
			<-s.runner("ada", "--land", "--lease", "4", "--exec", script).exited

			s.runner("ada", "--land", "--exec", script)
			if step.phase == "work" {
				s.await(task, wire.StateReview)
				s.cli("approve", "1")
			}
			s.await(task, wire.StateDone)
			s.contains(s.cli("runs", "1"), "expired")
			s.equal(s.onBase("work.txt")+"\n", s.read("worked"))
			s.equal(s.history(), []string{"Start", "Merge card 1: Survive"})
			s.expectCheckoutsUntouched()
		})
	}
}

func TestAKilledRunnersWorkIsSavedThoughAnotherCloneTakesTheCard(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Change hands")
	r := s.runner("ada", "--lease", "4s", "--exec", `echo early > early.txt; echo $$ > "$HOME/worker"; sleep 120`)
	s.pid("worker")
	must(t, r.Process.Kill())
	s.runner("grace", "--exec", "touch late.txt")
	s.await(task, wire.StateReview)
	s.work("ada", "no card is ready")
	s.equal(s.sh(`git -C ada show "$1:early.txt"`, s.lastRun(task).Branch), "early")
	s.cli("edit", "1", "--assignee", "ada")
	s.cli("request-changes", "1", "Again")
	s.work("ada", "ls")

	run := s.lastRun(task)
	s.equal(run.Summary, "README\nlate.txt")
	s.contains(s.log(run), "It is kept as refs/planboard/kept/")
	s.equal(s.sh(`cd ada && git show "$(git for-each-ref --format='%(refname)' refs/planboard/kept):early.txt"`), "early")
	s.expectCheckoutsUntouched()
}
