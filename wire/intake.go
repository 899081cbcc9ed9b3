package wire

import "time"

// Intake is an address that makes tasks.
type Intake struct {
	ID         string     `json:"id"`
	PlanID     string     `json:"plan_id"`
	Name       string     `json:"name"`
	URL        string     `json:"url,omitempty" doc:"Its only credential. It is shown once, when the intake is made."`
	Status     string     `json:"status" doc:"The column that its tasks go to, or empty for the backlog."`
	Labels     []string   `json:"labels"`
	PerMinute  int        `json:"per_minute"`
	Stopped    string     `json:"stopped,omitempty" doc:"Why it takes nothing, if it does not."`
	CreatedAt  time.Time  `json:"created_at"`
	LastUsedAt *time.Time `json:"last_used_at"`
}

// NewIntake makes an intake.
type NewIntake struct {
	Name      string        `json:"name" doc:"It heads the public form, and signs the tasks."`
	Status    string        `json:"status,omitempty" doc:"A ready column lets agents take its tasks with no triage. The backlog by default."`
	Labels    []string      `json:"labels,omitempty" doc:"Each of its tasks gets these."`
	PerMinute Optional[int] `json:"per_minute,omitzero" doc:"The most reports that it takes in a minute; 120 by default."`
}

// Received is an intake's answer.
type Received struct {
	Items   []ReceivedReport `json:"items" doc:"One for each report that made a task or reached an open one."`
	Ignored []string         `json:"ignored,omitempty" doc:"The fields of plain JSON that an intake does not take."`
}

// ReceivedReport says what became of one report.
type ReceivedReport struct {
	TaskID string `json:"task_id"`
	Number int    `json:"number"`
	New    bool   `json:"new"`
	Count  int    `json:"count" doc:"How often its key has come while this task has been open."`
}
