// Package forge is what the board asks of GitHub, GitLab and Gitea, in one set of words. The packages below it
// answer for each. It knows nothing of cards.
package forge

import (
	"context"
	"time"
)

// Repository is one repository on a forge, as one token sees it. Every method is safe to repeat, and reads all pages.
// An error that the forge caused is an *Error.
type Repository interface {
	// Inspect says what the repository is, and what the token lacks for the work below. It changes nothing.
	Inspect(ctx context.Context) (Inspection, error)
	// CanWrite reports whether the account may push to the repository.
	CanWrite(ctx context.Context, who Account) (bool, error)

	// Pulls lists the pull requests that are open, and those that were closed or merged at or after since.
	// With the zero time, it lists only the open ones.
	Pulls(ctx context.Context, since time.Time) ([]Pull, error)
	// Pull reads one pull request.
	Pull(ctx context.Context, number int) (Pull, error)
	// OpenPull opens a pull request. If one from that branch is already open, it returns that one.
	OpenPull(ctx context.Context, draft Draft) (Pull, error)
	// EditPull replaces a pull request's title and body.
	EditPull(ctx context.Context, number int, title, body string) error
	// ClosePull closes a pull request without merging it.
	ClosePull(ctx context.Context, number int) error

	// Checks lists the newest result of each check on the pull request's commit.
	Checks(ctx context.Context, pull Pull) ([]Check, error)
	// LogTail returns the end of a check's log, up to MaxLogTail bytes, or "" if the forge has none to give.
	LogTail(ctx context.Context, check Check) (string, error)
	// ChangeRequests lists the requests for changes that still stand, by anyone, oldest first.
	ChangeRequests(ctx context.Context, pull Pull) ([]ChangeRequest, error)

	// Merge merges the pull request, or puts it in the merge queue, if its commit is still pull.Commit and the
	// base's rules allow. It never uses a right to bypass those rules, even when the token has one.
	// Two servers must not ask at once: Gitea would merge twice.
	Merge(ctx context.Context, pull Pull, method Method) (MergeResult, error)
	// Unqueue takes the pull request out of the merge queue, if it is in one.
	Unqueue(ctx context.Context, pull Pull) error

	// Issues lists the issues with the label that changed at or after since, open or closed, without pull requests.
	// With the zero time, it lists the open ones.
	Issues(ctx context.Context, label string, since time.Time) ([]Issue, error)
	// Issue reads one issue.
	Issue(ctx context.Context, number int) (Issue, error)
	// CloseIssue closes an issue as completed.
	CloseIssue(ctx context.Context, number int) error
	// DropIssue closes an issue as not planned, where the forge tells that apart.
	DropIssue(ctx context.Context, number int) error
}

// MaxLogTail is how many bytes of a log's end LogTail returns.
const MaxLogTail = 8 << 10

// Account is someone on a forge.
type Account struct {
	ID    int64
	Login string
}

// Inspection is what Inspect finds.
type Inspection struct {
	URL           string // the repository's page
	DefaultBranch string
	Methods       []Method // the ways of merging that the repository allows
	Missing       []Lack
}

// Lack is a permission that the token does not have.
type Lack struct {
	Permission string // in the words of the forge's page for tokens, such as "write:repository"
	ForIssues  bool   // only issues need it
}

// Method is a way to merge.
type Method string

// The ways to merge.
const (
	Squash      Method = "squash"
	MergeCommit Method = "merge"
	Rebase      Method = "rebase"
)

// PullState says whether a pull request is open.
type PullState string

// The states of a pull request.
const (
	Open   PullState = "open"
	Merged PullState = "merged"
	Closed PullState = "closed" // without being merged
)

// Pull is a pull request, which GitLab calls a merge request.
type Pull struct {
	Number      int
	URL         string
	Title       string
	Body        string
	Author      Account
	State       PullState
	Draft       bool
	Branch      string
	FromFork    bool   // Branch is in another repository
	Commit      string // the head of Branch
	Base        string
	MergeCommit string // what the base got, once it is merged. Pulls may leave it out.
	MergedBy    string // a login. Pulls may leave it out.
	UpdatedAt   time.Time
}

// Draft is a pull request to be opened.
type Draft struct {
	Title, Body  string
	Branch, Base string
}

// CheckState is how far a check has come.
type CheckState string

// The states of a check. One that was skipped, or may fail, has passed. One that was cancelled is pending: it says
// nothing about the work.
const (
	Pending CheckState = "pending"
	Passed  CheckState = "passed"
	Failed  CheckState = "failed"
)

// Check is one job or status on a commit.
type Check struct {
	Name        string
	State       CheckState
	Description string
	URL         string
	Job         int64 // what LogTail asks for, or 0
}

// ChangeRequest is a review that asks for changes.
type ChangeRequest struct {
	ID       string // the same each time that it is read, and new for a later request by the same person
	Author   Account
	Body     string
	Comments []LineComment // the author's own
}

// LineComment is a comment on a line of the pull request's version of a file. Line is 0 for one on the whole file,
// or on a line that the pull request removes.
type LineComment struct {
	Path string
	Line int
	Body string
}

// MergeOutcome is what came of asking for a merge.
type MergeOutcome string

// The outcomes of Merge.
const (
	MergeDone     MergeOutcome = "done"     // it is merged, now or before
	MergeQueued   MergeOutcome = "queued"   // it is in the merge queue
	MergeWaits    MergeOutcome = "waits"    // the rules do not allow it yet
	MergeConflict MergeOutcome = "conflict" // it conflicts with the base
	MergeBehind   MergeOutcome = "behind"   // the rules want the branch to hold the newest base
	MergeMoved    MergeOutcome = "moved"    // its head is now another commit
)

// MergeResult is the answer to Merge.
type MergeResult struct {
	Outcome MergeOutcome
	// WaitsFor, with MergeWaits, finishes the sentence "It waits for", such as "an approving review on GitHub".
	WaitsFor string
	// Brief, with MergeWaits, means that it is the forge itself that is not ready, and nobody need do anything.
	Brief bool
}

// Issue is an issue on a forge.
type Issue struct {
	Number    int
	URL       string
	Title     string
	Body      string
	Author    Account
	Closed    bool
	UpdatedAt time.Time
}
