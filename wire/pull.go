package wire

import (
	"cmp"
	"encoding/json"
	"time"
)

// PullState says whether a pull request is open.
type PullState string

// The states of a pull request.
const (
	PullOpen   PullState = "open"
	PullMerged PullState = "merged"
	PullClosed PullState = "closed"
)

// PullStates lists every state of a pull request.
var PullStates = []PullState{PullOpen, PullMerged, PullClosed}

// ChecksState is how far one of a forge's checks has come, or all of them.
type ChecksState string

// The states of checks.
const (
	ChecksNone    ChecksState = "none"
	ChecksPending ChecksState = "pending"
	ChecksPassed  ChecksState = "passed"
	ChecksFailed  ChecksState = "failed"
)

// ChecksStates lists every state of checks.
var ChecksStates = []ChecksState{ChecksNone, ChecksPending, ChecksPassed, ChecksFailed}

// PullRequest is a task's pull request, as the forge last told of it.
type PullRequest struct {
	Number      int         `json:"number"`
	URL         string      `json:"url"`
	State       PullState   `json:"state"`
	Checks      ChecksState `json:"checks" doc:"failed if any has failed, else pending if any is."`
	CheckList   []PullCheck `json:"check_list" doc:"Up to 50, those that have failed first."`
	Repo        string      `json:"repo" doc:"The plan's name for its repository."`
	Branch      string      `json:"branch" doc:"Empty if it comes from a fork."`
	Commit      string      `json:"commit" doc:"Its head, which the checks are about."`
	Base        string      `json:"base"`
	Author      string      `json:"author,omitempty" doc:"A login, if its commits are that person's own and not those of the task's runs."`
	Draft       bool        `json:"draft,omitempty"`
	WaitsFor    string      `json:"waits_for,omitempty" doc:"What keeps the approved work from being merged."`
	Merging     bool        `json:"merging,omitempty" doc:"The forge has been asked to merge it, and has not answered. The approval can no longer be withdrawn."`
	Queued      bool        `json:"queued,omitempty" doc:"It is in the forge's merge queue."`
	MergeCommit string      `json:"merge_commit,omitempty"`
	MergedBy    string      `json:"merged_by,omitempty"`
}

// PullCheck is one job or status on a pull request's commit.
type PullCheck struct {
	Name        string      `json:"name"`
	State       ChecksState `json:"state"`
	Description string      `json:"description"`
	URL         string      `json:"url"`
}

// IsOpen reports whether there is a pull request, and it is open.
func (p *PullRequest) IsOpen() bool { return p != nil && p.State == PullOpen }

// IsPersons reports whether there is a pull request, and it holds a person's own work that is still on offer or merged.
func (p *PullRequest) IsPersons() bool { return p != nil && p.Author != "" && p.State != PullClosed }

// MergeWaitsFor finishes the sentence "It waits for", if the task's accepted work is to be merged by a forge, and is "" otherwise.
func (t Task) MergeWaitsFor() string {
	switch pull := t.PullRequest; {
	case t.Landing == nil || !t.Landing.ByForge:
		return ""
	case !pull.IsOpen():
		return "its pull request to be opened"
	default:
		return cmp.Or(pull.WaitsFor, "the forge to merge it")
	}
}

// PullNumber returns the pull request whose fate a landing records, or 0 if a runner did the landing.
func (r Run) PullNumber() int {
	var facts struct {
		Number int `json:"pull_request"`
	}
	if r.Kind != RunLand || json.Unmarshal(r.Metadata, &facts) != nil {
		return 0
	}
	return facts.Number
}

// Origin is the issue or alert that a task came from.
type Origin struct {
	URL       string `json:"url"`
	Key       string `json:"key" doc:"Such as owner/name#12."`
	EditWaits bool   `json:"edit_waits,omitempty" doc:"It was edited there, and a person must take or leave that edit."`
	// The rest are for a task from an intake.
	Intake   string    `json:"intake,omitempty" doc:"The name of the intake that made it."`
	IntakeID string    `json:"intake_id,omitempty"`
	Count    int       `json:"count,omitempty" doc:"How often it has been reported."`
	LastAt   time.Time `json:"last_at,omitzero" doc:"When it last was."`
	Resolved bool      `json:"resolved,omitempty" doc:"Its sender has since said that it is over."`
}

// OriginEdit is an edit of a task's issue that waits for a person.
type OriginEdit struct {
	ID          string `json:"id" doc:"It changes if the issue is edited again, or the task's text."`
	Title       string `json:"title" doc:"What the task's title would become."`
	Description string `json:"description" doc:"What its description would become."`
	Clashes     bool   `json:"clashes" doc:"It would replace text that was changed on the board."`
}

// OriginEditAnswer takes or leaves an OriginEdit.
type OriginEditAnswer struct {
	ID     string `json:"id" doc:"That of the edit that was read. If another waits now, the answer is 409 edit_changed."`
	Accept bool   `json:"accept" doc:"With false, the task keeps its text."`
}
