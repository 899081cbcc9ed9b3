//go:build unix

package work_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// markingWorker gives its card's file the id of its run, and adds a file that the card's next attempt takes away.
const markingWorker = `n=$(sed -n '1s/^# Task #\([0-9]*\):.*/\1/p'); rm -f card-$n-*; echo "$PLANBOARD_RUN" > card-$n.txt; echo "$PLANBOARD_RUN" > card-$n-$PLANBOARD_RUN`

// onlyApproved is the remote's hook. It writes down each file on main whose mark is not approved at that moment.
const onlyApproved = `while read -r old new ref; do
	[ "$ref" = refs/heads/main ] || continue
	for file in $(git ls-tree --name-only "$new" | grep ^card-); do
		test -e "$HOME/approved/$(git show "$new:$file")" || echo "$file in $new" >> "$HOME/unapproved"
	done
done`

// night is a random stack, and the random things that befall it.
type night struct {
	team
	dice    *rand.Rand
	flags   []string
	runners map[string]runner
	// marks has the mark that is approved, by card, and sentBack how often each was.
	marks    map[int]string
	sentBack map[int]int
}

func TestNothingUnapprovedReachesTheBaseWhateverBefallsAStack(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+max(*seeds/3, 1); seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			n := night{team: newStackedTeam(t, "true"), dice: rand.New(rand.NewPCG(seed, 0)), runners: map[string]runner{}, marks: map[int]string{}, sentBack: map[int]int{}}
			n.flags = []string{"--exec", markingWorker, "--lease", "3s", "--land"}
			if seed%2 == 0 {
				n.flags = append(n.flags, "--land-exec", squash)
			}
			n.executable("remote.git/hooks/pre-receive", onlyApproved)
			n.addCards(5)
			n.restart("ada")
			n.restart("grace")
			for step := range 14 {
				n.awaitChange()
				n.takeAStep(step)
			}
			n.awaitAll("are done", func(wire.Task) bool { return n.approveTheRest() })
			n.expectAllAsApproved()
		})
	}
}

func (n night) addCards(count int) {
	for number := 1; number <= count; number++ {
		flags := []string{"--max-retries", "20"}
		for dep := 1; dep < number; dep++ {
			if dep == number-1 && n.dice.IntN(4) > 0 || n.dice.IntN(4) == 0 {
				flags = append(flags, "--dep", strconv.Itoa(dep))
			}
		}
		n.create(fmt.Sprint("Card ", number), flags...)
	}
}

func (n night) restart(name string) {
	if old, running := n.runners[name]; running {
		_ = old.Process.Kill()
		<-old.exited
	}
	n.runners[name] = n.runner(name, n.flags...)
}

// awaitChange lets the runners get on, unless they have nothing to do.
func (n night) awaitChange() {
	busy := func(card wire.Task) bool {
		return card.Run != nil || card.State == wire.StateReady || card.State == wire.StateReview && card.StackStatus() == wire.StackBehind
	}
	was := n.admin.Board(n.plan.ID).Seq
	for deadline, tick := time.Now().Add(time.Second), time.Tick(50*time.Millisecond); time.Now().Before(deadline); <-tick {
		if n.admin.Board(n.plan.ID).Seq > was+4 || !slices.ContainsFunc(n.cards(), busy) {
			return
		}
	}
}

func (n night) takeAStep(step int) {
	cards := n.cards()
	roll, first := n.dice.IntN(10), n.dice.IntN(len(cards))
	cards = slices.Concat(cards[first:], cards[:first])
	at := slices.IndexFunc(cards, func(card wire.Task) bool { return card.State == wire.StateReview })
	switch {
	case roll == 0:
		n.restart([]string{"ada", "grace"}[first%2])
	case roll == 1:
		n.sh(pushByHand(fmt.Sprint("base-", step)) + " || git -C seed reset -q --hard HEAD^") // a landing may come first
	case at < 0:
	case roll < 5:
		n.sendBack(cards[at])
	default:
		n.approve(cards[at])
	}
}

// approve names the commit that it has read, and may be refused if the card has moved on.
func (n night) approve(card wire.Task) {
	if card.Landing != nil {
		return
	}
	mark := n.remote("show", fmt.Sprintf("%s:card-%d.txt", card.Work.Commit, card.Number))
	n.write("approved/"+mark, "")
	if n.admin.Do("POST /tasks/"+card.ID+"/approve", wire.ReviewComment{Commit: card.Work.Commit}).Status == 200 {
		n.marks[card.Number] = mark
	} else {
		n.sh(`rm "approved/$1"`, mark)
	}
}

func (n night) sendBack(card wire.Task) {
	if n.admin.Do("POST /tasks/"+card.ID+"/request-changes", wire.ReviewComment{Comment: "Again"}).Status == 200 {
		n.sentBack[card.Number]++
		n.sh(`rm -f "approved/${1:-none}"`, n.marks[card.Number])
		delete(n.marks, card.Number)
	}
}

// approveTheRest reports whether all are done. No card may have lost an approval, since no card's own change is ever altered.
func (n night) approveTheRest() (done bool) {
	cards := n.cards()
	for _, card := range cards {
		if card.State == wire.StateReview && card.Landing == nil {
			n.equal(fmt.Sprintf("#%d %s", card.Number, n.marks[card.Number]), fmt.Sprintf("#%d ", card.Number))
			n.approve(card)
		}
	}
	return !slices.ContainsFunc(cards, func(card wire.Task) bool { return !isDone(card) })
}

func (n night) expectAllAsApproved() {
	n.equal(n.read("unapproved"), "")
	landings := slices.DeleteFunc(n.history(), func(subject string) bool { return !strings.Contains(subject, " card ") })
	n.equal([]int{len(landings), strings.Count(n.filesOn("main"), "card-")}, []int{len(n.marks), 2 * len(n.marks)})
	for _, card := range n.cards() {
		n.equal(n.onBase(fmt.Sprintf("card-%d.txt", card.Number)), n.marks[card.Number])
		n.equal(n.count(card, wire.RunWork), 1+n.sentBack[card.Number])
	}
}
