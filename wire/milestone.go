package wire

import "time"

// The types of event about milestones. Their data is a MilestoneEvent.
const (
	MilestoneCreated  EventType = "milestone.created"
	MilestoneUpdated  EventType = "milestone.updated"
	MilestoneClosed   EventType = "milestone.closed"
	MilestoneReopened EventType = "milestone.reopened"
	MilestoneDeleted  EventType = "milestone.deleted"
)

// Milestone is a release or an iteration.
type Milestone struct {
	ID        string     `json:"id"`
	PlanID    string     `json:"plan_id"`
	Name      string     `json:"name"`
	Start     *string    `json:"start" format:"date"`
	Due       *string    `json:"due" format:"date"`
	Total     int        `json:"total" doc:"Its tasks, but for those that were archived unfinished. Once it is closed, this and done are as they were then."`
	Done      int        `json:"done"`
	ClosedAt  *time.Time `json:"closed_at" doc:"null while it is open."`
	Carried   int        `json:"carried" doc:"The unfinished tasks that closing it took out."`
	CarriedTo *string    `json:"carried_to" doc:"The milestone that they went to, or null for none."`
	CreatedAt time.Time  `json:"created_at"`
}

// Open reports whether the milestone still takes tasks.
func (m Milestone) Open() bool { return m.ClosedAt == nil }

// NewMilestone makes a milestone.
type NewMilestone struct {
	Name  string `json:"name"`
	Start string `json:"start,omitempty" format:"date"`
	Due   string `json:"due,omitempty" format:"date"`
}

// MilestonePatch edits a milestone.
type MilestonePatch struct {
	Name  Optional[string] `json:"name,omitzero"`
	Start Optional[string] `json:"start,omitzero" format:"date"`
	Due   Optional[string] `json:"due,omitzero" format:"date"`
}

// MilestoneClosing closes a milestone.
type MilestoneClosing struct {
	CarryTo Optional[string] `json:"carry_to,omitzero" doc:"The id or name of the open milestone that takes the unfinished tasks, or null for none. By default the next open one, if there is one."`
}

// MilestoneEvent is a milestone as an event leaves it.
type MilestoneEvent struct {
	ID string `json:"id"`
	NewMilestone
	Was       *NewMilestone `json:"was,omitempty" doc:"Before an update."`
	Done      int           `json:"done,omitempty" doc:"This and the next two are of a closing."`
	Carried   int           `json:"carried,omitempty"`
	CarriedTo *string       `json:"carried_to,omitempty"`
}

// BurnUp is how a milestone's scope and its finished tasks have grown, until today or until it was closed. Its days are UTC days.
type BurnUp struct {
	Planned int         `json:"planned" doc:"Its scope when it began: at the end of its first day, or when a task was first finished on that day."`
	Added   int         `json:"added" doc:"How often a task has joined it since."`
	Removed int         `json:"removed" doc:"How often one has left it since, or was archived unfinished."`
	Days    []BurnUpDay `json:"days" doc:"The last 366."`
	Carried []string    `json:"carried" doc:"The ids of the tasks that closing it took out. The first 1,000."`
}

// BurnUpDay is a milestone at the end of a day.
type BurnUpDay struct {
	Date    string `json:"date" format:"date"`
	Scope   int    `json:"scope"`
	Done    int    `json:"done"`
	Added   int    `json:"added" doc:"On that day."`
	Removed int    `json:"removed"`
}
