// Package forgetest gives a test a repository on a forge, and people who use it. Gitea is the real program.
// GitHub and GitLab cannot run here, so each has a stand-in.
package forgetest

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
)

// Kinds lists the kinds of forge that New takes.
var Kinds = []string{kinds.Gitea, kinds.GitHub, kinds.GitLab}

// A Site is a fresh repository on a forge. Its branch main has one commit, with a README.md. A method that cannot
// do its work fails the test.
type Site struct {
	Kind     string
	URL      string // the forge's address, as an admin would type it
	Token    string // Bot's
	Path     string
	CloneURL string // git can push here, as Writer
	People

	t       testing.TB
	clone   clone
	standIn *standIn // nil on Gitea
}

// A Person is an account on the forge, by its login.
type Person string

// The accounts.
const (
	Bot      Person = "bot"      // has the board's token, and may write
	Writer   Person = "writer"   // may write
	Stranger Person = "stranger" // may only read
)

// People is what people and CI do on the forge. None of it goes through a Proxy or needs the Site's token.
type People interface {
	Account(who Person) forge.Account
	// NewToken makes another token for Bot.
	NewToken(scope Scope) string
	// RevokeToken revokes the Site's token.
	RevokeToken()
	// MakeBotAdmin makes Bot an administrator of the repository.
	MakeBotAdmin()
	// Protect refuses pushes to main, and merges that break the rules.
	Protect(rules Rules)
	SetStatus(commit string, status Status)

	// OpenPull returns the number. A Stranger's comes from a fork, whose branch is made for it.
	OpenPull(by Person, draft forge.Draft) int
	// OpenPullInPlace is OpenPull from a branch of the repository itself, whoever opens it.
	OpenPullInPlace(by Person, draft forge.Draft) int
	RequestChanges(by Person, number int, body string, comments ...forge.LineComment)
	Approve(by Person, number int)
	// DismissReviews sets aside every request for changes.
	DismissReviews(number int)
	// Merge merges as Writer, with a merge commit. The rules must allow it.
	Merge(number int)
	// RunQueue merges all that is in the merge queue.
	RunQueue()
	// FailQueue takes all out of the merge queue, as when the queue's own checks fail.
	FailQueue()
	ClosePull(number int)
	ReopenPull(number int)
	// Pulls lists all pull requests, oldest first, with Number, Title, Body, State, Branch, Base and Commit.
	Pulls() []forge.Pull

	// OpenIssue returns the number. Writer adds the labels.
	OpenIssue(by Person, title, body string, labels ...string) int
	EditIssue(by Person, number int, title, body string)
	// LabelIssue replaces the labels.
	LabelIssue(number int, labels ...string)
	CloseIssue(number int)
	ReopenIssue(number int)
	// Issues lists all issues, oldest first, with Number, Title, Body and Closed.
	Issues() []forge.Issue
}

// Scope is what a token may do.
type Scope int

// The scopes.
const (
	Everything Scope = iota
	ReadOnly
	NoIssues // on GitLab, which has no such scope, it is Everything
	NoChecks // on GitHub, a fine-grained token, which cannot read check runs; elsewhere it is not to be had
)

// Rules protect main.
type Rules struct {
	Status    string // the name of a status that must pass
	Approvals int
	UpToDate  bool // a branch must hold the newest main
	Queue     bool // merges go through a queue, which Gitea does not have
}

// Status is the result of a job.
type Status struct {
	Name        string
	State       forge.CheckState
	Description string
	Log         string // Gitea drops it
}

// New returns a fresh repository on a forge of that kind.
func New(t testing.TB, kind string) *Site {
	t.Helper()
	site := &Site{Kind: kind, t: t}
	switch kind {
	case kinds.Gitea:
		onGitea(site)
	case kinds.GitHub:
		onGitHub(site)
	case kinds.GitLab:
		onGitLab(site)
	default:
		t.Fatalf("there is no forge of the kind %q", kind)
	}
	return site
}

// Each runs a test on every kind of forge, in parallel.
func Each(t *testing.T, test func(t *testing.T, site *Site)) { eachOf(t, Kinds, test) }

// EachWithQueue is Each for the kinds that have a merge queue.
func EachWithQueue(t *testing.T, test func(t *testing.T, site *Site)) {
	eachOf(t, []string{kinds.GitHub, kinds.GitLab}, test)
}

func eachOf(t *testing.T, some []string, test func(t *testing.T, site *Site)) {
	for _, kind := range some {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			test(t, New(t, kind))
		})
	}
}

// HasLogs reports whether the forge gives the logs of jobs.
func (s *Site) HasLogs() bool { return s.Kind != kinds.Gitea }

// PageSize is the most items that the forge puts on a page.
func (s *Site) PageSize() int {
	if s.Kind == kinds.Gitea {
		return giteaPageSize
	}
	return 100
}

// Counts returns what a stand-in has been asked so far, at less cost than a Proxy. Gitea does not count.
func (s *Site) Counts() Counts {
	s.standIn.mu.Lock()
	defer s.standIn.mu.Unlock()
	return s.standIn.counts
}
