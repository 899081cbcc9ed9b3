package wire

import "time"

// AgentReview is what a plan's review agent has made of the work that waits for approval.
type AgentReview struct {
	Name     string            `json:"name" doc:"The agent's."`
	Status   AgentReviewStatus `json:"status" doc:"While it is waiting or running, the task is in nobody's inbox. One that is late can still be claimed."`
	Detail   string            `json:"detail" doc:"How it stands, for a person to read."`
	Commit   string            `json:"commit" doc:"The commit that it is of. Empty if the work has none."`
	Findings int               `json:"findings"`
	Blocking int               `json:"blocking" doc:"How many of the findings are blocking."`
	Since    time.Time         `json:"since" doc:"When it got this status."`
}

// AgentReviewStatus is how far an AgentReview has got.
type AgentReviewStatus string

// The statuses of an AgentReview.
const (
	AgentReviewWaiting  AgentReviewStatus = "waiting"
	AgentReviewLate     AgentReviewStatus = "late"
	AgentReviewRunning  AgentReviewStatus = "running"
	AgentReviewPassed   AgentReviewStatus = "passed"
	AgentReviewBlocking AgentReviewStatus = "blocking"
	AgentReviewFailed   AgentReviewStatus = "failed"
	AgentReviewSkipped  AgentReviewStatus = "skipped"
)

// AgentReviewStatuses lists every status of an AgentReview.
var AgentReviewStatuses = []AgentReviewStatus{
	AgentReviewWaiting, AgentReviewLate, AgentReviewRunning, AgentReviewPassed, AgentReviewBlocking, AgentReviewFailed, AgentReviewSkipped,
}

// Claimable reports whether the agent has yet to start.
func (r AgentReview) Claimable() bool {
	return r.Status == AgentReviewWaiting || r.Status == AgentReviewLate
}

// ComesFirst reports whether people are not called yet, since the agent has the work or is about to take it.
func (r AgentReview) ComesFirst() bool {
	return r.Status == AgentReviewWaiting || r.Status == AgentReviewRunning
}

// AgentReview returns the task's, or the zero value if it has none.
func (t Task) AgentReview() AgentReview {
	if t.Review == nil || t.Review.Agent == nil {
		return AgentReview{}
	}
	return *t.Review.Agent
}

// BeingReviewed reports whether the task's open run is a review.
func (t Task) BeingReviewed() bool { return t.Run != nil && t.Run.Kind == RunReview }

// BeingAnswered reports whether the task's open run answers a question about it.
func (t Task) BeingAnswered() bool { return t.Run != nil && t.Run.Kind == RunAnswer }

// BeingWorkedOn reports whether the task's open run is one of work.
func (t Task) BeingWorkedOn() bool { return t.Run != nil && t.Run.Kind == RunWork }

// RunsInReview reports whether the task's open run is one that leaves it in review.
func (t Task) RunsInReview() bool {
	return t.BeingReviewed() || t.BeingAnswered() || t.BeingUpdated() || t.BeingCombined()
}

// WorkToReview is what a run of the kind review is about.
type WorkToReview struct {
	Attempt int    `json:"attempt"`
	RunID   string `json:"run_id" doc:"That attempt's."`
	Agent   string `json:"agent" doc:"Who did the work."`
	Handoff
	Files        []DiffFile `json:"files" doc:"Without their hunks."`
	FilesLeftOut int        `json:"files_left_out,omitempty" doc:"How many more the work changes."`
	DiffID       string     `json:"diff_id,omitempty" doc:"The artifact that has the whole diff."`
	Artifacts    []Artifact `json:"artifacts" doc:"All that the attempt stored."`
}
