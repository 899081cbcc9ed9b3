//go:build unix

package work_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestWhateverAWorkerDoesWithGitItsFilesLand(t *testing.T) {
	const commit = ` && git add -A && git commit -qm Mine`
	for name, c := range map[string]struct{ script, lands string }{
		"a repository in a folder":         {`mkdir web && cd web && git init -q && touch a` + commit + ` && touch b`, "README web/a web/b"},
		"one that has no commit":           {`git init -q web && git init -q web/inner && touch web/a web/inner/b`, "README web/a web/inner/b"},
		"one that it commits as a pointer": {`(git init -q web && cd web && touch a` + commit + `)` + commit, "README web/a"},
		"a new repository at the top":      {`rm .git && git init -q && touch a` + commit, "README a"},
		"no .git at all":                   {`touch a` + commit + ` && rm .git && touch b`, "README a b"},
		"another branch":                   {`git switch -qc side && touch a` + commit + ` && touch b`, "README a b"},
		"a side branch that it squashes":   {`git switch -qc side && touch a` + commit + ` && git switch -q - && git merge --squash side`, "README a"},
		"a stash that it applies":          {`touch a && git stash -qu && git stash apply`, "README a"},
		"a history of its own":             {`git checkout -q --orphan new && touch a` + commit, "README a"},
		"the base's commit, amended":       {`git rm -q README && touch a && git add a && git commit -q --amend -m Mine`, "a"},
		"a change that it hides":           {`touch a b && git add a && git update-index --assume-unchanged a && rm a`, "README b"},
		"an ignored file that it adds":     {`echo '*.log' > .gitignore && touch a.log b.log && git add -f a.log`, ".gitignore README a.log"},
		"locks, and broken settings":       {`touch a` + commit + ` && d=$(git rev-parse --git-dir) && touch $d/index.lock $d/HEAD.lock && echo '[' > $d/config`, "README a"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTeam(t, "main")
			task := s.approved(c.script)
			s.land("grace")
			s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
			s.equal(s.filesOn("main"), c.lands)
			s.equal(strings.Contains(s.remote("log", "--raw", "main"), "160000"), false)
			s.expectCheckoutsUntouched()
		})
	}
}

var keptCommit = regexp.MustCompile(`kept as commit (\w+)`)

func TestWorkThatIsSetAsideFailsTheRunAndTheNextAttemptCanTakeItIn(t *testing.T) {
	const work = ` && echo precious > a && git add a && git commit -qm Mine`
	for where, script := range map[string]string{
		"on the branch side":       `git switch -qc side` + work + ` && git switch -q -`,
		"on the branch planboard/": `true` + work + ` && git switch -q --detach HEAD^`,
		"on no branch":             `git switch -q --detach` + work + ` && git switch -q -`,
		"in a stash":               `echo precious > a && git stash -qu`,
	} {
		t.Run(where, func(t *testing.T) {
			s := newTeam(t, "main")
			s.sh("git -C ada stash -qu && git -C ada stash apply -q")
			task := s.create("Wander", "--max-retries", "1")
			s.work("ada", script)
			s.expect(task, wire.StateBlocked, wire.Failed)
			reason := s.lastRun(task).Error
			s.contains(reason, "it left changes to a "+where)
			s.equal(s.sh("cd ada && git stash list | wc -l | tr -d ' ' && git branch --list side && git gc -q --prune=now"), "1")

			s.cli("retry", "1")
			s.work("ada", `git checkout `+keptCommit.FindStringSubmatch(reason)[1]+` -- a`)
			s.equal(s.remote("show", s.lastRun(task).Commit+":a"), "precious")
			s.expectCheckoutsUntouched()
		})
	}
}

func TestCommitsThatAWorkerDropsAreKeptAndNamed(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Think again")
	s.work("ada", `echo first > a && git add a && git commit -qm First && git reset -q --hard HEAD^ && touch b`)
	s.expect(task, wire.StateReview, wire.Completed)
	s.equal(s.sh(`cd ada && git gc -q --prune=now && git show "$1:a"`, keptCommit.FindStringSubmatch(s.cli("show", "1"))[1]), "first")
}

var keptFolder = regexp.MustCompile(`kept in the folder (\S+\d)`)

func TestWhatGitCannotCommitStaysInAFolderThatTheCardNames(t *testing.T) {
	for name, script := range map[string]string{
		"a name that git refuses": `mkdir .GIT && echo precious | tee .GIT/a > a`,
		"a worktree of its own":   `echo .trees > .gitignore && git worktree add -q .trees/one && echo precious | tee .trees/one/a > a`,
		"a ruined repository":     `echo precious > a && rm -r "$(git rev-parse --git-dir)"`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newTeam(t, "main")
			task := s.create("Ruin", "--max-retries", "1")
			s.work("ada", script)
			s.expect(task, wire.StateBlocked, wire.Failed)
			folder := keptFolder.FindStringSubmatch(s.lastRun(task).Error)[1]
			s.cli("retry", "1")
			s.work("ada", "touch b")
			s.expect(task, wire.StateReview, wire.Failed, wire.Completed)
			s.equal(s.sh(`cat "$1/a"`, folder), "precious")
		})
	}
}

func TestACardThatChangesNothingSaysSo(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved("true")
	s.contains(s.cli("show", "1"), "nothing changed")
	s.sh(pushByHand("other"))
	s.land("grace")
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal(s.lastRun(task).Summary, "Nothing changed, so there was nothing to land.")
}

func TestATitleNamesTheBranchAndLosesItsControlCodes(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Plain")
	s.server.SQL(`UPDATE tasks SET title = $2 WHERE id = $1`, task.ID, "Turn \x1b[31mred\u009b \u202enow")
	s.work("ada", "touch a")
	s.cli("edit", "1", "--title", "Renamed")
	s.cli("request-changes", "1", "More")
	s.work("grace", "touch b")
	branch := "planboard/1-turn-31mred-now-" + task.ID[4:]
	s.equal(s.remote("branch", "--list", "--format=%(refname:short)", "planboard/*"), branch)
	s.equal(s.remote("log", "--format=%s", "main.."+branch), "Renamed\nTurn [31mred now")

	s.cli("approve", "1")
	s.land("grace", "--delete-landed")
	s.equal([]string{s.remote("branch", "--list", "planboard/*"), s.sh("git -C grace branch --list 'planboard/*'"), s.filesOn("main")}, []string{"", "", "README a b"})
}

func TestAWorktreeOfAnEarlierVersionIsKeptAndNamed(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Be upgraded")
	s.sh(`git -C ada worktree add -q -b "planboard/$1" "../ada-state/worktrees/$1" && echo precious > "ada-state/worktrees/$1/a" &&
		echo "{\"card\": \"$1\", \"working\": false}" > "ada/.git/worktrees/$1/planboard.json"`, "1-"+task.ID[4:])
	s.work("ada", "touch b")
	s.equal(s.lastRun(task).Branch, "planboard/1-"+task.ID[4:])
	s.equal(s.sh(`cat "$1/a"`, keptFolder.FindStringSubmatch(s.cli("show", "1"))[1]), "precious")
}

func TestAnotherRunnerOnTheSameCloneGoesOnFromAKilledOnesWork(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Change hands", "--max-retries", "1")
	r := s.runner("ada", "--lease", "2s", "--exec", `touch early; echo $$ > "$HOME/worker"; sleep 120`)
	s.pid("worker")
	must(t, r.Process.Kill())
	s.await(task, wire.StateBlocked)
	s.cli("retry", "1")
	s.start("--once", "--agent", "second", "--repo", "app=ada", "--push", "--exec", "touch late").finish()
	s.equal(s.filesOn(s.lastRun(task).Commit), "README early late")
	s.expectCheckoutsUntouched()
}
