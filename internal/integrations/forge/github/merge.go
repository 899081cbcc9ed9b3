package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

var waitsForGitHub = forge.WaitBriefly("GitHub to check whether it can be merged")

// Merge decides from GitHub's own verdict on the rules. Just trying would not do, since GitHub lets an
// administrator's token merge past them, and past the queue.
func (r *Repository) Merge(ctx context.Context, wanted forge.Pull, method forge.Method) (forge.MergeResult, error) {
	var current pull
	if err := r.api.Get(ctx, r.pullPath(wanted.Number), &current); err != nil {
		return forge.MergeResult{}, err
	}
	if result, settled := current.Common().Settled(wanted.Commit); settled {
		return result, nil
	}
	switch current.MergeState {
	case "dirty":
		return forge.MergeResult{Outcome: forge.MergeConflict}, nil
	case "behind":
		return forge.MergeResult{Outcome: forge.MergeBehind}, nil
	case "blocked":
		return r.blocked(ctx, wanted)
	case "clean", "has_hooks", "unstable": // which is when only checks that are not required have not passed
		return r.allowed(ctx, wanted, method)
	}
	return waitsForGitHub, nil
}

func (r *Repository) allowed(ctx context.Context, wanted forge.Pull, method forge.Method) (forge.MergeResult, error) {
	now, err := r.standing(ctx, wanted.Number)
	switch {
	case err != nil:
		return forge.MergeResult{}, err
	case now.IsMergeQueueEnabled:
		return r.enqueue(ctx, now, wanted.Commit)
	case !slices.Contains([]string{"CLEAN", "HAS_HOOKS", "UNSTABLE"}, now.MergeStateStatus):
		return waitsForGitHub, nil // it has changed its mind since the last answer
	}
	in := map[string]string{"sha": wanted.Commit, "merge_method": string(method)}
	refusal := r.api.Send(ctx, http.MethodPut, r.pullPath(wanted.Number)+"/merge", in, nil)
	switch forge.StatusOf(refusal) {
	case http.StatusConflict:
		return forge.MergeResult{Outcome: forge.MergeMoved}, nil
	case http.StatusMethodNotAllowed: // such as when the base has just moved, or another server was quicker
		return forge.WaitFor(fmt.Sprintf("GitHub to accept the merge (%v)", refusal)), nil
	}
	if refusal != nil {
		return forge.MergeResult{}, refusal
	}
	return forge.MergeResult{Outcome: forge.MergeDone}, nil
}

// blocked works out what a blocked pull request waits for. That may last for days, and GraphQL has no conditional
// reads, so it remembers the answer.
func (r *Repository) blocked(ctx context.Context, wanted forge.Pull) (forge.MergeResult, error) {
	checks, err := r.Checks(ctx, wanted)
	if err != nil {
		return forge.MergeResult{}, err
	}
	verdicts, err := r.verdicts(ctx, wanted.Number)
	if err != nil {
		return forge.MergeResult{}, err
	}
	passed := !slices.ContainsFunc(checks, func(c forge.Check) bool { return c.State != forge.Passed })
	key := blockKey{wanted.Number, wanted.Commit, fmt.Sprint(passed, len(checks), verdicts)}
	if known, ok := r.blocks.Get(key); ok && time.Since(known.at) < blockMemory {
		return known.result, nil
	}
	result, err := r.askWhyBlocked(ctx, wanted, passed)
	if err == nil && result.Outcome == forge.MergeWaits {
		r.blocks.Add(key, block{result, time.Now()})
	}
	return result, err
}

func (r *Repository) askWhyBlocked(ctx context.Context, wanted forge.Pull, checksPassed bool) (forge.MergeResult, error) {
	now, err := r.standing(ctx, wanted.Number)
	switch {
	case err != nil:
		return forge.MergeResult{}, err
	case now.IsInMergeQueue:
		return forge.MergeResult{Outcome: forge.MergeQueued}, nil
	case now.ReviewDecision == "CHANGES_REQUESTED":
		return forge.WaitFor("the reviewer who asked for changes on GitHub"), nil
	case now.ReviewDecision == "REVIEW_REQUIRED":
		return forge.WaitFor("an approving review on GitHub"), nil
	case !checksPassed:
		return forge.WaitFor("the required checks on GitHub"), nil
	case now.IsMergeQueueEnabled: // the queue itself may be what blocks it, and checks the rules at its door
		return r.enqueue(ctx, now, wanted.Commit)
	}
	return forge.WaitFor("a required check to start, or another of the branch's rules, on GitHub"), nil
}

// blockMemory is how long the reason for a block is kept, while the commit, the checks and the reviews stay the same.
const blockMemory = 15 * time.Minute

type (
	blockKey struct {
		number                   int
		commit, checksAndReviews string
	}
	block struct {
		result forge.MergeResult
		at     time.Time
	}
	blocks = lru.Cache[blockKey, block]
)

func newBlocks() *blocks {
	cache, _ := lru.New[blockKey, block](1000) // it fails only for a size under 1
	return cache
}
