package wire

import (
	"strings"
	"time"
)

// AgentsTake says which of a plan's ready tasks agents may claim.
type AgentsTake string

// The choices of AgentsTake.
const (
	TakeAny      AgentsTake = "any"
	TakeAssigned AgentsTake = "assigned"
)

// AgentsTakeChoices lists every choice of AgentsTake.
var AgentsTakeChoices = []AgentsTake{TakeAny, TakeAssigned}

// Workflow is how a plan's tasks get to agents, and their work to its repository.
type Workflow struct {
	Defaults       Defaults   `json:"defaults"`
	BaseBranch     string     `json:"base_branch" doc:"Where work in a repo: workspace starts and lands. Empty is the repository's default branch."`
	Land           bool       `json:"land" doc:"Work in a repo: workspace is done only once a runner has merged it into the base branch."`
	Stack          bool       `json:"stack" doc:"A task in a repo: workspace may start once its dependencies in that repository are in review with their checks passed."`
	StackDepth     int        `json:"stack_depth" doc:"How many unreviewed tasks deep a stack may go."`
	AgentsTake     AgentsTake `json:"agents_take" doc:"With assigned, an agent takes only its own tasks, and unassigned ones that have agent_label."`
	AgentLabel     string     `json:"agent_label"`
	ReviewAgent    string     `json:"review_agent" doc:"The agent that reviews work before a person does. Empty is none."`
	Reviewer       string     `json:"reviewer" doc:"The person who gets reviews, questions and requests first, of the tasks that name no reviewer. Empty is whoever asked for each."`
	EscalateAfterS int        `json:"escalate_after_s" doc:"How long one of those waits for its reviewer before the plan's admins get it too."`
	Instructions   string     `json:"instructions" doc:"Standing instructions, which are in every prompt of the plan."`
}

// WorkflowFields are the settings of a Workflow, as they are written.
type WorkflowFields struct {
	Defaults       Optional[Defaults]   `json:"defaults,omitzero" doc:"Replaced whole. Tasks that exist keep what they have."`
	BaseBranch     Optional[string]     `json:"base_branch,omitzero"`
	Land           Optional[bool]       `json:"land,omitzero"`
	Stack          Optional[bool]       `json:"stack,omitzero" doc:"Only people and admins may set it."`
	StackDepth     Optional[int]        `json:"stack_depth,omitzero" doc:"From 1 to 50; 5 by default."`
	AgentsTake     Optional[AgentsTake] `json:"agents_take,omitzero" doc:"any by default."`
	AgentLabel     Optional[string]     `json:"agent_label,omitzero"`
	ReviewAgent    Optional[string]     `json:"review_agent,omitzero" doc:"Only people and admins may set it."`
	Reviewer       Optional[string]     `json:"reviewer,omitzero" doc:"A person's name. Only people and admins may set it."`
	EscalateAfterS Optional[int]        `json:"escalate_after_s,omitzero" doc:"From 1 to 2,592,000 (30 days); 86,400 (a day) by default."`
	Instructions   Optional[string]     `json:"instructions,omitzero" doc:"Only people and admins may set them."`
}

// Defaults are what a plan's new tasks start with, and what null puts back in one of them.
type Defaults struct {
	Workspace   Optional[string] `json:"workspace,omitzero"`
	Check       Optional[string] `json:"check,omitzero"`
	NeedsReview Optional[bool]   `json:"needs_review,omitzero" doc:"If it is null, tasks in a repo: workspace need review and others do not."`
	MaxRetries  Optional[int]    `json:"max_retries,omitzero"`
	MaxRuntimeS Optional[int]    `json:"max_runtime_s,omitzero"`
}

// RepoWorkspace starts the workspace of a task in a repository that each runner maps to a clone of its own.
const RepoWorkspace = "repo:"

// Repo returns the name of the task's repository, or "" if its workspace is of another kind.
func (t Task) Repo() string {
	if name, ok := strings.CutPrefix(t.Workspace, RepoWorkspace); ok {
		return name
	}
	return ""
}

// DefaultRepo returns the name of the repository that a plan's new tasks are in, or "".
func (w Workflow) DefaultRepo() string { return Task{Workspace: w.Defaults.Workspace.Value}.Repo() }

// InGit reports whether the task's work is kept on a branch.
func (t Task) InGit() bool { return t.Repo() != "" || strings.HasPrefix(t.Workspace, "worktree:") }

// Landing is accepted work that is not on the base branch yet.
type Landing struct {
	Branch     string    `json:"branch"`
	Commit     string    `json:"commit" doc:"The commit that was accepted. Nothing added to the branch later is landed."`
	ApprovedBy string    `json:"approved_by" doc:"Empty if the task needed no review."`
	Since      time.Time `json:"since"`
	InDoubt    bool      `json:"in_doubt,omitempty" doc:"A push was cut short, so the work may be on the base branch. The next lander finds out."`
	ByForge    bool      `json:"by_forge,omitempty" doc:"The server merges it through its pull request, and landers leave it alone."`
}

// Checkout is where a run in git goes on from. Its commits are empty on a task's first run, and after a discard.
type Checkout struct {
	BaseBranch     string         `json:"base_branch" doc:"The plan's."`
	Commit         string         `json:"commit" doc:"The newest that an earlier attempt or update reported."`
	BaseCommit     string         `json:"base_commit" doc:"What that attempt's changes were measured from."`
	ReviewedCommit string         `json:"reviewed_commit" doc:"That of the last attempt which completed."`
	MergeBase      bool           `json:"merge_base" doc:"The work was sent back from landing, so the newest base must be merged into it."`
	AsPushed       bool           `json:"as_pushed,omitempty" doc:"Change nothing: take the branch as it is on the remote, check it, and complete with its commit."`
	Stack          *StackCheckout `json:"stack,omitempty" doc:"Only for a task that stands on others, or did."`
}

// BulkRetry returns blocked tasks to the queue, all or none.
type BulkRetry struct {
	TaskIDs  Optional[[]string] `json:"task_ids,omitzero" doc:"Up to 1,000. By default, the first 1,000 that were blocked for spending a budget."`
	Discard  bool               `json:"discard,omitempty" doc:"Tasks in git start again from the base, on a new branch. The old branch is kept."`
	Model    Optional[string]   `json:"model,omitzero" doc:"Gives each task this model. Empty is its agent's usual one."`
	Assignee Optional[string]   `json:"assignee,omitzero" doc:"Gives each task to this agent. Empty is any."`
}
