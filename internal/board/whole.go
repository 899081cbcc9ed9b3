package board

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

// A feature's whole is its cards in one repository, merged with the base and checked together. It informs a reviewer,
// and decides nothing. It is made once the night's work is over: when no card will move again without a person.

// The limits on a whole.
const (
	maxWholeCards  = 200
	maxWholeChecks = 50
)

// A WholePlan is what the whole of a feature would be made of now.
type WholePlan struct {
	Repo  string
	Order wire.WholeOrder
	// Key is the same for the same commits and checks, whichever of those have landed.
	Key string
	// Moving has the numbers of the cards that it waits for, and LeftOut those that have no work for it.
	Moving, LeftOut []int
	// Reviewable are those of its cards that wait for a verdict, in reading order.
	Reviewable []wire.Task
	// Verified means that a runner has passed one of the checks, so there is one that runs them.
	Verified bool
}

// WholeOf returns the plan for a feature's cards in one repository.
func (p Policy) WholeOf(f Feature, repo string) WholePlan {
	plan := WholePlan{Repo: repo, Order: wire.WholeOrder{Cards: []wire.WholeCard{}, Checks: []string{}}, LeftOut: []int{}}
	hasParts := map[string]bool{}
	for _, card := range f.Cards {
		if card.ParentID != nil {
			hasParts[*card.ParentID] = true
		}
	}
	var commits, parentsChecks []string
	for _, card := range f.Cards {
		if card.Repo() != repo {
			continue
		}
		if isMoving(card) {
			plan.Moving = append(plan.Moving, card.Number)
		}
		switch {
		case isOnBase(card), p.joinsWhole(card):
			commits = append(commits, card.ReviewedCommit())
			plan.add(card)
		case card.Work == nil && hasParts[card.ID]:
			parentsChecks = append(parentsChecks, card.Check)
		case card.Work != nil || card.State != wire.StateDone:
			plan.LeftOut = append(plan.LeftOut, card.Number)
		}
	}
	if f.Parent.Repo() == repo || f.Parent.Workspace == defaultWorkspace && len(f.Repos()) == 1 {
		parentsChecks = append(parentsChecks, f.Parent.Check)
	}
	if len(plan.LeftOut) == 0 { // a parent's check would fail for want of a part
		for _, check := range parentsChecks {
			plan.addCheck(check)
		}
	}
	slices.Sort(commits)
	plan.Key = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", repo, commits, slices.Sorted(slices.Values(plan.Order.Checks)))))
	return plan
}

func (w *WholePlan) add(card wire.Task) {
	w.addCheck(card.Check)
	w.Verified = w.Verified || card.Check != "" && card.Work.Verified
	if !isOnBase(card) {
		w.Order.Cards = append(w.Order.Cards, wire.WholeCard{Number: card.Number, Branch: card.Work.Branch, Commit: card.ReviewedCommit()})
	}
	if AwaitsVerdict(card) {
		w.Reviewable = append(w.Reviewable, card)
	}
}

func (w *WholePlan) addCheck(check string) {
	if check != "" && !slices.Contains(w.Order.Checks, check) {
		w.Order.Checks = append(w.Order.Checks, check)
	}
}

// isOnBase reports whether the base has all that a task changes.
func isOnBase(task wire.Task) bool {
	return task.State == wire.StateDone && task.Work != nil && (task.Work.Landed || ChangesNothing(task))
}

// joinsWhole reports whether a task has work that is meant for the base, and that a runner can merge.
func (p Policy) joinsWhole(task wire.Task) bool {
	switch {
	case task.Work == nil, task.Planning, task.Archived, task.PullRequest.IsPersons():
		return false
	case task.State == wire.StateDone:
		return task.Work.Accepted != "" && !p.Lands(task)
	}
	return task.State == wire.StateReview
}

// isMoving reports whether a task is about to have other work, or may be, with no person's help.
func isMoving(task wire.Task) bool {
	if task.State != wire.StateReview {
		return task.State == wire.StateReady || task.State == wire.StateRunning
	}
	status := task.StackStatus()
	return status == wire.StackChanging || status == wire.StackBehind || task.AgentReview().ComesFirst()
}

// StillInWhole reports whether a whole that was started with some of a task's work is of any use yet.
func (p Policy) StillInWhole(task wire.Task, work wire.WholeCard) bool {
	return task.ReviewedCommit() == work.Commit && !isMoving(task) && (isOnBase(task) || p.joinsWhole(task))
}

// CanHaveWhole reports whether a task could keep the run of a whole, and be held up in nothing.
func CanHaveWhole(task wire.Task) bool {
	return AwaitsVerdict(task) && task.Work != nil && !isMoving(task)
}

// startWhole leaves the task where it is, and spends none of its budgets.
func (s *step) startWhole(run wire.OpenRun) error {
	if s.Task.Run != nil || !CanHaveWhole(s.Task) {
		return (&Obstacle{"no_whole_due", "it is not idle in review", "claim another"}).Refusal(s.Task)
	}
	s.Task.Run = &run
	return nil
}

// settleWhole follows every action. A whole gives way to anything else that its task is to have.
func (s *step) settleWhole() {
	if s.Task.BeingCombined() && (!CanHaveWhole(s.Task) || s.Task.ReviewedCommit() != s.was.ReviewedCommit()) {
		s.cancelRun("moved the card on")
	}
}

// CancelWhole ends a task's run, if that is a whole.
type CancelWhole struct{ Why string }

func (a CancelWhole) take(s *step) error {
	if s.Task.BeingCombined() {
		s.endRun(Ending{Outcome: wire.Cancelled, Error: a.Why})
	}
	return nil
}
