package planfile

import "github.com/planboard-dev/planboard/wire"

// ImportedTask ties a task to the card of a file that made it. It is the base of the merge when that file comes again.
type ImportedTask struct {
	InPlan
	// Source is the file's format, and a name that keeps it apart from others. Key is its id for the card.
	Source string `json:"source" db:"source"`
	Key    string `json:"key" db:"key"`
	TaskID string `json:"task_id" db:"task_id"`
	// Hashes are the proposal.Digests of what the file last said.
	Hashes []byte `json:"hashes" db:"hashes"`
	Said   Raw    `json:"said" db:"said"`
}

// Said is what a file last said of a task, besides its hashes.
type Said struct {
	// Fields holds the values that the task never had, since they were merged with its own. Any other is found in its
	// history, by its hash. Links are always here, since their hashes change with their ids.
	Fields   wire.Fields   `json:"fields,omitempty"`
	Comments []SaidComment `json:"comments,omitempty"`
	// Export is the task's version or time in the file, if this plan exported that.
	Export string `json:"export,omitempty"`
}

// SaidComment is a comment that a file had.
type SaidComment struct {
	// ID is the comment on the board, if the file may edit it.
	ID   string `json:"id,omitempty"`
	Hash uint32 `json:"hash"`
}

// ImportedLanes ties the lanes of one source to the plan's columns.
type ImportedLanes struct {
	InPlan
	Source string `json:"source" db:"source"`
	Lanes  Raw    `json:"lanes" db:"lanes"`
}

// Lane is one of ImportedLanes.
type Lane struct {
	// Key is the file's id for it, if it has one.
	Key      string `json:"key,omitempty"`
	Name     string `json:"name"`
	ColumnID string `json:"column_id"`
}
