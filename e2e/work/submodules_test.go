//go:build unix

package work_test

import (
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

// withSubmodules gives the base the submodule lib, which has the submodule deep.
func withSubmodules(t *testing.T) team {
	t.Helper()
	s := newTeam(t, "main")
	s.configure("[protocol \"file\"]\nallow = always\n[init]\ndefaultBranch = main")
	s.sh(`for name in deep lib; do
		git init -q --bare $name.git && git clone -q $name.git $name 2>/dev/null && cd $name && seq 20 > code &&
		{ test $name = deep || git submodule -q add ../deep.git deep; } && git add . && git commit -qm Start && git push -q origin HEAD && cd .. || exit 1
	done`)
	s.onSeed("git submodule -q add ../lib.git lib")
	return s
}

// inFreshClone runs a script in a new recursive clone of the base.
func (s team) inFreshClone(script string) string {
	s.Helper()
	return s.sh(`rm -rf fresh && git clone -q --recurse-submodules "file://$HOME/remote.git" fresh && cd fresh && ` + script)
}

func TestWorkInASubmoduleIsReviewedAndGoesOnlyToABranchOfTheCard(t *testing.T) {
	for name, c := range map[string]struct{ script, setup string }{
		"uncommitted":           {"echo work | tee lib/new > lib/deep/new", "true"},
		"checked out by set-up": {"echo work | tee lib/new > lib/deep/new", "git submodule update --init --recursive && touch lib/built"},
		"committed":             {"for d in lib/deep lib .; do (cd $d; test $d = . || echo work > new; git add -A; git commit -qm Mine) || exit 1; done", "true"},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSubmodules(t)
			task := s.create("Change lib", "--path", "lib/new", "--path", "lib/deep/new", "--check", "test -f lib/deep/new && git diff --quiet HEAD --ignore-submodules=untracked")
			s.work("ada", c.script, "--setup", c.setup)
			s.expect(task, wire.StateReview, wire.Completed)
			run := s.lastRun(task)
			s.equal(string(run.Metadata), `{"changed_files":["lib/deep/new","lib/new"]}`)
			s.contains(s.artifacts(run)[wire.DiffArtifact], "+++ b/lib/new\n", "+++ b/lib/deep/new\n", "+work\n")
			s.cli("approve", "1")
			s.land("grace", "--delete-landed")

			s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
			s.equal(s.inFreshClone("cat lib/new lib/deep/new && ls lib"), "work\nwork\ncode\ndeep\nnew")
			s.equal(s.sh(`git -C lib.git for-each-ref --format='%(refname:short)' && git -C lib.git log --format=%s main`), "main\n"+run.Branch+"\nStart")
			s.expectCheckoutsUntouched()
		})
	}
}

func TestTwoCardsThatChangeOneSubmoduleBothLand(t *testing.T) {
	s := withSubmodules(t)
	s.approved("touch lib/first")
	second := s.approved("touch lib/second")
	s.runner("grace", "--drain", "--land").finish()
	s.expect(second, wire.StateReady, wire.Completed, wire.Conflict)
	s.work("grace", "true")
	s.equal(string(s.lastRun(second).Metadata), `{"changed_files":["lib/second"]}`)
	s.cli("approve", "2")
	s.land("ada")
	s.equal(s.inFreshClone("ls lib"), "code\ndeep\nfirst\nsecond")
}

func TestASubmoduleCanBeUpdatedOrRemoved(t *testing.T) {
	s := withSubmodules(t)
	s.sh("cd lib && touch newer && git add . && git commit -qm Newer && git push -q")
	s.approved("cd lib && git fetch -q && git checkout -q origin/main")
	s.land("grace")
	s.equal([]string{s.inFreshClone("ls lib"), s.sh("git -C lib.git branch --list 'planboard/*'")}, []string{"code\ndeep\nnewer", ""})
	s.approved("git rm -q lib")
	s.land("grace")
	s.equal(s.filesOn("main"), ".gitmodules README")
}

func TestWorkThatWouldLeaveASubmoduleOutOfReachIsNeverPushed(t *testing.T) {
	const elsewhere = `git config -f .gitmodules submodule.lib.url "$HOME/trap.git" && git submodule sync -q && git -C lib remote set-url origin "$HOME/trap.git" 2>/dev/null; `
	for name, c := range map[string]struct{ before, script, says string }{
		"a remote that refuses":  {`printf '#!/bin/sh\necho read only; exit 1' > lib.git/hooks/pre-receive && chmod +x lib.git/hooks/pre-receive`, "touch lib/new", "the work in the submodule lib is only in"},
		"one that is not there":  {"mv lib.git gone.git", "touch lib/new", "it wrote in lib, a submodule that is not checked out; all that it left is kept in the folder"},
		"a commit nobody has":    {"true", "git update-index --cacheinfo 160000,1234567890123456789012345678901234567890,lib", "which that repository does not have"},
		"an address of its own":  {"true", elsewhere + "touch lib/new", "only a person may add, move or redirect a submodule"},
		"a submodule of its own": {"true", `git submodule -q add "$HOME/trap.git" more`, "only a person may add, move or redirect a submodule"},
		"no address":             {"true", "rm .gitmodules", "takes the address of lib out of .gitmodules"},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSubmodules(t)
			s.sh("git clone -q --bare deep.git trap.git && " + c.before)
			task := s.create("Go astray", "--max-retries", "1")
			s.work("ada", c.script)
			s.expect(task, wire.StateBlocked, wire.Failed)
			s.contains(s.lastRun(task).Error, c.says)
			s.equal(s.sh("git -C trap.git log --all --format=%s && git -C remote.git log --all --format=%s -- lib"), "Start\nBy hand")
		})
	}
}

func TestWithoutPushingWorkInASubmoduleIsKeptAndTheRunFails(t *testing.T) {
	s := withSubmodules(t)
	task := s.create("Stay at home", "--max-retries", "1")
	s.work("ada", "echo work > lib/new", "--push=false")
	s.contains(s.lastRun(task).Error, "submodule lib", "--push")
	s.cli("retry", "1")
	s.work("ada", "cat lib/new")
	s.equal(s.lastRun(task).Summary, "work")
}

func TestALanderRefusesAPointerThatSomeoneElsePushed(t *testing.T) {
	s := withSubmodules(t)
	task := s.create("Be reported by hand")
	commit := s.sh(`cd seed && (cd lib && git commit -q --allow-empty -m Local) && git commit -qam Dangle && git push -q origin HEAD:refs/heads/mine && git rev-parse HEAD`)
	s.reportByHand(task, "mine", commit)
	s.cli("approve", "1")
	s.land("grace")
	s.expect(task, wire.StateReady, wire.Completed, wire.CheckFailed)
	s.equal(s.inFreshClone("ls lib"), "code\ndeep")
}

func TestAnOptionalSubmoduleMayBeCheckedOutToReadIt(t *testing.T) {
	s := withSubmodules(t)
	s.onSeed("git config -f .gitmodules submodule.lib.update none")
	const checkOut = "test ! -e lib/code && git submodule -q update --init --checkout lib && "
	reader, writer := s.create("Read"), s.create("Write")
	s.work("ada", checkOut+"cp lib/code copy")
	s.work("ada", checkOut+"echo more >> lib/code")
	s.expect(reader, wire.StateReview, wire.Completed)
	s.contains(s.lastRun(writer).Error, "it wrote in lib")
}
