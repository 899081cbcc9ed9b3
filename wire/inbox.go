package wire

import "time"

// InboxKind is why something needs a person.
type InboxKind string

// The kinds of inbox item.
const (
	InboxPermission   InboxKind = "permission"
	InboxQuestion     InboxKind = "question"
	InboxReview       InboxKind = "review"
	InboxPlan         InboxKind = "plan"
	InboxGaveUp       InboxKind = "gave_up"
	InboxCap          InboxKind = "cap"
	InboxRunnerPaused InboxKind = "runner_paused"
	InboxRunnerGone   InboxKind = "runner_gone"
	InboxMention      InboxKind = "mention"
	InboxOverdue      InboxKind = "overdue"
	InboxForge        InboxKind = "forge"
	InboxIssueEdit    InboxKind = "issue_edit"
	InboxAssigned     InboxKind = "assigned"
	InboxComment      InboxKind = "comment"
	// InboxChangesRequested is about a document that the reader wrote.
	InboxChangesRequested InboxKind = "changes_requested"
)

// InboxSort is an order of the inbox.
type InboxSort string

// The orders of the inbox.
const (
	SortByKind InboxSort = "kind"
	SortByGain InboxSort = "gain"
)

// InboxSorts lists every order of the inbox.
var InboxSorts = []InboxSort{SortByKind, SortByGain}

// InboxQuery says how to read an inbox.
type InboxQuery struct {
	Today string    `query:"today" doc:"The caller's date, which says what is overdue; today in UTC by default."`
	Sort  InboxSort `query:"sort" doc:"kind by default. gain puts first the reviews and questions that hold their plans back most."`
	Mine  bool      `query:"mine" doc:"Leaves out what waits for someone else."`
}

// Inbox is what needs the caller, in every plan.
type Inbox struct {
	Items []InboxItem `json:"items" doc:"By kind, then oldest first; up to 100 of each kind."`
}

// InboxItem is one thing to settle.
type InboxItem struct {
	ID        string    `json:"id" doc:"It changes when the same task or agent needs the caller anew."`
	Kind      InboxKind `json:"kind" enum:"question,review,plan,gave_up,cap,runner_paused,runner_gone,mention,overdue,permission,forge,issue_edit,assigned,comment,changes_requested"`
	PlanID    string    `json:"plan_id" doc:"Empty for a runner."`
	PlanName  string    `json:"plan_name"`
	TaskID    string    `json:"task_id"`
	Number    int       `json:"number"`
	Version   int64     `json:"version" doc:"The task's version, or the document's revision."`
	Commit    string    `json:"commit,omitempty" doc:"For a review, the commit that an approval would accept."`
	MovedTo   string    `json:"moved_to,omitempty" doc:"For a review, the commit that its branch has moved on to."`
	RunID     string    `json:"run_id,omitempty" doc:"For a permission, the run that asks."`
	StepID    string    `json:"step_id,omitempty" doc:"For a permission, the step to answer."`
	Doc       string    `json:"doc" doc:"The name of the document to approve, or to change."`
	Title     string    `json:"title"`
	From      string    `json:"from" doc:"Who asked, or wrote."`
	Detail    string    `json:"detail" doc:"The question, reason, mention, comment or due date; or what a permission is for."`
	Since     time.Time `json:"since"`
	Reviewer  string    `json:"reviewer,omitempty" doc:"For a review, a question, a plan or a permission: the person who gets it first."`
	Escalated bool      `json:"escalated,omitempty" doc:"It has waited for that person for too long, and is now also the caller's, as an admin of its plan."`
	GainS     int64     `json:"gain_s,omitempty" doc:"With sort=gain: how many seconds sooner its plan would be done, on average, if it were settled now."`
}

// Visit says where a person is looking. It counts for 15 s.
type Visit struct {
	TaskID  string `json:"task_id,omitempty" doc:"The task that they have open."`
	Seq     int64  `json:"seq,omitempty" doc:"The last event that they have seen."`
	Leaving bool   `json:"leaving,omitempty"`
}

// Visitor is a person who is looking at a plan.
type Visitor struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	TaskID string `json:"task_id" doc:"The task that they have open, or empty."`
}

// News is what others have done in a plan since the caller's last visit.
type News struct {
	Since   int64    `json:"since" doc:"The last event that the caller has seen; the plan's seq if they have never looked."`
	TaskIDs []string `json:"task_ids" doc:"The tasks that others changed, among the last 2,000 events."`
	// ColumnsChanged stands for the tasks that changed only in that their column has a new name.
	ColumnsChanged bool `json:"columns_changed,omitempty" doc:"Someone else has edited a column that has tasks. A new name alone puts none of them in task_ids."`
}

// Moment is a board as it stood after one event.
type Moment struct {
	Seq     int64         `json:"seq"`
	Head    int64         `json:"head" doc:"The plan's last event."`
	Event   Event         `json:"event"`
	Task    *Task         `json:"task" doc:"The task of that event, as it then stood."`
	Columns []BoardColumn `json:"columns" doc:"Their tasks have no description or metadata."`
}
