package wire

// Search looks for tasks by their words.
type Search struct {
	Q        string   `query:"q" doc:"Words, or parts of words, that must all be in a task's title, labels, description or comments; or a number such as #12."`
	PlanID   string   `query:"plan_id" doc:"Only this plan. By default, every plan that the caller sees and that is not archived."`
	Archived Archived `query:"archived" default:"false"`
}

// Hit is a task in a list that spans plans.
type Hit struct {
	TaskID   string  `json:"task_id"`
	PlanID   string  `json:"plan_id"`
	PlanName string  `json:"plan_name"`
	Number   int     `json:"number"`
	Title    string  `json:"title"`
	Status   string  `json:"status"`
	State    State   `json:"state"`
	Due      *string `json:"due" format:"date"`
	Archived bool    `json:"archived"`
	Excerpt  string  `json:"excerpt" doc:"For a search, the text around a match that is not in the title."`
}

// Layout is how a view shows its tasks.
type Layout string

// The layouts.
const (
	LayoutBoard Layout = "board"
	LayoutList  Layout = "list"
)

// NewSavedView names a way to look at a plan. It replaces a view of the same name.
type NewSavedView struct {
	Name   string `json:"name"`
	Query  string `json:"query" required:"false" doc:"The query string of the page, such as label=bug&lanes=assignee."`
	Layout Layout `json:"layout,omitempty" enum:"board,list" doc:"board by default."`
}

// SavedView is a named way to look at a plan, which everyone on the plan shares.
type SavedView struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Query  string `json:"query"`
	Layout Layout `json:"layout"`
}
