package wire

// ClosedAs says why a task will not be done. It is empty for a task that is not closed.
type ClosedAs string

// The ways to close a task.
const (
	ClosedAsCancelled ClosedAs = "cancelled"
	ClosedAsDuplicate ClosedAs = "duplicate"
)

// ClosedAsChoices lists every way to close a task.
var ClosedAsChoices = []ClosedAs{ClosedAsCancelled, ClosedAsDuplicate}

// Closing archives a task that will not be done.
type Closing struct {
	As ClosedAs `json:"as" enum:"cancelled,duplicate"`
	Of string   `json:"of,omitempty" doc:"For a duplicate, the id of the task that it repeats, in the same plan."`
}

// Original is the task that a duplicate repeats.
type Original struct {
	ID     string `json:"id"`
	Number int    `json:"number"`
}

// SimilarQuery asks for likely duplicates. It needs one of its fields.
type SimilarQuery struct {
	Title  string `query:"title" doc:"The title of a task that is yet to be made."`
	TaskID string `query:"task_id" doc:"A task of the plan. It and its duplicates are left out."`
}

// SimilarTask is a task whose title is much like another.
type SimilarTask struct {
	TaskID   string   `json:"task_id"`
	Number   int      `json:"number"`
	Title    string   `json:"title"`
	Status   string   `json:"status"`
	State    State    `json:"state"`
	Archived bool     `json:"archived"`
	ClosedAs ClosedAs `json:"closed_as"`
	Score    float64  `json:"score" doc:"The share of their words that the two titles have in common, up to 1."`
}
