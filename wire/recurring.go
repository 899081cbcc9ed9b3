package wire

import "time"

// Recurring makes a task on each of its occasions.
type Recurring struct {
	ID         string      `json:"id"`
	PlanID     string      `json:"plan_id"`
	Cron       string      `json:"cron"`
	Words      string      `json:"words" doc:"The schedule as it was said, if it was given in words."`
	TimeZone   string      `json:"time_zone"`
	Task       TaskFields  `json:"task"`
	Paused     bool        `json:"paused"`
	NextAt     *time.Time  `json:"next_at" doc:"null while it is paused."`
	Upcoming   []time.Time `json:"upcoming" doc:"The next three occasions."`
	LastTaskID *string     `json:"last_task_id"`
	Skipped    string      `json:"skipped" doc:"Why the last occasion made no task, if it made none."`
	CreatedAt  time.Time   `json:"created_at"`
}

// NewRecurring makes a recurring task.
type NewRecurring struct {
	Cron     string     `json:"cron" doc:"Five fields of cron, or words such as: every Monday at 9. After a comma, words may go on with the task's title."`
	TimeZone string     `json:"time_zone,omitempty" doc:"By default that of the plan's calendar, or else UTC."`
	Task     TaskFields `json:"task,omitzero"`
}

// RecurringPatch edits a recurring task.
type RecurringPatch struct {
	Cron     Optional[string]     `json:"cron,omitzero"`
	TimeZone Optional[string]     `json:"time_zone,omitzero"`
	Task     Optional[TaskFields] `json:"task,omitzero" doc:"Replaced whole."`
	Paused   Optional[bool]       `json:"paused,omitzero"`
}
