package board

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

var failedChecks = RejectPull{Ending{Outcome: wire.CheckFailed}}

// newPulled returns a card that is in review, with an open pull request.
func newPulled(t *testing.T) *scene {
	s := newScene(t)
	s.Policy.Joined = NewRepoSet([]string{"app"})
	return s.reach("review").then(person, FollowPull{wire.PullRequest{Repo: "app", Number: 1, URL: "one", State: wire.PullOpen, Commit: "abc1234"}})
}

func TestFailedChecksSpendRetriesThoughAnAgentApprovesEachAttempt(t *testing.T) {
	s := newPulled(t)
	s.Policy.AgentsApprove, s.task.MaxRetries = true, 2
	s.then(critic, Approve{}).then(person, failedChecks)
	s.task.Retry.At = nil
	s.reach("review").then(critic, Approve{})
	expect.Equal(t, "after the second failure", s.try(person, failedChecks), "blocked")
}

func TestACardIsNotDoneWhileItsWorkIsInAnOpenPullRequest(t *testing.T) {
	s := newPulled(t).then(person, failedChecks)
	s.task.NeedsReview, s.task.Retry.At = false, nil
	expect.Equal(t, "after a run with no commit", s.start(wire.RunWork).try(author, EndRun{Ending{Outcome: wire.Completed}}), "review")
}

func TestChangesAskedOnTheForgeWithdrawABlockedCardsApproval(t *testing.T) {
	s := newPulled(t).then(person, Approve{}).then(person, Block{Reason: "wait"}).then(person, ChangesAskedOnForge{Comment: "no"})
	expect.Equal(t, "once it is unblocked", s.try(person, Unblock{}), "ready")
}

func TestACardThatHasLeftTheRepositoryDoesNotWaitForItsOldPullRequest(t *testing.T) {
	s := newPulled(t).then(person, Update{wire.TaskFields{Workspace: wire.Set("repo:other")}}).then(person, Approve{})
	expect.Equal(t, "the forge is to merge it", s.task.Landing.ByForge, false)
}
