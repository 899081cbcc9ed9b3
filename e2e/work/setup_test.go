//go:build unix

package work_test

import (
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestOnlyTheWorkersChangesAreCommittedAfterASetUp(t *testing.T) {
	s := newTeam(t, "main")
	s.onSeed(`seq 20 | tee lock > settings && touch old`)
	task := s.create("Document", "--path", "docs", "--path", "settings")
	s.work("ada", `mkdir docs && touch docs/a && git add -A && git commit -qm Mine && echo mine >> settings && echo more >> .env && git commit -qam More`,
		"--setup", `echo SECRET=1 > .env && echo moved >> lock && rm old && sed 1d lock | sed '$d' > settings`)
	s.expect(task, wire.StateReview, wire.Completed)
	run := s.lastRun(task)
	s.equal(s.remote("log", "--format=%s", "--name-only", "main.."+run.Branch), "More\n\nsettings\nMine\n\ndocs/a")
	s.equal(s.remote("diff", "--numstat", "main", run.Branch, "--", "settings"), "1\t0\tsettings")
	s.contains(s.cli("show", "1"), "changes to .env are not committed")
}

func TestASetUpThatMergesTheBaseRevertsNothing(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Keep up")
	s.work("ada", "touch a")
	s.cli("request-changes", "1", "More")
	s.onSeed("touch colleagues")
	s.work("ada", "touch b", "--setup", "git merge -q origin/main && touch built")
	s.equal(string(s.lastRun(task).Metadata), `{"changed_files":["a","b"]}`)
	s.cli("approve", "1")
	s.land("grace")
	s.equal(s.filesOn("main"), "README a b colleagues")
}

func TestASetUpThatUpdatesASubmoduleDoesNotMoveItForTheCard(t *testing.T) {
	s := withSubmodules(t)
	s.sh("cd lib && touch newer && git add . && git commit -qm Newer && git push -q")
	task := s.create("Use the newest")
	s.work("ada", "cp lib/newer a && git add -A && git commit -qm Mine", "--setup", "git -C lib fetch -q && git -C lib checkout -q origin/main")
	s.equal([]string{string(s.lastRun(task).Metadata), s.sh("git -C lib.git branch --list 'planboard/*'")}, []string{`{"changed_files":["a"]}`, ""})
}

func TestTheFiltersAndExcludesThatASetUpGivesGitApplyToTheCommit(t *testing.T) {
	s := newTeam(t, "main")
	s.write(".config/git/ignore", "*.swp\n")
	task := s.create("Keep a secret")
	s.work("ada", "echo plain > a.secret && mkdir cache && touch cache/a a.swp", "--setup", `git config filter.cipher.clean 'tr a-z n-za-m' &&
		info=$(git rev-parse --git-path info) && mkdir -p "$info" && echo '*.secret filter=cipher' >> "$info/attributes" && echo cache >> "$info/exclude"`)
	commit := s.lastRun(task).Commit
	s.equal([]string{s.filesOn(commit), s.remote("show", commit+":a.secret")}, []string{"README a.secret", "cynva"})
}

func TestASetUpsIgnoredFileStaysOutWhenTheWorkerStopsIgnoringIt(t *testing.T) {
	s := newTeam(t, "main")
	s.onSeed("echo .env > .gitignore")
	task := s.create("Scaffold")
	s.work("ada", "echo dist > .gitignore && git add -A && git commit -qm Mine", "--setup", "echo SECRET=1 > .env")
	s.equal(s.remote("log", "--format=", "--name-only", "main.."+s.lastRun(task).Commit), ".gitignore")
	s.contains(s.log(s.lastRun(task)), "the set-up made those changes: .env")
}

func TestAConflictThatASetUpResolvesIsResolved(t *testing.T) {
	s := newTeam(t, "main")
	task := s.approved("echo mine > lock")
	s.onSeed("echo theirs > lock")
	s.land("grace")
	s.work("ada", "true", "--setup", "echo both > lock")
	s.expect(task, wire.StateReview, wire.Completed, wire.Conflict, wire.Completed)
	s.equal(s.remote("show", s.lastRun(task).Commit+":lock"), "both")
}
