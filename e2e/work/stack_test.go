//go:build unix

package work_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/testkit/twelve"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// squash is a --land-exec that lands the merge as one commit.
const squash = `git push -q origin "$(git commit-tree 'HEAD^{tree}' -p HEAD^1 -m "Squash card $PLANBOARD_NUMBER")":refs/heads/main`

// newStackedTeam has a remote that takes no forced push.
func newStackedTeam(t *testing.T, check string) team {
	t.Helper()
	s := newTeam(t, "main")
	s.remote("config", "receive.denyNonFastForwards", "true")
	s.cli("init", "--plan", s.plan.ID, "--stack", "--check", check)
	return s
}

func (s team) cards() []wire.Task {
	return webtest.All[wire.Task](s.admin, "/plans/"+s.plan.ID+"/tasks?archived=any")
}

// awaitAll waits for as long as the plan keeps changing.
func (s team) awaitAll(what string, holds func(wire.Task) bool) (cards []wire.Task) {
	s.Helper()
	var versions int64
	for deadline, tick := time.Now().Add(webtest.Patience), time.Tick(100*time.Millisecond); ; <-tick {
		var now int64
		cards = s.cards()
		for _, card := range cards {
			now += card.Version
		}
		at := slices.IndexFunc(cards, func(card wire.Task) bool { return !holds(card) })
		switch {
		case at < 0:
			return cards
		case now != versions:
			versions, deadline = now, time.Now().Add(webtest.Patience)
		case time.Now().After(deadline):
			s.Fatalf("waited in vain until all %s:\n%s\n%s", what, s.cli("list"), s.cli("diagnostics"))
		}
	}
}

func awaitsVerdict(card wire.Task) bool {
	return card.State == wire.StateReview && slices.Contains([]wire.StackStatus{wire.StackClear, wire.StackWaits}, card.StackStatus())
}

func isDone(card wire.Task) bool { return card.State == wire.StateDone }

func (s team) count(card wire.Task, kind wire.RunKind) int {
	return len(slices.DeleteFunc(s.runs(card), func(run wire.Run) bool { return run.Kind != kind || *run.Outcome != wire.Completed }))
}

func TestTwelveCardsReachReviewOvernightAndLandAsTheyWereReviewed(t *testing.T) {
	s := newStackedTeam(t, `git rev-parse HEAD >> "$HOME/checked"`)
	s.sh("git clone -q remote.git alan")
	webtest.OK[wire.List[wire.Task]](s.admin.Do("POST /plans/"+s.plan.ID+"/tasks/batch", twelve.Batch()))
	for _, name := range []string{"ada", "grace", "alan"} {
		s.runner(name, "--land", "--exec", twelve.Worker)
	}
	evening := s.awaitAll("are in review", awaitsVerdict)
	s.equal(summed(s.diff(evening[5], "")), []string{"card-3.txt +1 -1", "card-6.txt +10 -0"})
	s.contains(s.cli("show", "6"), "stands on #3, #4")

	s.cli("approve", "11")
	s.cli("request-changes", "6", "Take the draft out")
	morning := s.awaitAll("are in review again", awaitsVerdict)
	var changed []int
	for i, card := range morning {
		if card.Work.Commit != evening[i].Work.Commit {
			changed = append(changed, card.Number)
		}
		s.contains(s.read("checked"), card.Work.Commit)
	}
	s.equal(changed, []int{6, 8, 9, 11, 12})
	s.equal(len(strings.Fields(s.read("calls"))), 13)
	s.equal(morning[10].Landing.Commit, morning[10].Work.Commit)
	s.equal(summed(s.diff(morning[7], "")), []string{"card-6.txt +1 -1", "card-8.txt +10 -0"})
	s.equal(summed(s.diff(morning[5], "since=review")), []string{"card-6.txt +0 -1"})
	reviewed := s.sh(`cd seed && git fetch -q && git merge -q "$1" && git merge -q -m Whole "$2" && git rev-parse 'HEAD^{tree}'`, morning[10].Work.Commit, morning[11].Work.Commit)

	for number := 12; number > 2; number-- {
		if number != 11 && number != 6 { // by the commits of the evening, since their changes are the same
			s.cli("approve", strconv.Itoa(number), "--commit", evening[number-1].Work.Commit)
		}
	}
	s.contains(s.refused("approve", "6", "--commit", evening[5].Work.Commit), "has changed")
	s.cli("approve", "6")
	s.equal(s.history(), []string{"Start"})
	s.cli("approve", "2")
	s.cli("approve", "1")
	s.awaitAll("are done", isDone)

	history := s.history()
	s.equal([]any{len(history), s.remote("rev-parse", "main^{tree}")}, []any{13, reviewed})
	place := func(number int) int { return slices.Index(history, fmt.Sprintf("Merge card %d: Card %[1]d", number)) }
	for number, deps := range twelve.Deps {
		if place(number) < 0 || slices.ContainsFunc(deps, func(dep int) bool { return place(dep) > place(number) }) {
			t.Errorf("#%d is out of order in %q", number, history)
		}
	}
	s.expectCheckoutsUntouched()
}

func TestAnUpdateSaysWhatItMakesOfACardsOwnChange(t *testing.T) {
	s := newStackedTeam(t, "! test -e uses-old || test -e old")
	bottom := s.create("Bottom")
	s.work("ada", "seq 20 > lines; touch old")
	above := map[string]wire.Task{}
	for _, card := range [][2]string{
		{"beside", "sed -i.bak 's/^12$/beside/' lines; rm lines.bak"}, {"conflicts", "sed -i.bak 's/^10$/mine/' lines; rm lines.bak"},
		{"breaks", "touch uses-old"}, {"shrinks", "echo 21 >> lines; echo own > own"}, {"pushed to", "echo own > pushed"},
	} {
		above[card[0]] = s.create(card[0], "--dep", bottom.ID)
		s.work("ada", card[1])
		s.cli("approve", above[card[0]].ID)
	}
	s.sh(`cd seed && git fetch -q && git switch -q --detach "origin/$1" && echo person >> pushed && git commit -qam Fix && git push -q origin "HEAD:$1"`,
		s.admin.Get(above["pushed to"].ID).Work.Branch)
	s.cli("request-changes", "1", "Change it")
	s.work("ada", "sed -i.bak 's/^10$/theirs/' lines; echo 21 >> lines; rm old lines.bak")
	s.runner("grace", "--land", "--drain").finish() // it has no worker

	standing := func(name string) string {
		card, run := s.admin.Get(above[name].ID), s.lastRun(above[name])
		return fmt.Sprint(card.State, " ", card.Landing != nil, " ", run.Kind, " ", *run.Outcome)
	}
	s.equal(standing("beside"), "review true update completed")
	s.equal(standing("conflicts"), "ready false update conflict")
	s.equal(standing("breaks"), "ready false update check_failed")
	s.equal(standing("shrinks"), "review false update completed")
	s.equal(standing("pushed to"), "review false update completed")
	s.equal(summed(s.diff(above["pushed to"], "since=review")), []string{"pushed +1 -0"})
	s.contains(fmt.Sprint(s.diff(above["shrinks"], "since=review").Notes), `no longer changes "lines"`)

	s.cli("block", above["breaks"].ID, "Later")
	s.work("ada", `cat > "$HOME/prompt"; git merge --abort`)
	s.contains(s.read("prompt"), "The newest work of #1 has been merged into this branch, and left conflicts in: lines")
	s.contains(s.lastRun(above["conflicts"]).Error, "called off the merge")
	s.cli("retry", above["conflicts"].ID)
	s.work("ada", `git checkout -q --theirs lines; sed -i.bak 's/^theirs$/both/' lines; rm lines.bak`)
	s.equal(summed(s.diff(above["conflicts"], "")), []string{"lines +1 -1"})

	// Work that will not land by itself must be seen in the diff of any card that would bring it.
	s.cli("request-changes", "1", "Never mind")
	s.cli("move", "1", "done")
	s.runner("grace", "--land", "--drain").finish()
	s.equal(standing("beside"), "review false update completed")
	s.equal([]any{summed(s.diff(above["beside"], "")), s.history()}, []any{[]string{"lines +21 -0"}, []string{"Start"}})
}

func TestAnUpdateTakesInNoDependencyThatWasAddedSince(t *testing.T) {
	s := newStackedTeam(t, "true")
	bottom := s.create("Bottom")
	s.work("ada", "echo one > bottom")
	top := s.create("Top", "--dep", bottom.ID)
	s.work("ada", "echo one > top")
	other := s.create("Other")
	s.work("ada", "echo unreviewed > other")
	s.cli("approve", top.ID)
	webtest.OK[wire.Task](s.admin.Do("PATCH /tasks/"+top.ID, wire.TaskFields{Deps: wire.Set([]string{bottom.ID, other.ID})}))
	s.cli("request-changes", bottom.ID, "Change it")
	s.work("ada", "echo two > bottom")
	s.runner("grace", "--land", "--drain").finish()
	s.equal([]any{s.count(top, wire.RunUpdate), summed(s.diff(top, "")), s.admin.Get(top.ID).Landing != nil}, []any{1, []string{"top +1 -0"}, true})
}
