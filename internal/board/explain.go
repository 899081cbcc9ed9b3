package board

import (
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/hint"
	"github.com/planboard-dev/planboard/wire"
)

// Explain says why nobody is working on a task. team holds the registered agents, and people the names
// of those who sign in.
func (s Situation) Explain(task wire.Task, team []Worker, people []string) Obstacle {
	if NeedsUpdate(task) {
		return s.explainUpdate(task, team)
	}
	if awaitsLander(task) {
		return s.explainLanding(task, team)
	}
	if task.AgentReview().Name != "" {
		return s.explainReview(task, team)
	}
	ideal := Worker{Name: task.Assignee, Capabilities: task.Capabilities, Verifies: true, Repos: []string{task.Repo()}, Models: []string{task.Model}}
	if obstacle := s.Stops(task, ideal); obstacle != nil {
		return *obstacle
	}
	var able []Worker
	var assignee *Obstacle
	for _, w := range team {
		if w.AnyRepo() {
			w.Repos = ideal.Repos
		}
		w.Verifies = true
		if obstacle := s.Stops(task, w); obstacle == nil {
			able = append(able, w)
		} else if w.Name == task.Assignee {
			assignee = obstacle
		}
	}
	command := hint.ForTask(task, s.Policy.Workflow()).Joined(s.Policy.Joined.Names()).Command()
	start := "start one with: " + command
	paused := slices.IndexFunc(able, func(w Worker) bool { return w.Paused != nil })
	switch {
	case slices.ContainsFunc(able, func(w Worker) bool { return w.Online && w.Paused == nil }):
		return Obstacle{"queued", "it is ready, and waits for its turn", "wait, raise its priority, or start more agents"}
	case paused >= 0:
		w := able[paused]
		return Obstacle{"agent_paused", w.Name + " has paused: " + w.Paused.Reason, "fix that and restart it, or wait until " + w.Paused.Until.Format("15:04 UTC") + ", when it tries again"}
	case assignee != nil:
		return *assignee
	case slices.Contains(people, task.Assignee):
		return Obstacle{"assigned_to_person", "it is assigned to " + task.Assignee + ", a person", "they take it, or clear its assignee for an agent to"}
	case task.Assignee != "" && len(able) > 0:
		return Obstacle{"agent_offline", task.Assignee + " is offline", "start it with: " + command}
	case task.Assignee != "":
		return Obstacle{"unknown_assignee", "no agent called " + task.Assignee + " has been seen", "change its assignee, or " + start}
	case task.Repo() != "" && !slices.ContainsFunc(team, func(w Worker) bool { return w.Online && w.Unfit() == nil && slices.Contains(w.Repos, task.Repo()) }):
		return Obstacle{"missing_repo", "no runner that has the repository " + task.Repo() + " is online", start}
	case task.Model != "" && !slices.ContainsFunc(team, func(w Worker) bool { return w.lacksModel(task) == nil }):
		return Obstacle{"missing_model", "no agent offers the model " + task.Model, "add it to an agent's models in the file of planboard up, or change the task's"}
	case len(able) == 0 && len(task.Capabilities) > 0:
		return Obstacle{"missing_capabilities", "no agent has all of " + strings.Join(task.Capabilities, ", "), "register an agent that has them, or edit the task's capabilities"}
	default:
		return Obstacle{"no_agent", "no agent that could take it is online", start}
	}
}
