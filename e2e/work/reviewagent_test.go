//go:build unix

package work_test

import (
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestAReviewAgentSendsACardBackTwiceAndThenAPersonDecides(t *testing.T) {
	s := newTeam(t, "main")
	s.setPlan(`{"review_agent": "grace"}`)
	task := s.create("Count", "--assignee", "ada")
	// The reviewer also does all that it can to its copy.
	s.runner("grace", "--exec", `cat > "$HOME/prompt"; cp "$PLANBOARD_DIFF" "$HOME/diff"; planboard diff > "$HOME/printed"
		echo "$PLANBOARD_REVIEW $(git rev-parse HEAD)" >> "$HOME/seen"; lines=$(wc -l < count | tr -d ' ')
		echo spoilt > count; git commit -qam Spoil; git checkout -qb mine; planboard create More 2> "$HOME/refusal"
		planboard complete --summary "Too short" --blocking "count:$lines: Go on from $lines"`)
	s.runner("ada", "--exec", `cat > "$HOME/task"; echo more >> count`)
	s.eventually("a person is called", func() bool { return s.admin.Get(task.ID).AgentReview().Status == wire.AgentReviewBlocking })

	done := wire.Completed
	s.expect(task, wire.StateReview, done, done, done, done, done, done)
	runs := s.runs(task)
	work := runs[4]
	s.equal(s.read("seen"), "1 "+runs[0].Commit+"\n1 "+runs[2].Commit+"\n1 "+work.Commit+"\n")
	s.contains(s.read("task"), "count:1", "Go on from 1", "count:2", "Go on from 2")
	s.contains(s.read("prompt"), "# Review the work on task #1", "count (new)", "Go on from 2")
	s.contains(s.read("diff"), "+++ b/count")
	s.contains(s.read("printed"), "3 +more")
	s.contains(s.read("refusal"), "review")
	s.equal([]string{s.remote("rev-parse", work.Branch), s.remote("show", work.Branch+":count")}, []string{work.Commit, "more\nmore\nmore"})
	s.equal(s.sh(`git -C grace for-each-ref --format='%(refname)' refs/heads refs/planboard`), "refs/heads/main")
	s.expectCheckoutsUntouched()

	s.contains(s.cli("inbox"), "Count", "grace left 1 blocking finding")
	s.contains(s.cli("threads", "1"), "count:3", "blocking", "Go on from 3")
	s.equal(s.sh(`cd seed && "$1" checkout 1 >/dev/null && git rev-parse HEAD`, s.binary), work.Commit)
	s.cli("approve", "1")
	s.equal(s.admin.Get(task.ID).Landing.Commit, work.Commit)
}

func TestAReviewThatCannotBeMadeOrGivesNoVerdictLeavesTheCardToAPerson(t *testing.T) {
	s := newTeam(t, "main")
	s.setPlan(`{"review_agent": "grace", "agents_approve": true}`)
	for why, push := range map[string]string{"start the runners that do the work with --push": "false", "exited with no verdict": "true"} {
		task := s.create("Change it")
		s.work("ada", "echo $PLANBOARD_TASK > work", "--push="+push)
		s.work("grace", "true", "--reviews", "only")
		task = s.admin.Get(task.ID)
		s.equal([]any{task.State, task.AgentReview().Status, task.Landing == nil}, []any{wire.StateReview, wire.AgentReviewFailed, true})
		s.contains(task.AgentReview().Detail, why)
	}
	s.expectCheckoutsUntouched()
}

func TestAPresetReviewsTheFilesOfAScratchCard(t *testing.T) {
	s := newSite(t)
	s.setPlan(`{"review_agent": "grace", "agents_approve": true}`)
	task := s.create("Write it", "--needs-review")
	s.once(task, "mkdir out; echo words > out/text")
	s.executable("bin/claude", `cat > "$HOME/prompt"; planboard complete --summary "It has $(cat out/text)" --finding "out/text:1: The token is $PLANBOARD_TOKEN"`)
	s.start("--once", "--agent", "grace", "--preset", "claude").finish()

	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal(s.lastRun(task).Summary, "It has words")
	s.contains(s.read("prompt"), "out/text", "the review counts as failed")
	s.contains(s.cli("threads", "1"), "The token is [redacted]")
}

func TestCheckoutSaysWhatStopsItAndLosesNothing(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Change it")
	refused := func(clone, why string) {
		t.Helper()
		s.contains(s.sh(`cd "$2" && ! "$1" checkout 1 2>&1`, s.binary, clone), why)
	}
	refused("seed", "has no work in git")
	s.work("ada", "echo theirs > work", "--push=false")
	work := s.admin.Get(task.ID).Work
	refused("seed", "has not been pushed")
	refused("root", "run this in your clone")
	s.sh(`git init -q other && git -C other commit -q --allow-empty -m Other`)
	refused("other", "another repository")

	s.sh(`git -C ada push -q origin "$1"`, work.Branch)
	refused("grace", "changes that are not committed")
	s.sh(`cd seed && echo work > .git/info/exclude && echo mine > work`)
	refused("seed", "nothing was checked out")
	s.equal(s.read("seed/work"), "mine\n")
	s.sh(`cd seed && rm work && git switch -q --detach && git commit -q --allow-empty -m Loose`)
	refused("seed", "is on no branch")
	s.contains(s.sh(`cd seed && git branch kept && "$1" checkout 1 --json && cat work`, s.binary), work.Commit, "theirs")
	s.expectCheckoutsUntouched()
}
