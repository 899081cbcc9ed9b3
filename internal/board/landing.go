package board

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/text/hint"
	"github.com/planboard-dev/planboard/wire"
)

// awaitsLander reports whether a task is in the queue to land.
func awaitsLander(task wire.Task) bool {
	return task.Landing != nil && task.State == wire.StateReview && !task.Archived
}

// StopsLanding returns what stops a worker from landing a task, or nil. The caps on spending do not, since a
// landing calls no model.
func (s Situation) StopsLanding(task wire.Task, w Worker) *Obstacle {
	if obstacle := ownLandingObstacle(task, s.Policy); obstacle != nil {
		return obstacle
	}
	switch {
	case s.Policy.Paused:
		return s.Closed()
	case !slices.Contains(w.Repos, task.Repo()):
		return &Obstacle{"missing_repo", w.Name + " does not have the repository " + task.Repo(), "name it in repos"}
	}
	return backoffObstacle(task, s.Now)
}

func ownLandingObstacle(task wire.Task, policy Policy) *Obstacle {
	switch {
	case !awaitsLander(task):
		return &Obstacle{"not_landing", "it has no accepted work that waits to land", "approve it first"}
	case task.HeldByStack():
		return stackObstacle(task)
	case policy.Merges(task):
		return &Obstacle{"merged_by_forge", "its work is accepted, and waits for " + task.MergeWaitsFor(), "the server merges it through the forge, with no lander"}
	case !policy.Lands(task):
		return &Obstacle{"landing_off", "its work is accepted, but the plan no longer lands it", "approve it again to make it done, or turn landing on"}
	}
	return nil
}

func (s Situation) explainLanding(task wire.Task, team []Worker) Obstacle {
	repo := task.Repo()
	if obstacle := s.StopsLanding(task, Worker{Repos: []string{repo}}); obstacle != nil {
		return *obstacle
	}
	if slices.ContainsFunc(team, func(w Worker) bool { return w.Online && w.Lands && !w.ShutOut && slices.Contains(w.Repos, repo) }) {
		return Obstacle{"landing", "its work is accepted, and waits for its turn to land", "wait"}
	}
	lander := hint.ForTask(task, s.Policy.Workflow()).Lander()
	return Obstacle{"no_lander", "its work is accepted, but no lander for " + repo + " is online", "start one with: " + lander.Command()}
}
