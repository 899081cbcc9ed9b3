package board

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// Workflow returns the policy's workflow as callers see it.
func (p Policy) Workflow() wire.Workflow {
	start, take := p.BlankTask(), wire.TakeAny
	if p.AssignedOnly {
		take = wire.TakeAssigned
	}
	review := p.Defaults.NeedsReview
	if !review.Given {
		review = wire.Null[bool]()
	}
	return wire.Workflow{
		Defaults: wire.Defaults{
			Workspace: wire.Set(start.Workspace), Check: wire.Set(start.Check), NeedsReview: review,
			MaxRetries: wire.Set(start.MaxRetries), MaxRuntimeS: wire.Set(start.MaxRuntimeS),
		},
		BaseBranch: p.BaseBranch, Land: p.Land, AgentsTake: take, AgentLabel: p.AgentLabel, ReviewAgent: p.ReviewAgent,
		Instructions: p.Instructions, Stack: p.Stack, StackDepth: p.MaxDepth(),
		Reviewer: p.Reviewer, EscalateAfterS: int(p.EscalateAfter().Seconds()),
	}
}

// EditWorkflow returns the policy with the given settings checked and written.
func (p Policy) EditWorkflow(in wire.WorkflowFields) (Policy, error) {
	var err error
	edit(&err, &p.Defaults, in.Defaults, wire.Defaults{}, cleanDefaults)
	edit(&err, &p.BaseBranch, in.BaseBranch, "", func(s string) (string, error) { return cleanBranch("base_branch", s) })
	edit(&err, &p.Land, in.Land, false, asGiven)
	edit(&err, &p.Stack, in.Stack, false, asGiven)
	edit(&err, &p.StackDepth, in.StackDepth, defaultStackDepth, input.Within("stack_depth", 1, maxStackDepth))
	edit(&err, &p.AssignedOnly, in.AgentsTake, wire.TakeAny, func(take wire.AgentsTake) (bool, error) {
		return take == wire.TakeAssigned, input.CheckChoice("agents_take", take, wire.AgentsTakeChoices)
	})
	edit(&err, &p.AgentLabel, in.AgentLabel, "", func(s string) (string, error) { return input.CleanOptionalName("agent_label", s) })
	edit(&err, &p.ReviewAgent, in.ReviewAgent, "", func(s string) (string, error) { return input.CleanOptionalName("review_agent", s) })
	edit(&err, &p.Reviewer, in.Reviewer, "", cleanReviewer)
	edit(&err, &p.EscalateAfterS, in.EscalateAfterS, DefaultEscalateAfterS, input.Within("escalate_after_s", 1, maxEscalateAfterS))
	edit(&err, &p.Instructions, in.Instructions, "", CleanInstructions)
	return p, err
}

// cleanDefaults keeps only what differs from a blank task, so that equal settings compare equal.
func cleanDefaults(in wire.Defaults) (kept wire.Defaults, err error) {
	blank, task := BlankTask(), BlankTask()
	editOrders(&err, &task, wire.TaskFields{Workspace: in.Workspace, Check: in.Check, MaxRetries: in.MaxRetries, MaxRuntimeS: in.MaxRuntimeS})
	kept = wire.Defaults{
		Workspace: unless(task.Workspace, blank.Workspace), Check: unless(task.Check, blank.Check),
		MaxRetries: unless(task.MaxRetries, blank.MaxRetries), MaxRuntimeS: unless(task.MaxRuntimeS, blank.MaxRuntimeS),
	}
	if !in.NeedsReview.Null {
		kept.NeedsReview = in.NeedsReview
	}
	return kept, fault.Within("defaults", err)
}

func unless[T comparable](value, usual T) wire.Optional[T] {
	if value == usual {
		return wire.Optional[T]{}
	}
	return wire.Set(value)
}

// BlankTask returns a task with every field at the plan's default.
func (p Policy) BlankTask() wire.Task {
	task, d := BlankTask(), p.Defaults
	task.Workspace, task.Check = d.Workspace.Or(task.Workspace), d.Check.Value
	task.MaxRetries, task.MaxRuntimeS = d.MaxRetries.Or(task.MaxRetries), d.MaxRuntimeS.Or(task.MaxRuntimeS)
	task.NeedsReview = p.reviews(task)
	return task
}

func (p Policy) reviews(task wire.Task) bool { return p.Defaults.NeedsReview.Or(task.Repo() != "") }

// editTask is Edit for a task of this plan: null puts back the plan's default. Unless the edit says, a task
// that enters a repository, or is new, needs review as the plan has it.
func (p Policy) editTask(before wire.Task, in wire.TaskFields) (wire.Task, error) {
	orDefault(&in.Workspace, p.Defaults.Workspace)
	orDefault(&in.Check, p.Defaults.Check)
	orDefault(&in.MaxRetries, p.Defaults.MaxRetries)
	orDefault(&in.MaxRuntimeS, p.Defaults.MaxRuntimeS)
	after, err := Edit(before, in)
	switch isNew := before.Title == ""; {
	case in.NeedsReview.Null, !in.NeedsReview.Given && isNew && after.Workspace != before.Workspace:
		after.NeedsReview = p.reviews(after)
	case !in.NeedsReview.Given && before.Repo() == "" && after.Repo() != "":
		after.NeedsReview = after.NeedsReview || p.reviews(after)
	}
	return after, err
}

func orDefault[T any](field *wire.Optional[T], plans wire.Optional[T]) {
	if field.Null && plans.Given {
		*field = plans
	}
}

// OpenToAgents reports whether the plan lets agents take the task at all.
func (p Policy) OpenToAgents(task wire.Task) bool {
	return !p.AssignedOnly || task.Assignee != "" || slices.Contains(task.Labels, p.AgentLabel)
}

// Lands reports whether the task is done only once its work is on the base branch.
func (p Policy) Lands(task wire.Task) bool {
	return p.Land && task.Repo() != "" && !task.Planning || p.Merges(task)
}

// Merges reports whether a forge lands the task's work, by merging its pull request.
func (p Policy) Merges(task wire.Task) bool {
	inJoined := p.Joined.Has(task.Repo()) || task.PullRequest.IsOpen() && HoldsWork(task) && p.Joined.Has(task.PullRequest.Repo)
	return inJoined && !task.Planning
}
