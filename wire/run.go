package wire

import (
	"encoding/json"
	"strings"
	"time"
)

// Outcome is how a run ended.
type Outcome string

// The outcomes of a run.
const (
	Completed   Outcome = "completed"
	Failed      Outcome = "failed"
	SpawnFailed Outcome = "spawn_failed"
	Crashed     Outcome = "crashed"
	TimedOut    Outcome = "timed_out"
	Expired     Outcome = "expired"
	CheckFailed Outcome = "check_failed"
	Conflict    Outcome = "conflict"
	RateLimited Outcome = "rate_limited"
	Blocked     Outcome = "blocked"
	Cancelled   Outcome = "cancelled"
)

// Outcomes lists every outcome.
var Outcomes = []Outcome{Completed, Failed, SpawnFailed, Crashed, TimedOut, Expired, CheckFailed, Conflict, RateLimited, Blocked, Cancelled}

// RunKind is what a run does with its task.
type RunKind string

// The kinds of run.
const (
	RunWork   RunKind = "work"
	RunLand   RunKind = "land"
	RunReview RunKind = "review"
	// RunAnswer answers a person who has mentioned the agent on a task in review. Only a claim of this kind gets one, and only
	// under the name of the agent that did the work. Its claim has Context.Questions, and Context.Text for a prompt. The summary
	// that completes it becomes the agent's comment. It changes nothing else: a commit that it reports is ignored, and a
	// failure spends no retry. It is cancelled if the task leaves review.
	RunAnswer RunKind = "answer"
	// RunUpdate brings work in review up to date with what it stands on, and checks it again. It calls no model. It completes with
	// the new commit and its diff, or ends as conflict or check_failed, which send the task to its agent. It is blocked if the
	// work below does not merge.
	RunUpdate RunKind = "update"
	// RunWhole merges all the cards of a feature with the base, and checks that. It is kept with one of them, and changes none.
	// Its claim has Context.Whole. It calls no model and pushes nothing, and is cancelled when it would hold anything up.
	RunWhole RunKind = "whole"
)

// RunKinds lists every kind of run.
var RunKinds = []RunKind{RunWork, RunLand, RunReview, RunAnswer, RunUpdate, RunWhole}

// CallsModel reports whether a run of that kind has an agent, and so a cost.
func (k RunKind) CallsModel() bool { return k == RunWork || k == RunReview || k == RunAnswer }

// MakesWork reports whether the commit that a run of that kind reports is its task's work.
func (k RunKind) MakesWork() bool { return k == RunWork || k == RunUpdate }

// The artifacts that hold a task's changes to a repository: all of them, and those since it was last reviewed.
const (
	DiffArtifact      = "changes.diff"
	RoundDiffArtifact = "since-review.diff"
)

// IsDiffArtifact reports whether a file would be stored as one of those, which a worker may not write.
func IsDiffArtifact(name string) bool {
	name = strings.TrimSpace(name)
	return name == DiffArtifact || name == RoundDiffArtifact
}

// Run is one attempt by one agent at one task. Its id is the fencing token.
type Run struct {
	ID      string   `json:"id"`
	PlanID  string   `json:"plan_id"`
	TaskID  string   `json:"task_id"`
	Agent   string   `json:"agent"`
	Kind    RunKind  `json:"kind"`
	Attempt int      `json:"attempt" doc:"Counts a task's runs of work, from 1. A run of another kind has that of the work that it is about."`
	Outcome *Outcome `json:"outcome" doc:"null while it runs."`
	GaveUp  bool     `json:"gave_up" doc:"This run spent the last of a budget, and blocked its task."`
	Note    string   `json:"note" doc:"From the last heartbeat that had one."`
	Summary string   `json:"summary"`
	// Metadata is any JSON object.
	Metadata       json.RawMessage `json:"metadata"`
	Error          string          `json:"error" doc:"Why it failed, or was blocked or cancelled."`
	Supervised     bool            `json:"supervised" doc:"A runner claimed it, and alone can end it."`
	HandoffDue     bool            `json:"handoff_due,omitempty" doc:"Someone else ended it, and its runner has not reported its work."`
	Verdict        *Verdict        `json:"verdict" doc:"What the worker of a supervised run has said, for its runner to act on."`
	Check          *CheckResult    `json:"check"`
	Branch         string          `json:"branch"`
	Commit         string          `json:"commit"`
	BaseCommit     string          `json:"base_commit"`
	PullRequestURL string          `json:"pull_request_url"`
	Usage          Usage           `json:"usage"`
	Artifacts      []Artifact      `json:"artifacts"`
	Session        *AgentSession   `json:"session,omitempty" doc:"The agent's own session, if its runner has named one."`
	Steps          int64           `json:"steps,omitempty" doc:"How many steps its transcript has had."`
	Doing          *Doing          `json:"doing,omitempty" doc:"Only while it is open, and has a transcript."`

	StartedAt      time.Time  `json:"started_at"`
	EndedAt        *time.Time `json:"ended_at"`
	LeaseExpiresAt time.Time  `json:"lease_expires_at"`
	LeaseS         int        `json:"lease_s" doc:"How long each heartbeat renews the lease for."`
	MaxRuntimeS    int        `json:"max_runtime_s" doc:"How long it may run: its task's limit, or its plan's if that is lower."`

	Comments []Comment `json:"comments,omitempty" doc:"Only in the answer to a heartbeat: those made or edited since its cursor, or else since this token's last one."`
	Cursor   string    `json:"cursor,omitempty" doc:"Only in the answer to a heartbeat: send it with the next."`
}

// Verdict is a worker's word on its run.
type Verdict struct {
	Outcome  Outcome         `json:"outcome"`
	Summary  string          `json:"summary"`
	Metadata json.RawMessage `json:"metadata"`
	Error    string          `json:"error"`
	Findings []Finding       `json:"findings,omitempty"`
}

// CheckResult is what came of running a task's check.
type CheckResult struct {
	Command string `json:"command" doc:"It must be the task's check as that stands, or the work counts as unverified."`
	Passed  bool   `json:"passed"`
	Output  string `json:"output,omitempty"`
}

// Usage is what a run has consumed so far.
type Usage struct {
	InputTokens  int64    `json:"input_tokens,omitempty"`
	OutputTokens int64    `json:"output_tokens,omitempty"`
	CachedTokens int64    `json:"cached_tokens,omitempty" doc:"Those of input_tokens that were read from the cache."`
	Model        string   `json:"model,omitempty" doc:"The one that it used, by which its tokens are priced if it reports no cost."`
	CostUSD      *float64 `json:"cost_usd" required:"false" doc:"null if it is unknown."`
	Estimated    bool     `json:"estimated,omitempty" doc:"The server has worked cost_usd out from its prices. A report that says so has its cost_usd ignored."`
	Incomplete   bool     `json:"incomplete,omitempty" doc:"The run may have used more than this. The last report that has any usage decides."`
}

// Heartbeat renews a run's lease.
type Heartbeat struct {
	Note    string           `json:"note,omitempty" doc:"One line on what is happening, shown on the card."`
	Usage   Usage            `json:"usage,omitzero" doc:"Totals for the run so far."`
	Pushing Optional[bool]   `json:"pushing,omitzero" doc:"A lander sends true before it pushes, and pushes only if that succeeds. It sends false if it goes back to checking."`
	Cursor  Optional[string] `json:"cursor,omitzero" doc:"From the last answer that arrived, or empty at first. With it, an answer that is lost loses no comment."`
}

// Handoff is what a run leaves behind, however it ends.
type Handoff struct {
	Summary        string          `json:"summary,omitempty" doc:"Markdown, for reviewers and for the tasks that depend on this one."`
	Metadata       json.RawMessage `json:"metadata,omitempty" doc:"Any JSON object."`
	Branch         string          `json:"branch,omitempty"`
	Commit         string          `json:"commit,omitempty" doc:"The git commit that holds the work, in hex."`
	BaseCommit     string          `json:"base_commit,omitempty" doc:"The commit that its changes are measured from."`
	PullRequestURL string          `json:"pull_request_url,omitempty" doc:"An http or https link that opens a pull request for the branch."`
	Check          CheckResult     `json:"check,omitzero" doc:"Believed only from the runner of a supervised run."`
	Usage          Usage           `json:"usage,omitzero"`
}

// Completion ends a run with its work done.
type Completion struct {
	Handoff
	Findings   []Finding   `json:"findings,omitempty" doc:"Only for a run of the kind review. Each starts a thread."`
	SameChange bool        `json:"same_change,omitempty" doc:"For an update: git merged it cleanly, and the task's own change is as it was. Its approval then stands."`
	Squashed   bool        `json:"squashed,omitempty" doc:"For a landing: the base has the work's change, and not its commit."`
	Whole      WholeReport `json:"whole,omitzero" doc:"For a run of the kind whole. A conflict or a failed check there becomes its outcome."`
}

// Failure ends a run without its work done.
type Failure struct {
	Error   string  `json:"error,omitempty"`
	Outcome Outcome `json:"outcome,omitempty" doc:"failed by default. cancelled hands the task back, and spends no retry."`
	Handoff
}

// RunBlock ends a run that needs a person.
type RunBlock struct {
	Reason string `json:"reason"`
	Handoff
}

// Artifact is a file that a run stored.
type Artifact struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Bytes int    `json:"bytes"`
}

// NewArtifact stores a file with a run, in place of any with the same name.
type NewArtifact struct {
	Name    string `json:"name"`
	Content []byte `json:"content" doc:"In base64."`
}

// LogChunk is a piece of a run's output.
type LogChunk struct {
	Offset int64  `json:"offset" doc:"How many bytes came before it. A gap shows as omitted, and a repeat is ignored."`
	Text   string `json:"text"`
}

// Log is some of a run's output.
type Log struct {
	Text  string `json:"text" doc:"With a line in place of anything that was omitted."`
	Next  int64  `json:"next" doc:"The offset to ask for next."`
	Ended bool   `json:"ended" doc:"The run is over. No more will come, unless its handoff is due."`
}
