//go:build unix

package work_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the random workers")
	seeds     = flag.Uint64("seeds", 6, "how many seeds to try")
)

// deeds are what a random worker does. FILE is one of a few names, and MARK a text that is used once. A commit or a
// stash writes down the marks that it holds, which must never be lost.
var deeds = []string{
	`mkdir -p "$(dirname FILE)"; echo MARK > FILE`, `mkdir -p "$(dirname FILE)"; echo MARK >> FILE`, `echo MARK > new-MARK`,
	`rm -rf FILE`, `git mv FILE moved-MARK`, `mv FILE "with space MARK"`, `chmod +x FILE`, `ln -sf FILE link`, `rm -rf FILE; ln -s /nowhere FILE`,
	`git add FILE`, `git rm --cached FILE`, `git update-index --assume-unchanged FILE`,
	`echo MARK > new-MARK; git add -A && git commit -m MARK && echo MARK >> "$HOME/promised"`,
	`echo MARK > new-MARK; git add -A && git commit --amend -m MARK && echo MARK >> "$HOME/promised"`,
	`echo MARK > new-MARK; git stash -u && echo MARK >> "$HOME/promised"`, `git stash apply`,
	`git reset --hard HEAD^`, `git reset --soft HEAD^`, `git switch -c side-MARK`, `git switch -`, `git switch --detach`, `git merge -`,
	`git init nest-MARK; echo MARK > nest-MARK/file`,
	`git init nest-MARK; (cd nest-MARK && echo MARK > file && git add . && git commit -m MARK && rm file && echo MARK >> "$HOME/promised")`,
}

// listFiles prints the folder's files as git would store them, without using its repository.
const listFiles = `find . -name .git -prune -o \( -type f -o -type l \) -print | sort | while read -r f; do
	if [ -L "$f" ]; then echo "$f -> $(readlink "$f")"; else echo "$f $(test -x "$f" && echo x) $(cksum < "$f")"; fi
done`

type fate int

const (
	finishes fate = iota
	workerKilled
	runnerKilledInWork
	runnerKilledInGit
	fates
)

// randomWorker returns a script that ends by writing down its files.
func randomWorker(dice *rand.Rand, attempt int, end fate) string {
	var script strings.Builder
	for step := range 3 + dice.IntN(10) {
		words := strings.NewReplacer("FILE", []string{"README", "a", "dir/b", "dir"}[dice.IntN(4)], "MARK", fmt.Sprintf("mark-%d-%d.", attempt, step))
		fmt.Fprintf(&script, "{ %s; } >/dev/null 2>&1\n", words.Replace(deeds[dice.IntN(len(deeds))]))
	}
	fmt.Fprintf(&script, "%s > \"$HOME/left-%d\"\n", listFiles, attempt)
	return script.String() + map[fate]string{workerKilled: "kill -9 $$", runnerKilledInWork: "kill -9 $PPID; sleep 60", runnerKilledInGit: `touch "$HOME/armed"`}[end]
}

func TestARandomWorkerEitherLandsWhatWasReviewedOrItsCardSaysWhy(t *testing.T) {
	git, err := exec.LookPath("git")
	must(t, err)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			s, dice := newTeam(t, "main"), rand.New(rand.NewPCG(seed, 0))
			task := s.create("Do anything", "--max-retries", "1")
			// Once armed, it kills the runner after some more of its git commands.
			s.executable("bin/git", git+` "$@"; code=$?; if [ -e "$HOME/armed" ]; then echo >> "$HOME/armed"
				[ "$(wc -l < "$HOME/armed")" -lt "$(cat "$HOME/fuse")" ] || { rm "$HOME/armed"; kill -9 $PPID; }; fi; exit $code`)
			for attempt := 1; attempt <= 3; attempt++ {
				s.tryRandomly(task, dice, attempt)
				if s.admin.Get(task.ID).State == wire.StateReview && attempt < 3 {
					s.cli("request-changes", "1", "Again")
				} else if attempt < 3 {
					s.cli("retry", "1")
				}
			}
			s.expectPromisesKept(task)
			if now := s.admin.Get(task.ID); now.State != wire.StateReview {
				s.equal([]any{now.State, s.lastRun(task).Error != "", s.history()}, []any{wire.StateBlocked, true, []string{"Start"}})
				s.cli("move", "1", "review") // a person may take the work as it is
			}
			s.expectReviewedToLand(task)
		})
	}
}

// tryRandomly runs one attempt, which must start whatever the last one left, and report the files that it left.
func (s team) tryRandomly(task wire.Task, dice *rand.Rand, attempt int) {
	end := fate(dice.IntN(int(fates)))
	script := randomWorker(dice, attempt, end)
	s.Logf("attempt %d:\n%s", attempt, script)
	s.write("fuse", strconv.Itoa(1+dice.IntN(25)))
	r := s.runner("ada", "--once", "--lease", "4s", "--exec", script)
	<-r.exited
	s.sh("rm -f armed")
	if !r.ProcessState.Success() {
		s.eventually("the run ends", func() bool { return s.lastRun(task).Outcome != nil })
		s.work("ada", "no card is ready")
	}
	run := s.lastRun(task)
	if *run.Outcome == wire.SpawnFailed || run.Commit == "" {
		s.Fatalf("attempt %d is %s, with commit %q: %s %s", attempt, *run.Outcome, run.Commit, run.Error, run.Metadata)
	}
	saved := s.sh(`rm -rf out && mkdir out && git -C ada archive "$1" | tar -xC out; cd out && `+listFiles, run.Commit)
	s.equal(saved, strings.TrimSpace(s.read(fmt.Sprint("left-", attempt))))
}

var commitID = regexp.MustCompile(`\b[0-9a-f]{12}\b`)

// expectPromisesKept looks for each mark that was ever committed or stashed, from the commits that the card names.
func (s team) expectPromisesKept(task wire.Task) {
	var named []string
	for _, run := range s.runs(task) {
		named = slices.Concat(named, []string{run.Commit}, commitID.FindAllString(string(run.Metadata), -1))
	}
	history := s.sh(`cd ada && git gc -q --prune=now && git log -p -m --root "$@"`, named...)
	s.contains(history, strings.Fields(s.read("promised"))...)
}

func (s team) expectReviewedToLand(task wire.Task) {
	reviewed := s.lastRun(task)
	s.write("reviewed.diff", s.artifacts(reviewed)[wire.DiffArtifact])
	s.cli("approve", "1", "--commit", reviewed.Commit)
	s.land("ada")
	s.equal(s.admin.Get(task.ID).State, wire.StateDone)
	byDiff := s.sh(`cd seed && { test ! -s ../reviewed.diff || git apply --cached ../reviewed.diff; } && git write-tree`)
	s.equal(s.remote("rev-parse", "main^{tree}"), byDiff)
	s.remote("fsck", "--connectivity-only")
	s.expectCheckoutsUntouched()
}
