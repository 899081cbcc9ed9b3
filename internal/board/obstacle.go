package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Obstacle is why a task is not being worked on, and what would free it.
type Obstacle struct{ Code, Detail, Fix string }

// Refusal is the fault of a claim that meets the obstacle.
func (o Obstacle) Refusal(task wire.Task) error {
	return fault.Conflict(o.Code, "task #%d cannot be claimed: %s; %s", task.Number, o.Detail, o.Fix)
}

// Situation is what decides whether a plan's ready tasks can be claimed.
type Situation struct {
	Policy Policy
	Spent  wire.Spent
	// FullReview is the name of the review column, if it is at its WIP limit.
	FullReview string
	// FullActive is the name of the column that a claim moves a task to, if it is at its WIP limit.
	FullActive string
	// Exhausted holds the keys of the resources that have no unit to spare.
	Exhausted []string
	Now       time.Time
}

// Worker is an agent, as a claim sees it.
type Worker struct {
	Name         string
	Capabilities []string
	// Verifies means that it is a runner, which can pass a task's check.
	Verifies bool
	// RunsChecks means that it has said that it does. Only a claim for an update says.
	RunsChecks bool
	Repos      []string
	// Models are those that a task may ask it for.
	Models []string
	// Lands means that it lands accepted work, and LandsOnly that it does nothing else.
	Lands, LandsOnly bool
	// ShutOut means that none of its credentials can write in the plan.
	ShutOut bool
	Online  bool
	Paused  *wire.AgentPause
}

// Unfit returns what keeps the worker from every task of the plan, or nil.
func (w Worker) Unfit() *Obstacle {
	switch {
	case w.ShutOut:
		return &Obstacle{"no_access", w.Name + " has no token or role that can write in this plan", "give it one, or choose someone else"}
	case w.LandsOnly:
		return &Obstacle{"lands_only", w.Name + " only lands accepted work", "start it with --exec or --preset, or choose someone else"}
	}
	return nil
}

// AnyRepo reports whether the worker finds a task's repository by itself, as an agent with no runner does.
func (w Worker) AnyRepo() bool { return !w.Verifies && len(w.Repos) == 0 }

func (w Worker) lacksRepo(task wire.Task) *Obstacle {
	if task.Repo() == "" || w.AnyRepo() || slices.Contains(w.Repos, task.Repo()) {
		return nil
	}
	return &Obstacle{"missing_repo", w.Name + " does not have the repository " + task.Repo(), "start it with --repo " + task.Repo() + "=PATH"}
}

// Closed returns what stops every claim in the plan, or nil.
func (s Situation) Closed() *Obstacle {
	switch p := s.Policy; {
	case p.Paused:
		return &Obstacle{"plan_paused", "the plan is paused", "resume the plan"}
	case p.RunsAtOnce > 0 && s.Spent.Running >= p.RunsAtOnce:
		return &Obstacle{"runs_cap", fmt.Sprintf("the plan's runs at once are capped at %d", p.RunsAtOnce), "wait for a run to end, or raise the cap"}
	case s.DailyCap() != nil:
		return s.DailyCap()
	case s.FullActive != "":
		return &Obstacle{"wip_limit", s.FullActive + " is at its WIP limit", "finish what is there, or raise the limit"}
	}
	return nil
}

// DailyCap returns the cap for the day that has been reached, or nil.
func (s Situation) DailyCap() *Obstacle {
	switch p := s.Policy; {
	case p.TokensPerDay > 0 && s.Spent.Tokens >= int64(p.TokensPerDay):
		return &Obstacle{"tokens_cap", fmt.Sprintf("today's runs have used %d tokens, and the cap is %d", s.Spent.Tokens, p.TokensPerDay), "wait until 00:00 UTC, or raise the cap"}
	case p.USDPerDay > 0 && s.Spent.CostUSD >= p.USDPerDay:
		return &Obstacle{"cost_cap", fmt.Sprintf("today's runs have cost %s, and the cap is $%.2f", say.Spent(wire.Spent{CostUSD: s.Spent.CostUSD, Estimated: s.Spent.Estimated}), p.USDPerDay), "wait until 00:00 UTC, or raise the cap"}
	}
	return nil
}

// Stops returns what stops a worker from claiming a task, or nil.
func (s Situation) Stops(task wire.Task, w Worker) *Obstacle {
	if obstacle := ownObstacle(task, s.Policy, s.Now); obstacle != nil {
		return obstacle
	}
	if obstacle := s.Closed(); obstacle != nil {
		return obstacle
	}
	missing := Lacking(w.Capabilities, task.Capabilities)
	busy := slices.DeleteFunc(ResourceKeys(task.Resources), func(key string) bool { return !slices.Contains(s.Exhausted, key) })
	switch {
	case s.FullReview != "" && (task.NeedsReview || task.Check != "" && !w.Verifies):
		return &Obstacle{"review_full", "it would end in " + s.FullReview + ", which is at its WIP limit", "review what is there, or raise the limit"}
	case task.Assignee != "" && task.Assignee != w.Name:
		return &Obstacle{"assigned_elsewhere", "it is assigned to " + task.Assignee, "change or clear its assignee"}
	case w.Unfit() != nil:
		return w.Unfit()
	case !s.Policy.OpenToAgents(task):
		fix := "a person takes it, or assign it to an agent"
		if s.Policy.AgentLabel != "" {
			fix += ", or give it the label " + s.Policy.AgentLabel
		}
		return &Obstacle{"kept_for_people", "this plan's agents take only the tasks that are given to them", fix}
	case w.lacksRepo(task) != nil:
		return w.lacksRepo(task)
	case w.lacksModel(task) != nil:
		return w.lacksModel(task)
	case len(missing) > 0:
		return &Obstacle{"missing_capabilities", w.Name + " lacks " + strings.Join(missing, ", "), "register an agent that has it, or edit the task's capabilities"}
	case len(busy) > 0:
		return &Obstacle{"resource_busy", "no unit of " + strings.Join(busy, " or ") + " is free", "wait for one, or give the resource more units"}
	}
	return keptObstacle(task, w, s.Now)
}

func ownObstacle(task wire.Task, policy Policy, now time.Time) *Obstacle {
	switch {
	case task.Archived:
		return &Obstacle{"task_archived", "it is " + say.Archived(task), "restore it"}
	case task.Run != nil && (!task.RunsInReview() || task.BeingReviewed()):
		return &Obstacle{"already_claimed", task.Run.Agent + " is working on it", "wait for that run to end"}
	case task.Blocked != nil && task.Blocked.OverBudget:
		return &Obstacle{"over_budget", "it " + task.Blocked.Reason, "raise its budget, and retry it"}
	case task.Blocked != nil && task.Blocked.GaveUp:
		return &Obstacle{"gave_up", "it " + task.Blocked.Reason, "fix the cause, and unblock it"}
	case IsStoppedByStack(task):
		return &Obstacle{"stack_broken", cmp.Or(task.Stack.Cause, say.Cut(task.Blocked.Reason, MaxNoteChars)), "mend that in the cards below it, or retry it and discard its work"}
	case task.Blocked != nil:
		return &Obstacle{"blocked", strings.TrimSuffix(task.Blocked.By+" blocked it: "+say.Cut(task.Blocked.Reason, MaxNoteChars), ": "), "unblock it"}
	case task.Landing != nil:
		return &Obstacle{"landing", "its work is accepted, and waits to land", "wait for a lander"}
	case task.Review != nil && task.Review.Unverified:
		return &Obstacle{"in_review", "it waits for review, and no runner has passed its check", "run the check yourself; then approve it, or request changes"}
	case task.State == wire.StateReview:
		return &Obstacle{"in_review", "it waits for review", "approve it, or request changes"}
	case task.State == wire.StateWaiting:
		return waitObstacle(task)
	case task.State != wire.StateReady:
		return &Obstacle{"not_ready", "it is in " + task.Status + ", where agents do not take work from", "move it to a ready column"}
	case policy.OutOfRuns(task):
		return &Obstacle{"attempts_cap", fmt.Sprintf("it has had %d runs, the plan's cap", task.Retry.Runs), "have a person retry it, or raise the cap"}
	}
	return backoffObstacle(task, now)
}

func backoffObstacle(task wire.Task, now time.Time) *Obstacle {
	if task.Retry.At == nil || !task.Retry.At.After(now) {
		return nil
	}
	wait := wholeSeconds(task.Retry.At.Sub(now))
	if task.Landing != nil {
		return &Obstacle{"backing_off", fmt.Sprintf("it is waiting to land, and is tried again in %s", wait), "wait, or unblock it to try now"}
	}
	return &Obstacle{"backing_off", fmt.Sprintf("its last run did not succeed, so it rests for another %s", wait), "wait, or unblock it to retry now"}
}

func waitObstacle(task wire.Task) *Obstacle {
	refs, fix := make([]string, len(task.WaitingFor)), "finish what it waits for, or remove the dependency"
	for i, wait := range task.WaitingFor {
		if refs[i] = WaitName(wait); wait.Archived {
			fix = wayOut(wait)
		} else if wait.TooDeep {
			refs[i], fix = refs[i]+" (at the top of a full stack)", "review a card of that stack, or raise the plan's stack_depth"
		}
	}
	if more := task.WaitingCount - len(refs); more > 0 {
		refs = append(refs, fmt.Sprintf("and %d more", more))
	}
	return &Obstacle{"waiting_for_deps", "it waits for " + strings.Join(refs, ", "), fix}
}
