package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// maxSendBacks is how often a review agent may return a task to work before a person sees it.
const maxSendBacks = 2

const waitsForPerson = " It waits for a person."

// settleReview follows every action. It asks the plan's review agent to look at new work, and ends a review of work
// that no longer waits for one.
func (s *step) settleReview() {
	review := s.Task.AgentReview()
	switch {
	case !AwaitsVerdict(s.Task):
		s.cancelReview("took the task out of review")
		s.Task.Review = WithoutUnfinishedReview(s.Task.Review)
	case s.Task.PullRequest.IsPersons(): // the agent would have no diff to read
		s.cancelReview("joined a person's pull request to the task")
		if review.Name != "" {
			s.Task.Review = &wire.Review{Unverified: s.Task.Review.Unverified}
		}
	case s.hasNewWork():
		s.cancelReview("reported newer work")
		s.askForReview()
	case review.Claimable() && (review.Name != s.Policy.ReviewAgent || s.reviewedBefore()):
		s.askForReview()
	case s.Task.BeingReviewed() && review.Name != s.Policy.ReviewAgent:
		s.cancelReview("changed the plan's review agent")
		s.failReview("it is no longer the plan's review agent")
	case review.Status == wire.AgentReviewRunning && s.Task.Run == nil:
		s.failReview("it was stopped")
	}
}

// WithoutUnfinishedReview returns a review that waits for no agent.
func WithoutUnfinishedReview(review *wire.Review) *wire.Review {
	if review == nil || review.Agent == nil || !review.Agent.Claimable() && !review.Agent.ComesFirst() {
		return review
	}
	return &wire.Review{Unverified: review.Unverified}
}

// hasNewWork reports whether the action has put work up for a verdict, or has replaced the work that was.
func (s *step) hasNewWork() bool {
	switch review := s.Task.AgentReview(); {
	case review.Name != "":
		return review.Commit != s.Task.ReviewedCommit()
	case s.restoring, s.reviewInNameOnly(s.Task):
		return false
	case AwaitsVerdict(s.was.Task):
		return !IsSameChange(s.Task, s.was.ReviewedCommit())
	}
	return s.Task.Work != nil || s.RunEnding != nil && s.RunEnding.Outcome == wire.Completed
}

func (s *step) askForReview() {
	name := s.Policy.ReviewAgent
	if name == "" {
		if s.Task.AgentReview().Name != "" {
			s.Task.Review = &wire.Review{Unverified: s.Task.Review.Unverified}
		}
		return
	}
	review := wire.AgentReview{Name: name, Commit: s.Task.ReviewedCommit()}
	switch {
	case s.workedOnBy(name):
		s.setReview(review, wire.AgentReviewSkipped, name+" does not review its own work."+waitsForPerson)
	case s.reviewedBefore():
		s.setReview(review, wire.AgentReviewSkipped, "This commit went to a review agent before, and gets no second review."+waitsForPerson)
	default:
		s.setReview(review, wire.AgentReviewWaiting, name+" is to review it first.")
	}
}

func (s *step) workedOnBy(agent string) bool {
	return slices.ContainsFunc(s.was.Runs.Agents, func(worker string) bool { return strings.EqualFold(worker, agent) })
}

// reviewedBefore reports whether a review of the task's commit has ended, in any way.
func (s *step) reviewedBefore() bool {
	commit := s.Task.ReviewedCommit()
	justEnded := s.was.BeingReviewed() && s.was.ReviewedCommit() == commit
	return justEnded || commit != "" && slices.Contains(s.was.Runs.Reviewed, commit)
}

func (s *step) setReview(review wire.AgentReview, status wire.AgentReviewStatus, detail string) {
	review.Status, review.Detail, review.Since = status, detail, s.Now
	s.Task.Review = &wire.Review{Unverified: s.Task.Review != nil && s.Task.Review.Unverified, Agent: &review}
}

func (s *step) failReview(why string) {
	review := s.Task.AgentReview()
	s.setReview(review, wire.AgentReviewFailed, fmt.Sprintf("%s did not finish its review: %s.%s", review.Name, why, waitsForPerson))
}

// cancelReview ends a review, or an answer.
func (s *step) cancelReview(deed string) {
	if s.Task.BeingReviewed() || s.Task.BeingAnswered() {
		s.cancelRun(deed)
	}
}

// startReview leaves the task where it is, and spends none of its budgets.
func (s *step) startReview(run wire.OpenRun) error {
	if obstacle := ownReviewObstacle(s.Task, run.Agent); obstacle != nil {
		return obstacle.Refusal(s.Task)
	}
	if s.didTheWork() || s.workedOnBy(run.Agent) {
		return fault.Forbidden("own_work", "this token did the run, so it cannot review it; leave that to a person")
	}
	s.Task.Run = &run
	s.setReview(s.Task.AgentReview(), wire.AgentReviewRunning, run.Agent+" is reviewing it.")
	return nil
}

// endReview acts on what the review agent has found. A review that did not complete is not tried again.
func (s *step) endReview(end Ending) {
	s.endRun(end)
	review := s.Task.AgentReview()
	review.Findings, review.Blocking = end.Findings, end.Blocking
	switch {
	case end.Outcome != wire.Completed:
		s.failReview(end.WhyUnfinished())
	case end.Blocking > 0:
		s.actOnBlocking(review)
	default:
		s.actOnPassed(review)
	}
}

func (s *step) actOnBlocking(review wire.AgentReview) {
	var why string
	switch {
	case s.Task.Retry.SentBack >= maxSendBacks:
		why = "it has sent the card back twice"
	case s.Policy.OutOfRuns(s.Task):
		why = "the card has no attempts left"
	case s.checkColumn(wire.KindReady) != nil:
		why = "the plan has no column to return the card to"
	default:
		retry := s.Task.Retry
		retry.SentBack++
		s.Did = wire.ActionRequestChanges
		s.applyFate(fate{kind: wire.KindReady, retry: retry})
		return
	}
	found := say.Count(review.Blocking, "blocking finding")
	s.setReview(review, wire.AgentReviewBlocking, fmt.Sprintf("%s left %s, and %s.%s", review.Name, found, why, waitsForPerson))
}

func (s *step) actOnPassed(review wire.AgentReview) {
	detail := review.Name + " reviewed it, and found nothing."
	if review.Findings > 0 {
		detail = fmt.Sprintf("%s reviewed it, and left %s, with none blocking.", review.Name, say.Count(review.Findings, "finding"))
	}
	s.setReview(review, wire.AgentReviewPassed, detail)
	if s.Task.Review.Unverified {
		return
	}
	// It is any agent's approval, whoever reports the run's end. If the rules refuse that, the task waits for a person.
	agent := Actor{Name: review.Name, CredentialID: s.by.CredentialID}
	approved, err := Transition(s.Rules, Task{s.Task, s.was.Runs, s.was.Below, s.was.Spending}, agent, Approve{Commit: cmp.Or(review.Commit, wire.NoCommit)})
	if err == nil {
		s.Task, s.Did = approved.Task, approved.Did
	}
}

// CheckReviewed refuses a review's report that names another commit than the one under review.
func CheckReviewed(task wire.Task, named string) error { return checkSeen(task, named, "report on it") }

// StopWaitingForAgent calls a person to a task whose review agent has not come. The agent may still claim it.
type StopWaitingForAgent struct{ Why string }

func (a StopWaitingForAgent) take(s *step) error {
	if review := s.Task.AgentReview(); review.Status == wire.AgentReviewWaiting {
		s.setReview(review, wire.AgentReviewLate, fmt.Sprintf("%s has not reviewed it: %s.%s", review.Name, a.Why, waitsForPerson))
	}
	return nil
}

// PassOverOwnWork leaves a task to a person, if the token that asks to review it did its work under another name.
type PassOverOwnWork struct{}

func (PassOverOwnWork) take(s *step) error {
	if review := s.Task.AgentReview(); review.Claimable() && (s.didTheWork() || s.workedOnBy(review.Name)) {
		s.setReview(review, wire.AgentReviewSkipped, review.Name+" does not review its own work, and its token did this."+waitsForPerson)
	}
	return nil
}

// FollowReviewAgent brings a task in line with a plan that names another review agent now, or none.
type FollowReviewAgent struct{}

func (FollowReviewAgent) take(*step) error { return nil } // settleReview does it all
