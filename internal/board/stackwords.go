package board

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/text/hint"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const belowNamed = 3

// namesOf lists the tasks below that have one of some statuses, or all of them.
func namesOf(task wire.Task, statuses ...wire.BelowStatus) string {
	var names []string
	for _, below := range task.StandsOn() {
		if len(statuses) == 0 || slices.Contains(statuses, below.Status) {
			names = append(names, Ref(below.Number))
		}
	}
	return say.List(names, belowNamed)
}

// StandsOnWords names the tasks that an unfinished task stands on, or is "".
func StandsOnWords(task wire.Task) string {
	if task.State == wire.StateDone {
		return ""
	}
	return namesOf(task)
}

// StackWaitsFor finishes the sentence "It waits for", if the task's stack keeps it from landing, and is "" otherwise.
func StackWaitsFor(task wire.Task) string {
	switch task.StackStatus() {
	case wire.StackWaits:
		return namesOf(task, wire.BelowInReview, wire.BelowApproved)
	case wire.StackChanging:
		return "new work on " + namesOf(task, wire.BelowChanging)
	case wire.StackBroken:
		return namesOf(task, wire.BelowStopped, wire.BelowLost)
	case wire.StackBehind:
		if task.BeingUpdated() {
			return "its update"
		}
		return "a runner to bring it up to date"
	default:
		return ""
	}
}

func stackObstacle(task wire.Task) *Obstacle {
	return &Obstacle{"stacked", "its work is accepted, and waits for " + StackWaitsFor(task), "it lands after all that it stands on; see to those"}
}

// explainUpdate is for a task that NeedsUpdate.
func (s Situation) explainUpdate(task wire.Task, team []Worker) Obstacle {
	if task.BeingUpdated() {
		return Obstacle{"updating", task.Run.Agent + " is bringing it up to date", "wait"}
	}
	repo := task.Repo()
	if obstacle := s.StopsUpdate(task, Worker{Verifies: true, RunsChecks: true, Repos: []string{repo}}); obstacle != nil {
		return *obstacle
	}
	const behind = "it is behind what it stands on"
	if slices.ContainsFunc(team, func(w Worker) bool { return w.Online && w.Verifies && !w.ShutOut && slices.Contains(w.Repos, repo) }) {
		return Obstacle{"update_due", behind + ", and waits for its turn to be brought up to date", "wait. It takes a runner of this release, with --allow-checks if the card has a check"}
	}
	command := hint.ForTask(task, s.Policy.Workflow()).Joined(s.Policy.Joined.Names()).Command()
	return Obstacle{"no_updater", behind + ", and no runner for " + repo + " is online to bring it up to date", "start one with: " + command}
}
