package wire

import (
	"encoding/json"
	"time"
)

// State is where a task stands. It is derived from the task's column and dependencies.
type State string

// The states of a task.
const (
	StateBacklog State = "backlog"
	StateWaiting State = "waiting"
	StateReady   State = "ready"
	StateActive  State = "active"
	StateRunning State = "running"
	StateReview  State = "review"
	StateBlocked State = "blocked"
	StateDone    State = "done"
)

// States lists every state.
var States = []State{
	StateBacklog, StateWaiting, StateReady, StateActive, StateRunning, StateReview, StateBlocked, StateDone,
}

// Task is one card.
type Task struct {
	ID             string          `json:"id"`
	PlanID         string          `json:"plan_id"`
	Number         int             `json:"number" doc:"Counts from 1 within the plan."`
	Version        int64           `json:"version" doc:"Rises with every change. Quoted, it is the ETag."`
	Title          string          `json:"title"`
	Description    string          `json:"description" doc:"Markdown."`
	ColumnID       string          `json:"column_id"`
	Status         string          `json:"status" doc:"Its column's name."`
	Rank           string          `json:"rank" doc:"Opaque. A column's tasks sort by its bytes."`
	State          State           `json:"state"`
	Assignee       string          `json:"assignee"`
	Deps           []string        `json:"deps" doc:"The tasks that must be done first."`
	WaitingFor     []Wait          `json:"waiting_for" doc:"The first 10 deps that are not done, and that it cannot stand on."`
	WaitingCount   int             `json:"waiting_count" doc:"How many such deps there are."`
	ParentID       *string         `json:"parent_id"`
	Labels         []string        `json:"labels"`
	Due            *string         `json:"due" format:"date"`
	MilestoneID    *string         `json:"milestone_id"`
	Priority       int             `json:"priority" doc:"Higher comes first."`
	Effort         float64         `json:"effort"`
	Capabilities   []string        `json:"capabilities"`
	Metadata       json.RawMessage `json:"metadata" doc:"Any JSON object."`
	Blocked        *Block          `json:"blocked"`
	Workspace      string          `json:"workspace" doc:"Where a runner works on it: scratch, dir:PATH, worktree:PATH or repo:NAME."`
	Paths          []string        `json:"paths" doc:"If there are any, a run that changes a file outside them fails."`
	Check          string          `json:"check" doc:"A command that must pass before it is done."`
	NeedsReview    bool            `json:"needs_review"`
	MaxRetries     int             `json:"max_retries" doc:"Failed attempts before it is blocked."`
	MaxRuntimeS    int             `json:"max_runtime_s"`
	Model          string          `json:"model" doc:"The model that it asks for, or empty for its agent's usual one. Only an agent that offers it takes the task."`
	BudgetUSD      *float64        `json:"budget_usd" doc:"Once its runs have cost this much, it is blocked. null is no budget."`
	Reviewer       string          `json:"reviewer" doc:"The person who gets its reviews, questions and requests first. Empty is the plan's reviewer, or else whoever asked for it."`
	Resources      []string        `json:"resources"`
	Run            *OpenRun        `json:"run"`
	Work           *TaskWork       `json:"work"`
	Review         *Review         `json:"review"`
	Landing        *Landing        `json:"landing"`
	Stack          *Stack          `json:"stack"`
	CollidesWith   []string        `json:"collides_with" doc:"The tasks in review whose branches conflict with this one's."`
	Collisions     []Collision     `json:"collisions" doc:"The files of each such conflict, after those of any with the base branch."`
	PullRequest    *PullRequest    `json:"pull_request"`
	Origin         *Origin         `json:"origin"`
	FreshFrom      int             `json:"fresh_from" doc:"The work of the attempts before this one was discarded. 0 if none was."`
	Retry          Retry           `json:"retry"`
	MadeByRun      *string         `json:"made_by_run" doc:"The run that added it as a follow-up."`
	Generation     int             `json:"generation" doc:"0, or for a follow-up, one more than its maker's task."`
	Doc            *string         `json:"doc" doc:"The name of the document that it came from, or that plans it."`
	Planning       bool            `json:"planning" doc:"Its worker writes a plan for review, and changes nothing."`
	Archived       bool            `json:"archived"`
	ClosedAs       ClosedAs        `json:"closed_as" doc:"cancelled or duplicate, for a task that is archived since it will not be done. Otherwise empty."`
	DuplicateOf    *Original       `json:"duplicate_of" doc:"The task that a duplicate repeats, unless that has been purged."`
	ClosedWhenDone bool            `json:"closed_when_done" doc:"It was done when it was closed. Its state is backlog until it is restored."`
	CreatedAt      time.Time       `json:"created_at"`
	UpdatedAt      time.Time       `json:"updated_at"`
}

// Wait is a dependency that is not done.
type Wait struct {
	ID          string   `json:"id"`
	Number      int      `json:"number"`
	Archived    bool     `json:"archived" doc:"It will not be done until someone restores it."`
	ClosedAs    ClosedAs `json:"closed_as,omitempty" doc:"cancelled or duplicate, if it was closed."`
	DuplicateOf int      `json:"duplicate_of,omitempty" doc:"The number of the task that it repeats."`
	TooDeep     bool     `json:"too_deep,omitempty" doc:"It is in review, at the top of a stack that is as deep as the plan allows."`
}

// Block says who blocked a task, and why.
type Block struct {
	Reason     string `json:"reason"`
	By         string `json:"by"`
	GaveUp     bool   `json:"gave_up"`
	OverBudget bool   `json:"over_budget,omitempty" doc:"It gave up because its runs had cost its budget_usd."`
}

// TaskFields are the fields of a task that can be written.
type TaskFields struct {
	Title        Optional[string]          `json:"title,omitzero"`
	Description  Optional[string]          `json:"description,omitzero" doc:"Markdown."`
	Status       Optional[string]          `json:"status,omitzero" doc:"A column's name; the first column by default."`
	Assignee     Optional[string]          `json:"assignee,omitzero"`
	Deps         Optional[[]string]        `json:"deps,omitzero" doc:"Ids of tasks in the same plan."`
	ParentID     Optional[string]          `json:"parent_id,omitzero" doc:"Makes this a subtask."`
	Labels       Optional[[]string]        `json:"labels,omitzero"`
	Due          Optional[string]          `json:"due,omitzero" format:"date"`
	MilestoneID  Optional[string]          `json:"milestone_id,omitzero" doc:"An open milestone's id, or its name. By default, that of a new task's parent, or of the task whose run adds it."`
	Priority     Optional[int]             `json:"priority,omitzero" doc:"Higher comes first; 0 by default."`
	Effort       Optional[float64]         `json:"effort,omitzero" doc:"1 by default."`
	Capabilities Optional[[]string]        `json:"capabilities,omitzero"`
	Metadata     Optional[json.RawMessage] `json:"metadata,omitzero" doc:"Any JSON object."`
	Planning     Optional[bool]            `json:"planning,omitzero" doc:"Makes this a planning task. Only people and admins may clear it."`
	Resources    Optional[[]string]        `json:"resources,omitzero"`
	Workspace    Optional[string]          `json:"workspace,omitzero" doc:"Only people and admins may set this and the next eight. The plan's defaults come before those named here; scratch by default."`
	Paths        Optional[[]string]        `json:"paths,omitzero" doc:"Files, folders or patterns such as docs/**/*.md, from the top of the workspace."`
	Check        Optional[string]          `json:"check,omitzero"`
	NeedsReview  Optional[bool]            `json:"needs_review,omitzero"`
	MaxRetries   Optional[int]             `json:"max_retries,omitzero" doc:"3 by default."`
	MaxRuntimeS  Optional[int]             `json:"max_runtime_s,omitzero" doc:"3,600 by default."`
	Model        Optional[string]          `json:"model,omitzero" doc:"One of an agent's models."`
	BudgetUSD    Optional[float64]         `json:"budget_usd,omitzero" doc:"The most that all its runs may cost, in US dollars. None by default."`
	Reviewer     Optional[string]          `json:"reviewer,omitzero" doc:"A person's name. By default the plan's reviewer, or else whoever asked for it."`
}

// NewTask makes a task. It needs a title.
type NewTask struct {
	TaskFields
}

// TaskPatch edits a task.
type TaskPatch struct {
	TaskFields
	Was    TaskFields `json:"was,omitzero" doc:"The values that the edit started from. If one has changed since, the answer is 409 edit_conflict."`
	Commit string     `json:"commit,omitempty" doc:"If the new status approves the task, the commit that it approves."`
}

// Batch makes several tasks, all or none.
type Batch struct {
	Tasks []BatchTask `json:"tasks"`
}

// BatchTask is a task in a batch.
type BatchTask struct {
	Key string `json:"key,omitempty" doc:"A name that others in the batch may use in deps and parent_id."`
	TaskFields
}

// Move places a task. With no neighbour it goes last.
type Move struct {
	Status string `json:"status,omitempty" doc:"A column's name; by default the neighbour's column."`
	After  string `json:"after,omitempty" doc:"The id of the task that it should follow."`
	Before string `json:"before,omitempty" doc:"The id of the task that it should precede."`
	Commit string `json:"commit,omitempty" doc:"If the move approves the task, the commit that it approves."`
}

// Archived says which of the archived and unarchived things a list holds.
type Archived string

// The choices of Archived.
const (
	ArchivedNo  Archived = "false"
	ArchivedYes Archived = "true"
	ArchivedAny Archived = "any"
)

// ArchivedChoices lists every choice of Archived.
var ArchivedChoices = []Archived{ArchivedNo, ArchivedYes, ArchivedAny}

// TaskFilter narrows a list of tasks.
type TaskFilter struct {
	Status    string   `query:"status" doc:"Only this column, in its order. Otherwise tasks come by number."`
	State     State    `query:"state"`
	Assignee  string   `query:"assignee" doc:"A name, or - for nobody."`
	Label     string   `query:"label" doc:"A label, or - for none."`
	Milestone string   `query:"milestone" doc:"A milestone's id or name, or - for none."`
	Priority  string   `query:"priority" doc:"Only this priority or higher."`
	Due       string   `query:"due" doc:"overdue, today, week (the next seven days), none, or a date: on or before it."`
	Today     string   `query:"today" doc:"The date that due counts from; today in UTC by default."`
	Sort      string   `query:"sort" doc:"number, title, status, assignee, priority, due or updated_at. A - before it reverses the order."`
	ParentID  string   `query:"parent_id" doc:"Only the subtasks of this task."`
	Q         string   `query:"q" doc:"Words that are all in the title, description or comments, in any case, or a number such as #12."`
	Archived  Archived `query:"archived" default:"false"`
}

// Comment is a remark on a task.
type Comment struct {
	ID              string        `json:"id"`
	TaskID          string        `json:"task_id"`
	Body            string        `json:"body" doc:"Markdown."`
	Author          string        `json:"author"`
	AuthorID        string        `json:"author_id"`
	AuthorKind      ActorKind     `json:"author_kind"`
	CreatedAt       time.Time     `json:"created_at"`
	EditedAt        time.Time     `json:"edited_at,omitzero" doc:"Only if its author has changed it."`
	Interrupt       bool          `json:"interrupt,omitempty" doc:"It was to stop the agent's turn."`
	Asks            string        `json:"asks,omitempty" doc:"The agent that it mentions, and that is to answer it: the one whose work is in review."`
	RequestsChanges bool          `json:"requests_changes,omitempty" doc:"A reviewer asked for changes with it."`
	Answers         string        `json:"answers,omitempty" doc:"If it unblocked the task: the question that the task was blocked with, cut at 4,000 characters."`
	Delivery        DeliveryState `json:"delivery,omitempty" enum:"pending,delivered,missed" doc:"Whether an agent has been given it. Absent if none was at work, was asked, or has claimed the task since."`
}

// CommentPatch gives a comment another text.
type CommentPatch struct {
	Body string `json:"body" doc:"Markdown."`
}

// NewComment adds a comment.
type NewComment struct {
	Body      string `json:"body" doc:"Markdown."`
	Interrupt bool   `json:"interrupt,omitempty" doc:"Stops the turn of the agent that works on the task, and sends this as its next prompt. For people and admins."`
}
