package wire

import "time"

// BulkEdit changes several tasks of a plan in the same way, all or none.
type BulkEdit struct {
	TaskIDs      []string          `json:"task_ids" doc:"Up to 1,000."`
	Set          TaskFields        `json:"set,omitzero"`
	AddLabels    []string          `json:"add_labels,omitempty"`
	RemoveLabels []string          `json:"remove_labels,omitempty"`
	Archive      bool              `json:"archive,omitempty"`
	Commits      map[string]string `json:"commits,omitempty" doc:"By task id, the commit that the new status approves, if it approves that task."`
}

// Undo takes back some of the caller's own changes, all or none, from the last to the first.
type Undo struct {
	Changes []Change `json:"changes" doc:"Up to 1,000."`
}

// Change names one change of a task, by the version that it gave the task.
type Change struct {
	TaskID  string `json:"task_id"`
	Version int64  `json:"version"`
}

// QuickAdd makes a task of each line of a text.
type QuickAdd struct {
	Text   string `json:"text" doc:"A line may hold @name, #label and a date."`
	Status string `json:"status,omitempty" doc:"A column's name; the first column by default."`
	Today  string `json:"today,omitempty" format:"date" doc:"What tomorrow and Friday count from; today in UTC by default."`
	// Literal keeps words that only look like a name, a label or a date.
	Literal bool `json:"literal,omitempty" doc:"Each line is a title, word for word."`
	// MilestoneID is how a board that is narrowed to a milestone keeps its new cards in sight.
	MilestoneID string `json:"milestone_id,omitempty" doc:"The id or the name of a milestone for them all."`
}

// Transfer names the plan that a task is copied or moved to.
type Transfer struct {
	PlanID string `json:"plan_id"`
}

// PlanCopy makes a plan like another.
type PlanCopy struct {
	Name  string `json:"name"`
	Tasks bool   `json:"tasks,omitempty" doc:"Also copy its unarchived tasks, up to 1,000, into the first column and with no assignee or due date."`
}

// The types of event about attachments. Their data is an Attachment.
const (
	AttachmentAdded   EventType = "attachment.added"
	AttachmentRemoved EventType = "attachment.removed"
)

// NewAttachment is a file for a task.
type NewAttachment struct {
	Name    string `json:"name"`
	Content []byte `json:"content" doc:"In base64; up to 10 MB."`
}

// Attachment describes a file on a task.
type Attachment struct {
	ID        string    `json:"id"`
	TaskID    string    `json:"task_id"`
	Name      string    `json:"name"`
	MediaType string    `json:"media_type" doc:"That of a PNG, JPEG, GIF or WebP image, or else application/octet-stream."`
	Bytes     int       `json:"bytes"`
	Author    string    `json:"author"`
	CreatedAt time.Time `json:"created_at"`
}
