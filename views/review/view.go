package review

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// State is the part of the page that can change while it is open.
type State struct {
	Task wire.Task
	Plan wire.Plan
	// Commit is that of the work which the page shows, and Run is its attempt. Either may be missing.
	Commit string
	Run    wire.Run
	// Updated is the attempt that Run has brought up to date, if Run is an update.
	Updated wire.Run
	// AgentRun is the review agent's latest run that has ended.
	AgentRun wire.Run
	// LastEnded is the task's latest attempt that has ended.
	LastEnded wire.Run
	// BeingSaved means that a stopped attempt is about to report newer work.
	BeingSaved bool
	// Missed are the comments that the agent was not given.
	Missed  []wire.Comment
	Threads []wire.Thread
	Cost    wire.Cost
	// Embedded means that the diff is one of several on a page, where its threads are only read.
	Embedded bool
}

// View is the whole page.
type View struct {
	State
	Diff wire.Diff
	// Rows has about how many lines each file shows, by path.
	Rows map[string]int
	// Given is the verdict that has led here, if one has.
	Given *Verdict
}

// Verdict is what the reader has just done with a task.
type Verdict struct {
	Task     wire.Task
	Approved bool
	Comments int
	// Waiting is how many tasks still wait for the reader.
	Waiting int
}

// Current reports whether the page shows the work that the task has now.
func (s State) Current() bool {
	return s.Commit != "" && board.IsSameChange(s.Task, s.Commit) || cmp.Or(s.Commit, s.Run.ID) == cmp.Or(s.Task.ReviewedCommit(), s.LastEnded.ID)
}

// Stamp changes whenever the state does.
func (s State) Stamp() string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode([]any{s.Task, s.Plan.Land, s.Plan.AgentsApprove, s.Plan.Archived, s.Run, s.AgentRun.ID, s.LastEnded.ID, s.BeingSaved, s.Missed, s.Threads, s.Cost}) // all of it came from JSON or goes to it
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

func (s State) mayReply(ctx context.Context) bool {
	return kit.Editable(ctx, s.Plan) && !s.Task.Archived && !s.Embedded
}

func (s State) mayReview(ctx context.Context) bool {
	return s.mayReply(ctx) && kit.MayReview(ctx, s.Plan.ID, s.Plan.AgentsApprove)
}

func (s State) approvable() bool { return s.Current() && board.AwaitsVerdict(s.Task) && !s.BeingSaved }

// returnable reports whether changes can be asked for. That takes back an approval, until the push begins.
func (s State) returnable() bool { return s.Current() && isReturnable(s.Task) }

func isReturnable(task wire.Task) bool {
	landing := task.Landing != nil && (task.Run == nil || !task.Run.Pushing) && !board.IsBeingMerged(task)
	return board.AwaitsVerdict(task) || landing
}

// link returns the URL of one of the page's routes. query has names and values by turns, and empty values are left out.
func link(ctx context.Context, taskID, rest string, query ...string) string {
	return kit.ReviewLink(ctx, taskID) + rest + queryOf(query)
}

func queryOf(pairs []string) string {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	if len(values) == 0 {
		return ""
	}
	return "?" + values.Encode()
}

// scopeLink leads to the same work, as a whole or since a review. The current work needs no commit in its address.
func (v View) scopeLink(ctx context.Context, since string) string {
	commit := v.Commit
	if v.Current() {
		commit = ""
	}
	return link(ctx, v.Task.ID, "", "commit", commit, "since", since)
}

// sinceReview reports whether the page shows what is new since the last review. An address can name any other commit.
func (v View) sinceReview() bool { return v.Diff.Since != "" && v.Diff.Since == v.Diff.LastReviewed }

func (v View) totals() (added, removed, viewed int) {
	for _, f := range v.Diff.Files {
		added, removed = added+f.Added, removed+f.Removed
		if f.Viewed {
			viewed++
		}
	}
	return added, removed, viewed
}

// threadsByFile has the threads of each file of the diff, and under "" those of any other.
func (v View) threadsByFile() map[string][]wire.Thread {
	inDiff, threads := map[string]bool{}, map[string][]wire.Thread{}
	for _, f := range v.Diff.Files {
		inDiff[f.Path] = true
	}
	for _, t := range v.Threads {
		path := ""
		if inDiff[t.Path] {
			path = t.Path
		}
		threads[path] = append(threads[path], t)
	}
	return threads
}

func unresolved(threads []wire.Thread) (open []wire.Thread) {
	for _, t := range threads {
		if t.ResolvedBy == "" {
			open = append(open, t)
		}
	}
	return open
}
