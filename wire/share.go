package wire

import "time"

// ShareField is something that a share can show.
type ShareField string

// The fields of a share. Descriptions, comments, metadata, logs and workspaces are not among them.
const (
	ShareTitle     ShareField = "title"
	ShareAssignee  ShareField = "assignee"
	ShareLabels    ShareField = "labels"
	ShareState     ShareField = "state"
	ShareDue       ShareField = "due"
	SharePriority  ShareField = "priority"
	ShareCost      ShareField = "cost"
	ShareMilestone ShareField = "milestone"
)

// ShareFields lists every field, and DefaultShareFields those of a share that names none.
var (
	DefaultShareFields = []ShareField{ShareTitle, ShareAssignee, ShareLabels, ShareState}
	ShareFields        = []ShareField{ShareTitle, ShareAssignee, ShareLabels, ShareState, ShareDue, SharePriority, ShareMilestone, ShareCost}
)

// ShareFilter admits the tasks that match one entry of each list that is not empty.
type ShareFilter struct {
	Labels     []string `json:"labels,omitempty"`
	Assignees  []string `json:"assignees,omitempty"`
	States     []State  `json:"states,omitempty"`
	Milestones []string `json:"milestones,omitempty" doc:"Ids or names, of any of the share's plans. They are kept as ids."`
}

// Empty reports whether the filter admits every task.
func (f ShareFilter) Empty() bool {
	return len(f.Labels)+len(f.Assignees)+len(f.States)+len(f.Milestones) == 0
}

// Share is a read-only live view that needs no sign-in.
type Share struct {
	ID        string       `json:"id"`
	URL       string       `json:"url,omitempty" doc:"It holds the secret, and is shown once, when the share is made."`
	Name      string       `json:"name"`
	PlanIDs   []string     `json:"plan_ids"`
	Origins   []string     `json:"origins"`
	Filter    ShareFilter  `json:"filter"`
	Fields    []ShareField `json:"fields"`
	CreatedAt time.Time    `json:"created_at"`
	ExpiresAt *time.Time   `json:"expires_at"`
	Stopped   string       `json:"stopped,omitempty" doc:"Why it does not work now: its maker is deactivated, or has lost one of its plans."`
}

// NewShare makes a share.
type NewShare struct {
	Name      string       `json:"name,omitempty" doc:"For the list of shares. Its viewers do not see it."`
	ExpiresAt *time.Time   `json:"expires_at,omitempty" doc:"Never by default."`
	Origins   []string     `json:"origins,omitempty" doc:"The only sites that may frame it, such as https://wiki.example.com. Any by default."`
	PlanIDs   []string     `json:"plan_ids,omitempty" doc:"Further plans for it to cover."`
	Filter    ShareFilter  `json:"filter,omitzero"`
	Fields    []ShareField `json:"fields,omitempty" doc:"title, assignee, labels and state by default."`
}

// SharePatch changes a share. Its link and its plans stay.
type SharePatch struct {
	Name      Optional[string]       `json:"name,omitzero"`
	ExpiresAt Optional[time.Time]    `json:"expires_at,omitzero" doc:"null is never."`
	Origins   Optional[[]string]     `json:"origins,omitzero"`
	Filter    Optional[ShareFilter]  `json:"filter,omitzero" doc:"Replaced whole."`
	Fields    Optional[[]ShareField] `json:"fields,omitzero"`
}

// SharedBoard is what a share shows.
type SharedBoard struct {
	Total   int          `json:"total"`
	Done    int          `json:"done"`
	Percent int          `json:"percent"`
	Plans   []SharedPlan `json:"plans"`
}

// SharedPlan is one plan of a share. Its counts are of the tasks that the filter admits.
type SharedPlan struct {
	ID      string         `json:"id"`
	Name    string         `json:"name"`
	Total   int            `json:"total"`
	Done    int            `json:"done"`
	Percent int            `json:"percent"`
	Columns []SharedColumn `json:"columns"`
}

// SharedColumn is a column with its first tasks.
type SharedColumn struct {
	ID    string       `json:"id"`
	Name  string       `json:"name"`
	Kind  Kind         `json:"kind"`
	Count int          `json:"count"`
	Tasks []SharedTask `json:"tasks"`
}

// SharedTask has only the fields that its share shows.
type SharedTask struct {
	ID        string   `json:"id"`
	Number    int      `json:"number"`
	Rank      string   `json:"rank"`
	Title     string   `json:"title,omitempty"`
	Assignee  string   `json:"assignee,omitempty"`
	Agent     bool     `json:"agent,omitempty"` // the assignee is one
	Labels    []string `json:"labels,omitempty"`
	State     State    `json:"state,omitempty"`
	Due       string   `json:"due,omitempty"`
	Priority  int      `json:"priority,omitempty"`
	Milestone string   `json:"milestone,omitempty"` // its name
}
