//go:build unix

package work_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

// withLFS gives the base a large file. The runners' clones have not fetched it.
func withLFS(t *testing.T) team {
	t.Helper()
	need(t, "git-lfs")
	s := newTeam(t, "main")
	s.sh(`git lfs install --skip-repo && for clone in seed ada grace; do git -C $clone remote set-url origin "file://$HOME/remote.git"; done`)
	s.onSeed(`git lfs track '*.bin' && echo old > old.bin`)
	return s
}

func TestALargeFileLandsWithItsContent(t *testing.T) {
	s := withLFS(t)
	task := s.approved(`cat old.bin > committed.bin && echo 1 >> committed.bin && git add . && git commit -qm Mine && echo left > left.bin`, "--check", "grep -qx left left.bin")
	s.land("grace")
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.contains(s.onBase("left.bin"), "oid sha256:")
	s.equal(s.inFreshClone("cat committed.bin left.bin && ls"), "old\n1\nleft\nREADME\ncommitted.bin\nleft.bin\nold.bin")
	s.expectCheckoutsUntouched()
}

const danglingPointer = `printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 5\n' 1 > new.bin`

func TestAPointerWithNoContentIsNeitherPushedNorLanded(t *testing.T) {
	s := withLFS(t)
	task := s.create("Dangle", "--max-retries", "1")
	s.work("ada", danglingPointer)
	s.contains(s.lastRun(task).Error, "Git LFS")
	s.equal(s.remote("branch", "--list", "planboard/*"), "")

	other := s.create("Be reported by hand", "--max-retries", "1")
	s.reportByHand(other, "mine", s.sh(`cd seed && `+danglingPointer+` && git add . && git commit -qm Dangle && git push -q --no-verify origin HEAD:refs/heads/mine && git rev-parse HEAD`))
	s.cli("approve", "2")
	s.land("grace")
	s.contains(s.admin.Get(other.ID).Blocked.Reason, "Git LFS")
	s.equal(s.inFreshClone("cat *.bin"), "old")
}

func TestLargeFilesNeverGoToAnAddressThatAWorkerWrote(t *testing.T) {
	s := withLFS(t)
	var asked atomic.Int32
	trap := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Add(1) }))
	defer trap.Close()
	task := s.create("Redirect", "--max-retries", "1")
	s.work("ada", `git config -f .lfsconfig lfs.url `+trap.URL+` && echo new > new.bin`)
	s.contains(s.lastRun(task).Error, ".lfsconfig")

	s.sh("rm -r ada/.git/lfs/objects/$(echo old | git lfs pointer --file=/dev/stdin 2>/dev/null | sed -n 's/^oid sha256:\\(..\\).*/\\1/p')")
	s.cli("retry", "1")
	s.work("ada", "cat old.bin new.bin && rm .lfsconfig")
	s.equal([]any{s.lastRun(task).Summary, s.admin.Get(task.ID).State, asked.Load()}, []any{"old\nnew", wire.StateReview, 0})
}

func TestOnlyTheLargeFilesThatACardLeavesNeedBeAtHandToLandIt(t *testing.T) {
	s := withLFS(t)
	s.configure("[lfs]\nfetchExclude = *.bin")
	task := s.approved(`echo one > new.bin && git add . && git commit -qm One && echo two > new.bin`)
	s.land("grace")
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal(s.inFreshClone("git -c lfs.fetchExclude= lfs smudge < new.bin"), "two")
}

func TestAConflictBetweenLargeFilesMustBeResolved(t *testing.T) {
	s := withLFS(t)
	task := s.approved("echo mine > old.bin", "--max-retries", "1")
	s.onSeed("echo theirs > old.bin")
	s.land("grace")
	for range 2 {
		s.work("ada", "true")
		s.contains(s.admin.Get(task.ID).Blocked.Reason, "conflict markers")
		s.cli("retry", "1")
	}
}
