package board

import (
	"fmt"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/text/hint"
	"github.com/planboard-dev/planboard/wire"
)

// reviewWait is how long a task waits for a review agent that seems able to claim it.
const reviewWait = 15 * time.Minute

// StopsReview returns what stops a worker from reviewing a task, or nil. A WIP limit does not, since the task stays where it is.
func (s Situation) StopsReview(task wire.Task, w Worker) *Obstacle {
	if obstacle := ownReviewObstacle(task, w.Name); obstacle != nil {
		return obstacle
	}
	s.FullActive = ""
	if obstacle := s.Closed(); obstacle != nil {
		return obstacle
	}
	return w.lacksRepo(task)
}

func ownReviewObstacle(task wire.Task, agent string) *Obstacle {
	switch review := task.AgentReview(); {
	case task.BeingReviewed():
		return &Obstacle{"already_claimed", task.Run.Agent + " is reviewing it", "wait for that run to end"}
	case task.BeingAnswered():
		return &Obstacle{"already_claimed", task.Run.Agent + " is answering a question about it", "wait for that run to end"}
	case task.Run != nil:
		return &Obstacle{"already_claimed", task.Run.Agent + " has a run on it", "wait for that run to end"}
	case !review.Claimable():
		return &Obstacle{"no_review_due", "it has no work that waits for an agent's review", "claim another"}
	case review.Name != agent:
		return &Obstacle{"not_review_agent", "the plan's review agent is " + review.Name, "claim as that agent, or change review_agent"}
	}
	return nil
}

// DelaysReview returns why the review agent w cannot be expected to claim a task soon, or nil.
func (s Situation) DelaysReview(task wire.Task, w Worker) *Obstacle {
	s.Policy.RunsAtOnce = 0                           // that cap lifts by itself
	if task.RunsInReview() && !task.BeingReviewed() { // and so does this
		task.Run = nil
	}
	if obstacle := s.StopsReview(task, w); obstacle != nil {
		return obstacle
	}
	start := "start it with: " + hint.ForTask(task, s.Policy.Workflow()).Reviewer(w.Name).Command()
	switch review := task.AgentReview(); {
	case w.Unfit() != nil:
		return w.Unfit()
	case w.Paused != nil:
		return &Obstacle{"agent_paused", "it has paused", "see why on the Agents page"}
	case !w.Online:
		return &Obstacle{"agent_offline", "it is offline", start}
	case review.Status == wire.AgentReviewWaiting && s.Now.Sub(review.Since) >= reviewWait:
		return &Obstacle{"agent_late", fmt.Sprintf("it did not start within %.0f minutes", reviewWait.Minutes()), start}
	}
	return nil
}

// explainReview is for a task that has an agent's review, in any status.
func (s Situation) explainReview(task wire.Task, team []Worker) Obstacle {
	const decide = "approve it, or request changes"
	review := task.AgentReview()
	if review.Claimable() {
		if delay := s.DelaysReview(task, WorkerNamed(team, review.Name)); delay != nil {
			return Obstacle{"review_agent_late", review.Name + " has not reviewed it: " + delay.Detail, decide + "; or " + delay.Fix}
		}
	}
	switch {
	case task.BeingReviewed():
		return Obstacle{"agent_review", review.Name + " is reviewing it", "wait, or " + decide}
	case review.Claimable():
		return Obstacle{"agent_review", "it waits for " + review.Name + " to review it", "wait, or " + decide}
	}
	obstacle := *ownObstacle(task, s.Policy, s.Now)
	obstacle.Detail += ". " + strings.TrimSuffix(strings.TrimSuffix(review.Detail, waitsForPerson), ".")
	return obstacle
}

// WorkerNamed returns one of a team or, if it has nobody of that name, a worker that is offline.
func WorkerNamed(team []Worker, name string) Worker {
	for _, w := range team {
		if w.Name == name {
			return w
		}
	}
	return Worker{Name: name}
}
