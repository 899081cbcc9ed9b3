package wire

import (
	"encoding/json"
	"time"
)

// Kind is what a column means. Rules read kinds, never names.
type Kind string

// The kinds of column.
const (
	KindBacklog Kind = "backlog"
	KindReady   Kind = "ready"
	KindActive  Kind = "active"
	KindReview  Kind = "review"
	KindBlocked Kind = "blocked"
	KindDone    Kind = "done"
)

// Kinds lists every kind of column.
var Kinds = []Kind{KindBacklog, KindReady, KindActive, KindReview, KindBlocked, KindDone}

// Plan is one board.
type Plan struct {
	ID            string    `json:"id"`
	Name          string    `json:"name"`
	Description   string    `json:"description"`
	Seq           int64     `json:"seq" doc:"The last event in the plan's log."`
	Epoch         int       `json:"epoch" doc:"Changes when the plan is restored from a backup."`
	Columns       []Column  `json:"columns"`
	Paused        bool      `json:"paused" doc:"Nothing can be claimed. Open runs go on."`
	AgentsApprove bool      `json:"agents_approve" doc:"Member agents may approve work that they did not do."`
	Caps          Caps      `json:"caps"`
	EffortPerDay  float64   `json:"effort_per_day" doc:"What one agent does in a day, for the planner's dates."`
	Calendar      *Calendar `json:"calendar" doc:"When people work. With none, every day counts."`
	Total         int       `json:"total" doc:"Tasks that are not archived."`
	Done          int       `json:"done" doc:"Those of them in a done column."`
	Archived      bool      `json:"archived"`
	Private       bool      `json:"private" doc:"Only its members, its own tokens and the server's admins see it."`
	CreatedAt     time.Time `json:"created_at"`
	UpdatedAt     time.Time `json:"updated_at" doc:"The time of the last event."`
	JoinedRepos   []string  `json:"joined_repos,omitempty" doc:"The repositories that are joined to a forge. Their work is merged by pull request."`
	Workflow
}

// PlanSettings is the data of a plan event: what the plan is set to from then on.
type PlanSettings struct {
	Name          string    `json:"name"`
	Description   string    `json:"description"`
	Columns       []Column  `json:"columns"`
	Paused        bool      `json:"paused"`
	AgentsApprove bool      `json:"agents_approve"`
	Caps          Caps      `json:"caps"`
	EffortPerDay  float64   `json:"effort_per_day"`
	Calendar      *Calendar `json:"calendar,omitempty"`
	Archived      bool      `json:"archived"`
	Private       bool      `json:"private"`
	JoinedRepos   []string  `json:"joined_repos,omitempty"`
	Workflow
}

// Column is one of a plan's columns.
type Column struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Kind     Kind   `json:"kind"`
	WIPLimit int    `json:"wip_limit" doc:"0 is no limit."`
	Implicit bool   `json:"implicit,omitempty" doc:"It holds tasks that A2E gave a status outside the columns, and goes with the last of them."`
}

// ColumnSpec describes a column to make or keep. In JSON it may be a bare name.
type ColumnSpec struct {
	ID       string        `json:"id,omitempty" doc:"The column to keep, when it is renamed."`
	Name     string        `json:"name"`
	Kind     Kind          `json:"kind,omitempty" doc:"Guessed from the name, else the position, if absent."`
	WIPLimit Optional[int] `json:"wip_limit,omitzero"`
	Implicit bool          `json:"implicit,omitempty" doc:"Keeps an implicit column so. Without it, the column stays for good."`
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *ColumnSpec) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		return json.Unmarshal(data, &c.Name)
	}
	type object ColumnSpec
	return json.Unmarshal(data, (*object)(c))
}

// NewPlan makes a plan.
type NewPlan struct {
	Name        string             `json:"name"`
	Description string             `json:"description,omitempty"`
	Columns     []ColumnSpec       `json:"columns,omitempty" doc:"By default backlog, todo, in_progress and done."`
	Template    string             `json:"template,omitempty" doc:"Instead of columns: default, or agents, which adds review and blocked."`
	Private     bool               `json:"private,omitempty"`
	Calendar    Optional[Calendar] `json:"calendar,omitzero"`
	WorkflowFields
}

// PlanPatch edits a plan.
type PlanPatch struct {
	Name          Optional[string]       `json:"name,omitzero"`
	Description   Optional[string]       `json:"description,omitzero"`
	Columns       Optional[[]ColumnSpec] `json:"columns,omitzero" doc:"All the columns, in order. Each is matched by id, else by name; those left out are removed."`
	MoveTo        string                 `json:"move_to,omitempty" doc:"The column that takes the tasks of removed columns."`
	Paused        Optional[bool]         `json:"paused,omitzero"`
	AgentsApprove Optional[bool]         `json:"agents_approve,omitzero"`
	Caps          Caps                   `json:"caps,omitzero"`
	Private       Optional[bool]         `json:"private,omitzero"`
	EffortPerDay  Optional[float64]      `json:"effort_per_day,omitzero" doc:"1 by default."`
	Calendar      Optional[Calendar]     `json:"calendar,omitzero" doc:"Replaced whole; null removes it."`
	WorkflowFields
}

// NewColumn adds a column.
type NewColumn struct {
	Name     string `json:"name"`
	Kind     Kind   `json:"kind,omitempty" doc:"Guessed from the name, else the position, if absent."`
	WIPLimit int    `json:"wip_limit,omitempty"`
	After    string `json:"after,omitempty" doc:"A column's name or id. The new column is last if neither after nor before is given."`
	Before   string `json:"before,omitempty"`
}

// ColumnPatch edits or moves a column.
type ColumnPatch struct {
	Name     Optional[string] `json:"name,omitzero"`
	Kind     Optional[Kind]   `json:"kind,omitzero" doc:"null guesses it again."`
	WIPLimit Optional[int]    `json:"wip_limit,omitzero"`
	After    string           `json:"after,omitempty" doc:"Move it after this column, given by name or id."`
	Before   string           `json:"before,omitempty"`
}

// Board is a plan and its tasks at one moment.
type Board struct {
	Plan    Plan          `json:"plan"`
	Seq     int64         `json:"seq" doc:"Follow the events from here."`
	Columns []BoardColumn `json:"columns"`
}

// BoardColumn is a column with its first tasks.
type BoardColumn struct {
	Column
	Count int    `json:"count" doc:"All its tasks, not only those listed."`
	Tasks []Task `json:"tasks"`
	Next  string `json:"next,omitempty" doc:"A cursor for the plan's task list, which gives the rest of this column."`
}
