package forge

import (
	"slices"
	"time"
)

// WaitFor is the result of a merge that the rules do not allow yet.
func WaitFor(what string) MergeResult { return MergeResult{Outcome: MergeWaits, WaitsFor: what} }

// WaitBriefly is the result of a merge that the forge is still making up its mind about.
func WaitBriefly(what string) MergeResult {
	return MergeResult{Outcome: MergeWaits, WaitsFor: what, Brief: true}
}

// Settled answers a request to merge commit, where the pull request alone decides it, whatever the base's rules.
func (p Pull) Settled(commit string) (result MergeResult, settled bool) {
	switch {
	case p.State == Merged:
		return MergeResult{Outcome: MergeDone}, true
	case p.State == Closed:
		return WaitFor("someone to reopen the pull request"), true
	case p.Commit != commit:
		return MergeResult{Outcome: MergeMoved}, true
	case p.Draft:
		return WaitFor("someone to mark the draft as ready"), true
	}
	return MergeResult{}, false
}

// NotBefore reports whether a forge's time, which may count only whole seconds, is at or after since.
func NotBefore(at, since time.Time) bool { return !at.Before(since.Truncate(time.Second)) }

// Newest keeps the last item with each key, in the order of those items.
func Newest[T any, K comparable](oldestFirst []T, key func(T) K) []T {
	seen := map[K]bool{}
	var newest []T
	for _, item := range slices.Backward(oldestFirst) {
		if !seen[key(item)] {
			seen[key(item)] = true
			newest = append(newest, item)
		}
	}
	slices.Reverse(newest)
	return newest
}

// Methods lists the ways to merge that a repository's settings allow.
func Methods(squash, mergeCommit, rebase bool) []Method {
	allowed := map[Method]bool{Squash: squash, MergeCommit: mergeCommit, Rebase: rebase}
	return slices.DeleteFunc([]Method{Squash, MergeCommit, Rebase}, func(m Method) bool { return !allowed[m] })
}
