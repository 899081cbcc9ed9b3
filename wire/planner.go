package wire

// Strategy is a way to allocate tasks.
type Strategy string

// The strategies.
const (
	Balanced Strategy = "balanced"
	Greedy   Strategy = "greedy"
	Auction  Strategy = "auction"
)

// Strategies lists every strategy, from the default.
var Strategies = []Strategy{Balanced, Greedy, Auction}

// Planning is what every request to the planner has.
type Planning struct {
	Agents []string `json:"agents,omitzero" doc:"Names from the registry; all of them by default. Ties go to the first."`
	Apply  bool     `json:"apply,omitempty" doc:"false, the default, is a preview that changes nothing."`
	Basis  string   `json:"basis,omitempty" doc:"From a preview. If the tasks or the agents have changed since, applying is 409 plan_changed."`
}

// Planned is what every answer of the planner has.
type Planned struct {
	Basis   string `json:"basis" doc:"Stands for the tasks and agents that this was computed from."`
	Applied bool   `json:"applied"`
}

// TaskName says which task a result is about.
type TaskName struct {
	TaskID string `json:"task_id"`
	Number int    `json:"number"`
	Title  string `json:"title"`
}

// Allocate asks who should do the tasks that nobody has.
type Allocate struct {
	Strategy Strategy `json:"strategy,omitempty" doc:"balanced by default."`
	ParentID string   `json:"parent_id,omitempty" doc:"Only the subtasks of this task. A run's token may apply those of its own."`
	Planning
}

// Allocation is who should do what.
type Allocation struct {
	Strategy    Strategy       `json:"strategy"`
	Assignments []Assignment   `json:"assignments"`
	Unassigned  []LeftOut      `json:"unassigned"`
	Conflicts   []PlanConflict `json:"conflicts" doc:"Those that the plan has with these assignments."`
	Planned
}

// Assignment gives a task to an agent.
type Assignment struct {
	TaskName
	Agent  string `json:"agent"`
	Reason string `json:"reason"`
}

// LeftOut is a task that the planner could not place.
type LeftOut struct {
	TaskName
	Reason string `json:"reason"`
}

// ScheduleSearch asks for the schedule that finishes soonest.
type ScheduleSearch struct {
	BudgetMS Optional[int] `json:"budget_ms,omitzero" doc:"1,000 by default, and 30,000 at most."`
	Seed     int64         `json:"seed,omitempty"`
	Steps    int64         `json:"steps,omitempty" doc:"Stop here. With the seed and steps of an earlier answer, it is that schedule again. budget_ms is then 30,000 by default."`
	Planning
}

// Schedule is who does what, and when, in units of effort from now.
type Schedule struct {
	Makespan     float64     `json:"makespan"`
	Finish       string      `json:"finish" format:"date" doc:"The day on which that falls, at the plan's effort_per_day on each working day of its calendar."`
	LowerBound   float64     `json:"lower_bound" doc:"No schedule is shorter."`
	CriticalPath []string    `json:"critical_path" doc:"Ids of a chain of tasks from 0 to the makespan. Each waits for the one before, or for its agent or resource."`
	Items        []Slot      `json:"items" doc:"By start."`
	Unscheduled  []LeftOut   `json:"unscheduled"`
	Departures   []Departure `json:"departures"`
	Holds        []Hold      `json:"holds" doc:"The dependencies that applying it adds."`
	Seed         int64       `json:"seed"`
	Steps        int64       `json:"steps"`
	Planned
}

// Slot is a task's place in a schedule.
type Slot struct {
	TaskName
	Agent string  `json:"agent"`
	Lane  int     `json:"lane" doc:"Which of the agent's slots, from 0."`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// Hold is a dependency that keeps a task from starting before its time in a schedule.
type Hold struct {
	TaskID string `json:"task_id"`
	DepID  string `json:"dep_id"`
	Detail string `json:"detail"`
}

// Departure is a place where claims, which go by priority first, keep a schedule from being faster.
type Departure struct {
	TaskID  string `json:"task_id" doc:"The task that will be claimed early."`
	AheadOf string `json:"ahead_of" doc:"The task that a faster schedule has first."`
	Agent   string `json:"agent"`
	Detail  string `json:"detail"`
}

// ConflictType is a kind of trouble in a plan.
type ConflictType string

// The types of conflict.
const (
	CapabilityMissing    ConflictType = "capability_missing"
	CapacityExceeded     ConflictType = "capacity_exceeded"
	DependencyUnassigned ConflictType = "dependency_unassigned"
	ResourceContended    ConflictType = "resource_contended"
	DueAtRisk            ConflictType = "due_at_risk"
)

// PlanConflict is trouble in a plan, and what could be done about it.
type PlanConflict struct {
	ID      string       `json:"id" doc:"The same for as long as the conflict lasts."`
	Type    ConflictType `json:"type" enum:"capability_missing,capacity_exceeded,dependency_unassigned,resource_contended,due_at_risk"`
	TaskID  string       `json:"task_id"`
	Agent   string       `json:"agent"`
	Detail  string       `json:"detail"`
	Excess  float64      `json:"excess,omitempty" doc:"Effort over the capacity, tasks over the units, or days late."`
	Fix     string       `json:"fix" doc:"What resolving does or, with no changes, what a person could do."`
	Changes []Amendment  `json:"changes"`
}

// Amendment is what the planner changes in a task.
type Amendment struct {
	TaskID   string   `json:"task_id"`
	Assignee *string  `json:"assignee,omitempty"`
	Priority *int     `json:"priority,omitempty"`
	Due      *string  `json:"due,omitempty" format:"date"`
	AddDeps  []string `json:"add_deps,omitempty"`
}

// Resolve asks for conflicts to be fixed.
type Resolve struct {
	IDs []string `json:"ids,omitempty" doc:"Only these conflicts; all by default."`
	Planning
}

// Resolution is the conflicts that were to be fixed, and those that are left afterwards.
type Resolution struct {
	Items     []PlanConflict `json:"items"`
	Remaining []PlanConflict `json:"remaining"`
	Planned
}

// Progress is how far a plan has got.
type Progress struct {
	Tally
	ByState  map[State]int    `json:"by_state"`
	ByAgent  map[string]Tally `json:"by_agent" doc:"By assignee or, for a task with none, by the agent of its last run."`
	Messages int              `json:"messages" doc:"How many the plan's log holds."`
}

// Tally counts tasks that are not archived.
type Tally struct {
	Total      int     `json:"total"`
	Done       int     `json:"done"`
	Percent    float64 `json:"percent" doc:"From 0 to 100."`
	Effort     float64 `json:"effort"`
	EffortDone float64 `json:"effort_done"`
}

// Leaver is an agent that has left, and the tasks that are free again.
type Leaver struct {
	Name  string   `json:"name"`
	Freed []string `json:"freed"`
}
