package planfile

import (
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/wire"
)

// Records are what a plan holds besides its cards, comments and events. Each list is one table, whose rows it
// holds in an order that their references allow. A field that JSON leaves out is set by the import.
type Records struct {
	Runs        []Run        `json:"runs" table:"runs"`
	Logs        []Log        `json:"run_logs" table:"run_logs"`
	Steps       []Step       `json:"run_steps" table:"run_steps"`
	Artifacts   []Artifact   `json:"artifacts" table:"artifacts"`
	Contents    []Contents   `json:"run_contents" table:"run_contents"`
	Threads     []Thread     `json:"threads" table:"threads"`
	Replies     []Reply      `json:"thread_replies" table:"thread_replies"`
	Attachments []Attachment `json:"attachments" table:"attachments"`
	Docs        []Doc        `json:"documents" table:"docs"`
	Revisions   []Revision   `json:"document_revisions" table:"doc_revisions"`
	DocTasks    []DocTask    `json:"document_tasks" table:"proposed_tasks"`
	Resources   []Resource   `json:"resources" table:"resources"`
	Views       []View       `json:"views" table:"saved_views"`
	Milestones  []Milestone  `json:"milestones" table:"milestones"`

	ImportedTasks []ImportedTask  `json:"imported_tasks" table:"imported_tasks"`
	ImportedLanes []ImportedLanes `json:"imported_lanes" table:"imported_lanes"`
}

// InPlan is the plan that a record has been put in.
type InPlan struct {
	PlanID string `json:"-" db:"plan_id"`
}

// Run is an attempt at a task, without its token, who claimed it, or its session.
type Run struct {
	InPlan
	ID             string         `json:"id" db:"id"`
	TaskID         string         `json:"task_id" db:"task_id"`
	Ordinal        int            `json:"ordinal" db:"ordinal"`
	Attempt        int            `json:"attempt" db:"attempt"`
	Agent          string         `json:"agent" db:"agent"`
	Kind           wire.RunKind   `json:"kind" db:"kind"`
	Outcome        *wire.Outcome  `json:"outcome" db:"outcome"`
	GaveUp         bool           `json:"gave_up" db:"gave_up"`
	Note           string         `json:"note" db:"note"`
	Summary        string         `json:"summary" db:"summary"`
	Metadata       Raw            `json:"metadata" db:"metadata"`
	Error          string         `json:"error" db:"error"`
	Supervised     bool           `json:"supervised" db:"supervised"`
	Verdict        Raw            `json:"verdict" db:"verdict"`
	Check          Raw            `json:"check" db:"check_result"`
	Whole          Raw            `json:"whole" db:"whole"`
	WholeKey       string         `json:"whole_key,omitempty" db:"whole_key"`
	Repo           string         `json:"repo" db:"repo"`
	Branch         string         `json:"branch" db:"branch"`
	Commit         string         `json:"commit" db:"commit_id"`
	BaseCommit     string         `json:"base_commit" db:"base_commit"`
	PullRequestURL string         `json:"pull_request_url" db:"pull_request_url"`
	Resources      pq.StringArray `json:"resources" db:"resources"`
	FollowUps      int            `json:"follow_ups" db:"follow_ups"`
	Steps          int64          `json:"steps,omitempty" db:"step_count"`
	InputTokens    int64          `json:"input_tokens" db:"input_tokens"`
	OutputTokens   int64          `json:"output_tokens" db:"output_tokens"`
	CostUSD        *float64       `json:"cost_usd" db:"cost_usd"`
	CachedTokens   int64          `json:"cached_tokens,omitempty" db:"cached_tokens"`
	Model          string         `json:"model,omitempty" db:"model"`
	Estimated      bool           `json:"cost_estimated,omitempty" db:"cost_estimated"`
	Incomplete     bool           `json:"usage_incomplete,omitempty" db:"usage_incomplete"`
	LeaseS         int            `json:"lease_s" db:"lease_s"`
	MaxRuntimeS    int            `json:"max_runtime_s" db:"max_runtime_s"`
	StartedAt      time.Time      `json:"started_at" db:"started_at"`
	EndedAt        *time.Time     `json:"ended_at" db:"ended_at"`
	LeaseExpiresAt time.Time      `json:"lease_expires_at" db:"lease_expires_at"`

	CutoffAt   time.Time `json:"-" db:"cutoff_at"`
	ClaimerID  string    `json:"-" db:"claimer_id"`
	SecretHash []byte    `json:"-" db:"secret_hash"`
	ClaimerSeq int64     `json:"-" db:"claimer_seq"`
	WorkerSeq  int64     `json:"-" db:"worker_seq"`
}

// Log is a piece of a run's output.
type Log struct {
	InPlan
	RunID string `json:"run_id" db:"run_id"`
	Start int64  `json:"start" db:"start"`
	Stop  int64  `json:"stop" db:"stop"`
	Text  string `json:"text" db:"text"`
}

// Step is an entry of a run's transcript.
type Step struct {
	InPlan
	RunID    string          `json:"run_id" db:"run_id"`
	Position int64           `json:"position" db:"position"`
	Name     string          `json:"name" db:"name"`
	Revision int64           `json:"revision" db:"revision"`
	Kind     wire.StepKind   `json:"kind" db:"kind"`
	Status   wire.StepStatus `json:"status" db:"status"`
	Title    string          `json:"title" db:"title"`
	Text     string          `json:"text" db:"text"`
	Detail   Raw             `json:"detail" db:"detail"`
	Cut      bool            `json:"cut" db:"cut"`
	Answer   Raw             `json:"answer" db:"answer"`
	At       time.Time       `json:"at" db:"at"`
	Bytes    int             `json:"-" db:"bytes"`
}

// Artifact is a file of a run.
type Artifact struct {
	InPlan
	ID      string `json:"id" db:"id"`
	RunID   string `json:"run_id" db:"run_id"`
	Name    string `json:"name" db:"name"`
	Content []byte `json:"content" db:"content"`
}

// Contents is the zip of the files that a run changed.
type Contents struct {
	InPlan
	RunID   string `json:"run_id" db:"run_id"`
	Content []byte `json:"content" db:"content"`
}

// Thread is a comment on some lines of a task's work, at the place where it was made.
type Thread struct {
	InPlan
	ID         string         `json:"id" db:"id"`
	TaskID     string         `json:"task_id" db:"task_id"`
	Ordinal    int            `json:"ordinal" db:"ordinal"`
	Attempt    int            `json:"attempt" db:"attempt"`
	Commit     string         `json:"commit" db:"commit_id"`
	Path       string         `json:"path" db:"path"`
	Side       wire.Side      `json:"side" db:"side"`
	StartLine  int            `json:"start_line" db:"start_line"`
	Line       int            `json:"line" db:"line"`
	Body       string         `json:"body" db:"body"`
	Suggestion *string        `json:"suggestion" db:"suggestion"`
	Code       Raw            `json:"code" db:"code"`
	Finding    bool           `json:"finding" db:"finding"`
	Blocking   bool           `json:"blocking" db:"blocking"`
	ResolvedBy string         `json:"resolved_by" db:"resolved_by"`
	Withdrawn  bool           `json:"withdrawn" db:"withdrawn"`
	Author     string         `json:"author" db:"author"`
	AuthorKind wire.ActorKind `json:"author_kind" db:"author_kind"`
	CreatedAt  time.Time      `json:"created_at" db:"created_at"`
}

// Reply is one in a Thread.
type Reply struct {
	InPlan
	ID         string         `json:"id" db:"id"`
	TaskID     string         `json:"task_id" db:"task_id"`
	ThreadID   string         `json:"thread_id" db:"thread_id"`
	Ordinal    int            `json:"ordinal" db:"ordinal"`
	Body       string         `json:"body" db:"body"`
	ByWorker   bool           `json:"by_worker" db:"by_worker"`
	Author     string         `json:"author" db:"author"`
	AuthorKind wire.ActorKind `json:"author_kind" db:"author_kind"`
	CreatedAt  time.Time      `json:"created_at" db:"created_at"`
}

// Attachment is a file of a task.
type Attachment struct {
	InPlan
	ID        string    `json:"id" db:"id"`
	TaskID    string    `json:"task_id" db:"task_id"`
	Name      string    `json:"name" db:"name"`
	Author    string    `json:"author" db:"author"`
	CreatedAt time.Time `json:"created_at" db:"created_at"`
	Content   []byte    `json:"content" db:"content"`
	MediaType string    `json:"-" db:"media_type"`
}

// Doc is a document without its text, which its revisions have.
type Doc struct {
	InPlan
	ID               string           `json:"id" db:"id"`
	Name             string           `json:"name" db:"name"`
	Title            string           `json:"title" db:"title"`
	Status           string           `json:"status" db:"status"`
	Author           string           `json:"author" db:"author"`
	Revision         int              `json:"revision" db:"revision"`
	TextRevision     int              `json:"text_revision" db:"text_revision"`
	Bytes            int              `json:"bytes" db:"bytes"`
	Review           wire.ReviewState `json:"review" db:"review"`
	Verdict          Raw              `json:"verdict" db:"verdict"`
	ApprovedRevision int              `json:"approved_revision" db:"approved_revision"`
	AppliedRevision  int              `json:"applied_revision" db:"applied_revision"`
	TaskID           *string          `json:"task_id" db:"task_id"`
	Purged           pq.StringArray   `json:"purged" db:"purged"`
	Deleted          bool             `json:"deleted" db:"deleted"`
	UpdatedBy        string           `json:"updated_by" db:"updated_by"`
	CreatedAt        time.Time        `json:"created_at" db:"created_at"`
	UpdatedAt        time.Time        `json:"updated_at" db:"updated_at"`
	WriterID         string           `json:"-" db:"writer_id"`
}

// Revision is one write to a document. It has content only if it changed the text.
type Revision struct {
	InPlan
	DocID        string         `json:"doc_id" db:"doc_id"`
	Revision     int            `json:"revision" db:"revision"`
	TextRevision int            `json:"text_revision" db:"text_revision"`
	Bytes        int            `json:"bytes" db:"bytes"`
	Title        string         `json:"title" db:"title"`
	Status       string         `json:"status" db:"status"`
	Author       string         `json:"author" db:"author"`
	WrittenBy    string         `json:"written_by" db:"written_by"`
	WriterKind   wire.ActorKind `json:"writer_kind" db:"writer_kind"`
	Verdict      Raw            `json:"verdict" db:"verdict"`
	CreatedAt    time.Time      `json:"created_at" db:"created_at"`
	Content      *string        `json:"content" db:"content"`
}

// DocTask ties a task to the line of a document that made it.
type DocTask struct {
	InPlan
	DocID    string `json:"doc_id" db:"source"`
	TaskID   string `json:"task_id" db:"task_id"`
	Position int    `json:"position" db:"position"`
	Proposed Raw    `json:"proposed" db:"memo"`
}

// Resource is a declared resource.
type Resource struct {
	InPlan
	Name  string `json:"name" db:"name"`
	Units int    `json:"units" db:"units"`
}

// View is a saved filter.
type View struct {
	InPlan
	ID     string `json:"id" db:"id"`
	Name   string `json:"name" db:"name"`
	Query  string `json:"query" db:"query"`
	Layout string `json:"layout" db:"layout"`
}
