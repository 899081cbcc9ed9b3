package wire

import "time"

// Claim asks for a task to work on.
type Claim struct {
	Agent      string        `json:"agent,omitempty" doc:"The token's name by default. Only an admin may give another."`
	TaskID     string        `json:"task_id,omitempty" doc:"This task, or 409 with the reason that it cannot be had."`
	LeaseS     Optional[int] `json:"lease_s,omitzero" doc:"The run expires this long after its last heartbeat; 300 by default."`
	WaitS      float64       `json:"wait_s,omitempty" doc:"If nothing is ready, wait this long for something."`
	Supervised bool          `json:"supervised,omitempty" doc:"For a runner: what the run's own token reports is kept as its verdict, and does not end it."`
	Repos      []string      `json:"repos,omitempty" doc:"The repositories that it has. A claim that names any, or is supervised, gets no task in another."`
	Models     []string      `json:"models,omitempty" doc:"Those that a task may ask it for."`
	RunsChecks bool          `json:"runs_checks,omitempty" doc:"Only such a runner gets the update of work whose check has passed."`
	Wholes     bool          `json:"wholes,omitempty" doc:"For the kind update: if none is due, take the whole of a feature that is due now. One that becomes due ends no wait."`
	Kind       RunKind       `json:"kind,omitempty" doc:"work by default. land takes accepted work, to merge it into the base branch. review is for the plan's review_agent. answer is for an agent that was mentioned on its work in review. update is for a runner, and brings work in a stack up to date. whole is for a runner too, merges and checks a feature, and never waits."`
}

// Claimed is a task that is now the caller's to work on.
type Claimed struct {
	Run     Run         `json:"run"`
	Task    Task        `json:"task"`
	Context WorkContext `json:"context"`
	Token   string      `json:"token" doc:"The run's own token. It can report on this run, comment on its task, read its plan, write documents and add follow-up tasks."`
}

// WorkContext is what a worker should know besides its task. Each list is newest first, and bounded.
type WorkContext struct {
	Plan           Brief           `json:"plan"`
	Parent         *Brief          `json:"parent,omitempty" doc:"The goal that the task is a part of."`
	Doc            *DocBrief       `json:"doc,omitempty" doc:"The approved document that the task came from."`
	Checkout       *Checkout       `json:"checkout,omitempty" doc:"For a task in a repo: or worktree: workspace."`
	Review         *WorkToReview   `json:"review,omitempty" doc:"For a run of the kind review."`
	Whole          *WholeOrder     `json:"whole,omitempty" doc:"For a run of the kind whole, whose context has only this and checkout."`
	Questions      []Comment       `json:"questions,omitempty" doc:"For a run of the kind answer: the comments to answer, oldest first."`
	Session        *EarlierSession `json:"session,omitempty" doc:"For work or an answer: the session to resume, if this runner has it."`
	Deps           []DepWork       `json:"deps"`
	Attempts       []Attempt       `json:"attempts"`
	Comments       []Comment       `json:"comments"`
	Threads        []Thread        `json:"threads,omitempty" doc:"The open threads on lines of the work: those without an answer, oldest first, and then the rest."`
	ThreadsLeftOut int             `json:"threads_left_out,omitempty" doc:"How many more are open, for which there was no room."`
	Truncated      bool            `json:"truncated" doc:"Something was cut or left out to keep this small."`
	Text           string          `json:"text" doc:"The task and all of this as Markdown, for a prompt."`
}

// Brief names and describes a plan or a task.
type Brief struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
}

// DepWork is a dependency, with the handoff of the run that completed it, if one did.
type DepWork struct {
	TaskID    string `json:"task_id"`
	Number    int    `json:"number"`
	Title     string `json:"title"`
	Workspace string `json:"workspace"`
	Landed    bool   `json:"landed" doc:"Its work is on the base branch."`
	Handoff
}

// Attempt is an earlier run at the same task.
type Attempt struct {
	RunID      string  `json:"run_id"`
	Attempt    int     `json:"attempt"`
	Agent      string  `json:"agent"`
	Kind       RunKind `json:"kind"`
	Outcome    Outcome `json:"outcome"`
	Error      string  `json:"error"`
	HandoffDue bool    `json:"handoff_due,omitempty" doc:"Someone else ended it, and its runner has not reported its work."`
	Handoff
}

// OpenRun is the run that a task has now.
type OpenRun struct {
	ID        string    `json:"id"`
	Agent     string    `json:"agent"`
	Kind      RunKind   `json:"kind"`
	Attempt   int       `json:"attempt"`
	StartedAt time.Time `json:"started_at"`
	Pushing   bool      `json:"pushing,omitempty" doc:"A lander is pushing the work, so its approval can no longer be withdrawn."`
}

// Review says why a task waits for approval.
type Review struct {
	Unverified bool         `json:"unverified" doc:"It has a check, which no runner has passed."`
	Agent      *AgentReview `json:"agent,omitempty" doc:"In a plan that has a review_agent."`
}

// Retry is how much of its budgets a task has spent. Unblocking it starts them afresh, but for Runs if an agent does.
type Retry struct {
	Runs       int        `json:"runs" doc:"Runs of work. Counts toward the plan's cap on attempts."`
	Landings   int        `json:"landings,omitempty" doc:"Tries at landing the accepted work."`
	SentBack   int        `json:"sent_back,omitempty" doc:"How often the review agent has returned it to work, since a person last did."`
	Failures   int        `json:"failures" doc:"Counts toward max_retries."`
	RateLimits int        `json:"rate_limits"`
	At         *time.Time `json:"at" doc:"It cannot be claimed before this."`
	KeptFor    string     `json:"kept_for,omitempty" doc:"The agent that has the session of its last attempt."`
	KeptUntil  time.Time  `json:"kept_until,omitzero" doc:"No other agent can claim it before this, unless it is assigned."`
}

// Reason goes with blocking or unblocking a task.
type Reason struct {
	Reason string `json:"reason,omitempty" doc:"Required to block. On unblocking, it is added as a comment."`
}

// ReviewComment goes with approving a task, or asking for changes.
type ReviewComment struct {
	Comment  string        `json:"comment,omitempty" doc:"Required to ask for changes, unless there are comments. The next attempt gets it."`
	Comments []LineComment `json:"comments,omitempty" doc:"Each starts a thread on some lines of the work."`
	Commit   string        `json:"commit,omitempty" doc:"The commit that was reviewed: 7 or more of its hex digits, or none. If the work is now another, the answer is 409 work_changed."`
}

// Diagnosis says why a task is not being worked on.
type Diagnosis struct {
	TaskID string `json:"task_id"`
	Number int    `json:"number"`
	Title  string `json:"title"`
	State  State  `json:"state"`
	Code   string `json:"code" doc:"Such as waiting_for_deps, blocked, gave_up, in_review, backing_off, plan_paused or unknown_assignee."`
	Detail string `json:"detail" doc:"Why it waits."`
	Fix    string `json:"fix" doc:"What would free it."`
}

// Caps bound what a plan's agents may do. In a patch, an absent cap stays and null puts back its default.
type Caps struct {
	RunsAtOnce   Optional[int]     `json:"runs_at_once,omitzero" doc:"0, the default, is no cap."`
	Attempts     Optional[int]     `json:"attempts,omitzero" doc:"Runs of work, of any outcome, that one task may take before it is blocked; 50 by default."`
	MaxRuntimeS  Optional[int]     `json:"max_runtime_s,omitzero" doc:"The longest run, whatever its task allows; 28,800 by default."`
	TokensPerDay Optional[int]     `json:"tokens_per_day,omitzero" doc:"Claims stop once the runs of this UTC day have used as many. 0 is no cap."`
	USDPerDay    Optional[float64] `json:"usd_per_day,omitzero" doc:"The same for what runs have cost, estimates included."`
}

// Spent is what a plan's runs are using, against its caps.
type Spent struct {
	Running    int     `json:"running"`
	Tokens     int64   `json:"tokens" doc:"Against the caps, by the runs that started this UTC day."`
	CostUSD    float64 `json:"cost_usd"`
	Unpriced   int     `json:"unpriced" doc:"Runs whose cost is unknown, and is not in cost_usd."`
	Incomplete int     `json:"incomplete,omitempty" doc:"Runs that may have used more than they reported. With any, the sums are lower bounds."`
	Estimated  int     `json:"estimated,omitempty" doc:"Runs whose cost is an estimate."`
}
