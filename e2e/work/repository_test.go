//go:build unix

package work_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestTenCardsGoFromTwoClonesToTheBase(t *testing.T) {
	s := newTeam(t, "main")
	s.setPlan(`{"defaults": {"workspace": "repo:app", "check": "test -f ready"}}`)
	var tasks []wire.Task
	for i := range 10 {
		var deps []string
		if i == 9 {
			deps = []string{"--dep", "1", "--dep", "2"}
		}
		tasks = append(tasks, s.create(fmt.Sprint("Card ", i+1), append(deps, "--assignee", []string{"ada", "grace"}[i%2])...))
	}
	for _, name := range []string{"ada", "grace"} {
		s.runner(name, "--land", "--concurrency", "2", "--setup", "touch ready", "--exec", `ls; echo work > "$PLANBOARD_TASK"`)
	}
	for _, task := range tasks {
		s.await(task, wire.StateReview)
		s.cli("approve", task.ID)
	}
	var free wire.Run
	for _, task := range tasks {
		s.await(task, wire.StateDone)
		s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
		s.equal(s.onBase(task.ID), "work")
		runs := s.runs(task)
		s.equal(string(runs[0].Metadata), fmt.Sprintf(`{"changed_files":[%q]}`, task.ID))
		s.equal(s.remote("rev-parse", runs[0].Branch), runs[0].Commit)
		s.equal([]bool{runs[1].Check.Passed, free.EndedAt == nil || !runs[1].StartedAt.Before(*free.EndedAt)}, []bool{true, true})
		free = runs[1]
	}
	s.contains(s.runs(tasks[9])[0].Summary, tasks[0].ID, tasks[1].ID)
	s.equal([]any{len(s.history()), s.history()[10]}, []any{11, "Merge card 10: Card 10"})
	s.equal(strings.Contains(s.remote("ls-tree", "main"), "ready"), false)
	s.contains(s.cli("digest"), "Finished (10)")
	s.expectCheckoutsUntouched()
}

func TestACardStartsFromItsDependenciesMergeOrNamesTheirConflict(t *testing.T) {
	s := newTeam(t, "main")
	s.setPlan(`{"defaults": {"workspace": "repo:app", "needs_review": false}, "land": false}`)
	for _, script := range []string{"echo a > a.txt", "echo b > b.txt", "echo other > a.txt"} {
		s.create("Part")
		s.work("ada", script)
	}
	both, clash := s.create("Both", "--dep", "1", "--dep", "2"), s.create("Clash", "--dep", "1", "--dep", "3")
	s.runner("grace", "--drain", "--exec", "cat a.txt b.txt > c.txt").finish()

	s.expect(both, wire.StateDone, wire.Completed)
	run := s.lastRun(both)
	s.equal([]string{s.remote("show", run.Branch+":c.txt"), string(run.Metadata)}, []string{"a\nb", `{"changed_files":["a.txt","b.txt","c.txt"]}`})
	s.expect(clash, wire.StateBlocked, wire.Blocked)
	s.contains(s.admin.Get(clash.ID).Blocked.Reason, "#1", "#3", "conflicts in a.txt")
	s.expectCheckoutsUntouched()
}

func TestAChangeOutsideACardsPathsFailsItsRunAndIsNotPushed(t *testing.T) {
	s := newTeam(t, "main")
	for _, workspace := range []string{"dir:job", "repo:app"} {
		task := s.create("Stray", "--workspace", workspace, "--path", "docs", "--max-retries", "1")
		s.work("ada", "mkdir docs; touch docs/a.md ci.yml")
		s.expect(task, wire.StateBlocked, wire.Failed)
		s.contains(s.lastRun(task).Error, "it changed ci.yml, outside its paths: docs")
	}
	s.equal(s.remote("branch", "--list", "planboard/*"), "")
	s.cli("retry", "2")
	s.work("ada", "rm ci.yml")
	s.contains(s.cli("show", "2"), "completed", "docs/a.md")
}

func TestWhatStopsARunBeforeOrAfterItsWorkerIsToldOnTheCard(t *testing.T) {
	s := newTeam(t, "main")
	s.setPlan(`{"defaults": {"workspace": "repo:app", "max_retries": 1}, "base_branch": "gone"}`)
	task := s.create("Meet trouble")
	fails := func(why string, flags ...string) {
		t.Helper()
		s.work("ada", "echo work >> work.txt", flags...)
		s.contains(s.admin.Get(task.ID).Blocked.Reason, why)
		s.cli("retry", "1")
	}
	fails("cannot fetch the base branch gone")
	s.setPlan(`{"base_branch": "main"}`)
	fails("no such package", "--setup", "echo no such package; exit 3")
	s.executable("remote.git/hooks/pre-receive", "echo pushes are frozen; exit 1")
	fails("pushes are frozen")
	s.equal(s.sh(`git -C ada show "$1:work.txt"`, s.lastRun(task).Branch), "work")

	s.sh(`rm remote.git/hooks/pre-receive && git -C ada worktree add -q ../looking "$1"`, s.lastRun(task).Branch)
	fails("should switch away from it")
	s.sh("git -C ada worktree remove ../looking")
	s.work("ada", "true")
	s.equal(s.remote("show", s.lastRun(task).Branch+":work.txt"), "work")
	s.expectCheckoutsUntouched()
}

func TestWorkThatIsInAnotherCloneIsNotStartedAgainUnasked(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Stay at home", "--max-retries", "1")
	s.work("ada", "touch work", "--push=false")
	s.cli("request-changes", "1", "More")
	s.work("grace", "true")
	s.expect(task, wire.StateBlocked, wire.Completed, wire.SpawnFailed)
	s.contains(s.lastRun(task).Error, "start every runner with --push")
}

func TestWithNoGitIdentityAndWithDashesTheWorkStillLands(t *testing.T) {
	s := newTeam(t, "-base")
	s.write(".gitconfig", "")
	s.setPlan(`{"base_branch": "-base"}`)
	task := s.admin.Task(s.plan.ID, "--amend $(touch oops)", "todo")
	s.work("ada", "touch ./-n && git add . && git commit -qm Mine && touch ./--all")
	s.contains(s.log(s.lastRun(task)), "Git has no user.name and user.email here, so commits are made as ada.")
	s.cli("approve", "1")
	s.land("grace")

	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal(s.remote("log", "--topo-order", "--format=%an: %s", "-3", "refs/heads/-base"), "grace: Merge card 1: --amend $(touch oops)\nada: --amend $(touch oops)\nada: Mine")
	s.equal(s.remote("ls-tree", "--name-only", "refs/heads/-base"), "--all\n-n\nREADME")
	s.expectCheckoutsUntouched()
}
