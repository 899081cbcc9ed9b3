package wire

import "time"

// ReviewState is where a document's current text stands with its reviewers.
type ReviewState string

// The states of a document's review.
const (
	ReviewDraft            ReviewState = "draft"
	ReviewRequested        ReviewState = "requested"
	ReviewApproved         ReviewState = "approved"
	ReviewChangesRequested ReviewState = "changes_requested"
)

// The types of event about documents. Their data is a DocEvent.
const (
	DocUpdated          EventType = "doc.updated"
	DocDeleted          EventType = "doc.deleted"
	DocRestored         EventType = "doc.restored"
	DocReviewRequested  EventType = "doc.review_requested"
	DocApproved         EventType = "doc.approved"
	DocChangesRequested EventType = "doc.changes_requested"
	DocApplied          EventType = "doc.applied"
	// SessionPlanUpdated stands for all of those while the document is a session plan.
	SessionPlanUpdated EventType = "session_plan_updated"
)

// DocEvent is the data of an event about a document. It never holds the text.
type DocEvent struct {
	DocID    string      `json:"doc_id"`
	Name     string      `json:"name"`
	Revision int         `json:"revision"`
	Review   ReviewState `json:"review"`
}

// DocInfo is a document without its text.
type DocInfo struct {
	ID               string      `json:"id" doc:"It stays when a session plan is given its name."`
	PlanID           string      `json:"plan_id"`
	Name             string      `json:"name"`
	Title            string      `json:"title"`
	Revision         int         `json:"revision" doc:"Counts writes, from 1."`
	Status           string      `json:"status" doc:"Free text. It approves nothing: see review."`
	Author           string      `json:"author" doc:"As a writer last gave it; else updated_by."`
	UpdatedBy        string      `json:"updated_by" doc:"The person or token that wrote this revision."`
	Bytes            int         `json:"bytes"`
	Review           ReviewState `json:"review" enum:"draft,requested,approved,changes_requested"`
	Verdict          *DocVerdict `json:"verdict" doc:"The latest, which may be on an earlier revision."`
	ApprovedRevision int         `json:"approved_revision" doc:"0 if none was."`
	AppliedRevision  int         `json:"applied_revision" doc:"The last that was turned into tasks, or 0."`
	TaskID           *string     `json:"task_id" doc:"The task that it breaks down, which becomes the parent of its tasks."`
	SessionPlan      bool        `json:"session_plan" doc:"Only its session and people can read it."`
	Deleted          bool        `json:"deleted"`
	CreatedAt        time.Time   `json:"created_at"`
	UpdatedAt        time.Time   `json:"updated_at"`
}

// Doc is a document in Markdown.
type Doc struct {
	DocInfo
	Content string `json:"content"`
}

// DocVerdict is a reviewer's word on one revision.
type DocVerdict struct {
	Approved bool      `json:"approved"`
	Revision int       `json:"revision"`
	By       string    `json:"by"`
	Comment  string    `json:"comment"`
	At       time.Time `json:"at"`
}

// DocWrite makes a document's next revision. An absent field stays.
type DocWrite struct {
	Content           Optional[string] `json:"content,omitzero" doc:"Markdown, up to 1 MB. A new document needs it."`
	Title             Optional[string] `json:"title,omitzero" doc:"By default, the first heading."`
	Author            Optional[string] `json:"author,omitzero"`
	Status            Optional[string] `json:"status,omitzero" doc:"Free text. \"review\" also asks for a review."`
	LastKnownRevision Optional[int]    `json:"last_known_revision,omitzero" doc:"At any other revision the answer is 409 version_conflict. 0 only creates."`
}

// DocFilter narrows a list of documents.
type DocFilter struct {
	Deleted      bool `query:"deleted" doc:"List the deleted ones instead."`
	SessionPlans bool `query:"session_plans" doc:"List session plans instead, which only people and admins may."`
}

// RevisionInfo is one write to a document, without its text.
type RevisionInfo struct {
	Revision    int         `json:"revision"`
	Title       string      `json:"title"`
	Status      string      `json:"status"`
	Author      string      `json:"author"`
	WrittenBy   string      `json:"written_by"`
	WriterKind  ActorKind   `json:"writer_kind"`
	Bytes       int         `json:"bytes"`
	TextChanged bool        `json:"text_changed"`
	Verdict     *DocVerdict `json:"verdict"`
	CreatedAt   time.Time   `json:"created_at"`
}

// Revision is a document as one write left it.
type Revision struct {
	RevisionInfo
	Content string `json:"content"`
}

// DocDiff is the change between two revisions.
type DocDiff struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Diff string `json:"diff" doc:"A unified diff; empty if the texts are the same."`
}

// DocRestore brings back a deleted document, or an earlier text.
type DocRestore struct {
	Revision          int           `json:"revision,omitempty" doc:"Write this revision's text as a new one."`
	LastKnownRevision Optional[int] `json:"last_known_revision,omitzero"`
}

// ReviewRequest says that a document is ready for review.
type ReviewRequest struct {
	TaskID string `json:"task_id,omitempty" doc:"The planning task that it answers; by default, the one that the caller is running."`
}

// DocApproval approves a document, and turns it into tasks.
type DocApproval struct {
	Revision int            `json:"revision" doc:"The one that was read. If the text has changed since, the answer is 409 version_conflict."`
	Comment  string         `json:"comment,omitempty"`
	Apply    Optional[bool] `json:"apply,omitzero" doc:"true by default."`
	Archive  bool           `json:"archive,omitempty" doc:"Archive the tasks that the preview lists as removed."`
}

// ApprovedDoc is a document that was approved, and what that did to the board.
type ApprovedDoc struct {
	Doc DocInfo `json:"doc"`
	Applied
}

// DocChangeRequest sends a document back to its writer.
type DocChangeRequest struct {
	Revision int    `json:"revision,omitempty" doc:"The one that was read; the current one by default."`
	Comment  string `json:"comment"`
}

// DocApply turns a document into tasks.
type DocApply struct {
	DryRun   bool `json:"dry_run,omitempty" doc:"Change nothing. The ids of the tasks in created are then not kept."`
	Revision int  `json:"revision,omitempty" doc:"If the text has changed since this one, the answer is 409 version_conflict."`
	Archive  bool `json:"archive,omitempty" doc:"Archive the tasks in removed."`
}

// Applied is what a proposal of tasks does to a board.
type Applied struct {
	Created   []Task `json:"created"`
	Updated   []Task `json:"updated"`
	Unchanged []Task `json:"unchanged"`
	Removed   []Task `json:"removed" doc:"Tasks that are no longer proposed, and have not started. They are archived only on request."`
	// Changes holds the old values of each updated task's fields.
	Changes  map[string]Fields `json:"changes" doc:"For each updated task's id, the old value of each field that changed."`
	Edits    []CardEdit        `json:"edits" doc:"The old and new values of each task that changes, or that keeps a value which its line has changed."`
	Warnings []string          `json:"warnings"`
}

// DocLine is a line of a document that has a task.
type DocLine struct {
	Line     int    `json:"line" doc:"Counts from 1."`
	TaskID   string `json:"task_id"`
	Number   int    `json:"number"`
	State    State  `json:"state"`
	Assignee string `json:"assignee"`
	Agent    string `json:"agent" doc:"Who is running it, if anyone is."`
	Archived bool   `json:"archived"`
	HasWork  bool   `json:"has_work,omitempty" doc:"A run has reported a commit for it."`
}

// SessionPlanWrite replaces a session's plan.
type SessionPlanWrite struct {
	Content string `json:"content" doc:"Markdown, up to 1 MB."`
}

// DocBrief is what a worker is given of its task's document.
type DocBrief struct {
	Name      string `json:"name"`
	Title     string `json:"title"`
	Revision  int    `json:"revision"`
	Content   string `json:"content"`
	Comment   string `json:"comment" doc:"The reviewer's."`
	Truncated bool   `json:"truncated"`
}
