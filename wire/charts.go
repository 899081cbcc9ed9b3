package wire

// Charts are a plan's numbers over its last days, which are UTC days and include today.
type Charts struct {
	Days       int             `json:"days"`
	Flow       []FlowDay       `json:"flow"`
	Throughput []ThroughputDay `json:"throughput"`
	CycleTime  CycleTime       `json:"cycle_time"`
	Ageing     Ageing          `json:"ageing"`
	Agents     []AgentRecord   `json:"agents" doc:"The 100 with the most runs."`
}

// Stages counts tasks by where they stand.
type Stages struct {
	Backlog int `json:"backlog"`
	Ready   int `json:"ready" doc:"With those that wait for a dependency."`
	Active  int `json:"active" doc:"With those that are running."`
	Review  int `json:"review"`
	Blocked int `json:"blocked"`
	Done    int `json:"done"`
}

// FlowDay is where tasks stood at the end of a day. Done tasks stay when they are archived; others leave.
type FlowDay struct {
	Date string `json:"date" format:"date"`
	Stages
}

// ThroughputDay counts the tasks that became done on a day, and have been since.
type ThroughputDay struct {
	Date string `json:"date" format:"date"`
	Done int    `json:"done"`
}

// CycleTime is how long the tasks that were finished took, from when they first were active or in review.
type CycleTime struct {
	Count      int         `json:"count"`
	P50Seconds int64       `json:"p50_s" doc:"The median, by nearest rank."`
	P85Seconds int64       `json:"p85_s"`
	Items      []TimedTask `json:"items" doc:"The last 500 to finish."`
}

// Ageing is the tasks that have started, and are neither done nor back in the backlog.
type Ageing struct {
	Count int         `json:"count"`
	Items []TimedTask `json:"items" doc:"The 100 oldest."`
}

// TimedTask is a task, and how long it took or has taken so far.
type TimedTask struct {
	TaskID  string `json:"task_id"`
	Number  int    `json:"number"`
	Title   string `json:"title"`
	State   State  `json:"state"`
	Date    string `json:"date" format:"date" doc:"When it finished or, if it has not, started."`
	Seconds int64  `json:"seconds"`
}

// AgentRecord sums up the runs of work that one agent started in those days, and that have ended.
type AgentRecord struct {
	Agent       string   `json:"agent"`
	Runs        int      `json:"runs"`
	Completed   int      `json:"completed"`
	Failed      int      `json:"failed" doc:"Any outcome but completed, blocked, cancelled and rate_limited."`
	SuccessRate *float64 `json:"success_rate" db:"success_rate" doc:"completed / (completed + failed), or null if both are 0."`
	Retries     int      `json:"retries" doc:"Runs of a task that had been worked on before."`
	CostUSD     *float64 `json:"cost_usd" db:"cost_usd" doc:"null if no run reported one."`
	Unpriced    int      `json:"unpriced" doc:"Runs whose cost is unknown."`
	Incomplete  int      `json:"incomplete,omitempty" doc:"Runs that may have cost more than they reported."`
	Estimated   int      `json:"estimated,omitempty" doc:"Runs whose cost is an estimate."`
}

// PlanSummary is one plan in the overview.
type PlanSummary struct {
	ID           string `json:"id"`
	Name         string `json:"name"`
	Paused       bool   `json:"paused"`
	Total        int    `json:"total"`
	Stages       Stages `json:"stages" doc:"Of the tasks that are not archived."`
	Running      int    `json:"running"`
	Overdue      int    `json:"overdue" doc:"Not done, and due before this UTC day."`
	DoneLastWeek int    `json:"done_last_week" doc:"Became done in the last 7 days."`
}
