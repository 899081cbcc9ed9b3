package board

import (
	"fmt"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// editBudget refuses 0, which some would mean as no budget, and others as no spending.
func editBudget(err *error, task *wire.Task, in wire.Optional[float64]) {
	edit(err, &task.BudgetUSD, in, 0, func(usd float64) (*float64, error) {
		switch {
		case in.Null:
			return nil, nil
		case usd > 0 && usd <= MaxMagnitude:
			return &usd, nil
		}
		return nil, fault.Invalid("budget_usd", "invalid_value", "must be a number of dollars above 0, and up to %d; clear it for no budget", MaxMagnitude)
	})
}

// OverBudget reports whether a task may spend no more, given the cost of all its runs. Estimates count.
func OverBudget(task wire.Task, cost wire.Cost) bool {
	return task.BudgetUSD != nil && cost.CostUSD != nil && *cost.CostUSD >= *task.BudgetUSD
}

// FollowBudget is for a task whose cost or budget has changed. If it may spend no more, its agent is stopped.
type FollowBudget struct{}

func (FollowBudget) take(s *step) error {
	// A worker that has given its verdict has finished, and its runner spends nothing on the check.
	if !OverBudget(s.Task, s.was.Cost) || s.Task.Run == nil || !s.Task.Run.Kind.CallsModel() || s.was.HasVerdict {
		return nil
	}
	s.vouched = true // as for any run's end
	s.endRun(Ending{Outcome: wire.Cancelled, Error: "the card " + s.budgetReached()})
	switch {
	case s.was.BeingWorkedOn():
		s.blockForBudget()
	case s.was.BeingReviewed():
		s.failReview("the card " + s.budgetReached())
	}
	return nil
}

// settleBudget follows every action. It keeps a task that may spend no more out of every queue for a model. Work that is
// finished stays in review for a person, and can be approved and landed.
func (s *step) settleBudget(action Action) error {
	if s.Task.Archived || !OverBudget(s.Task, s.was.Cost) {
		return nil
	}
	switch review := s.Task.AgentReview(); {
	case s.Task.State == wire.StateReady, s.Task.State == wire.StateWaiting:
		if s.was.Blocked != nil && s.was.Blocked.OverBudget && isRetry(action) {
			return fault.Conflict("over_budget", "task #%d has %s; raise its budget first", s.was.Number, s.budgetReached())
		}
		s.blockForBudget()
	case review.Claimable():
		s.setReview(review, wire.AgentReviewSkipped, fmt.Sprintf("%s does not review it, since it has %s.%s", review.Name, s.budgetReached(), waitsForPerson))
	}
	s.Unanswerable = AwaitsVerdict(s.Task)
	return nil
}

// isRetry reports whether an action that queues a blocked task has no other aim, and so is better refused than undone.
func isRetry(action Action) bool {
	switch action.(type) {
	case Unblock, Move:
		return true
	}
	return false
}

func (s *step) blockForBudget() {
	retry := KeptForNobody(s.Task.Retry)
	retry.At = nil
	block := &wire.Block{Reason: s.budgetReached(), By: naming.Server, GaveUp: true, OverBudget: true}
	s.applyFate(fate{kind: wire.KindBlocked, blocked: block, retry: retry})
	s.ToTop, s.Requeued = false, false
}

func (s *step) budgetReached() string {
	return fmt.Sprintf("reached its budget of %s: its runs have cost %s", say.Amount(*s.Task.BudgetUSD), say.Cost(s.was.Cost))
}
