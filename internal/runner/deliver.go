package runner

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/wire"
)

// spoil says what is wrong with the work, and fails a run that would have completed.
func (r *run) spoil(end *ending, format string, args ...any) {
	reason := fmt.Sprintf(format, args...)
	r.note("%s", sentence(reason))
	if end.outcome == wire.Completed {
		end.outcome, end.reason = wire.Failed, reason
	}
}

func sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] }

// recordChanges commits and lists what the worker did. It reports whether that may be pushed: a file outside the
// card's paths may be one that the remote acts on, such as a CI workflow.
func (r *run) recordChanges(end *ending) (pushable bool) {
	changes, err := r.workspace.Changes()
	changes.Kept = slices.Concat(end.changes.Kept, changes.Kept)
	end.changes = changes
	if r.Task.InGit() {
		r.holdReport(*end)
	}
	if len(changes.Missing) > 0 {
		r.spoil(end, "%s", strings.Join(changes.Missing, "\n"))
	}
	outside := workspace.Outside(r.Task.Paths, changes.Own)
	switch {
	case r.Task.InGit() && (err != nil || changes.Commit == ""):
		if err != nil {
			r.spoil(end, "its changes could not be compared with the base: %v", err)
		}
		return false
	case err != nil && len(r.Task.Paths) > 0:
		r.spoil(end, "its changes could not be compared with its paths: %v", err)
		return false
	case err != nil:
		r.note("The changes could not be recorded: %v", err)
	case len(outside) > 0:
		r.spoil(end, "it changed %s, outside its paths: %s", git.List(outside), strings.Join(r.Task.Paths, ", "))
		return false
	case changes.Unmerged:
		r.spoil(end, "it called off the merge of %s, which its work must hold", r.workspace.Branch.Merging)
	case changes.Unresolved:
		r.spoil(end, "conflict markers from merging %s are still in the work", r.workspace.Branch.Base)
	}
	return true
}

// noteChanges tells the log of what is not in the commit.
func (r *run) noteChanges(changes workspace.Changes) {
	for _, kept := range changes.Kept {
		r.note("%s", kept)
	}
	if len(changes.Ignored) > 0 {
		r.note("Not committed, since git ignores them: %s", git.List(changes.Ignored))
	}
	if len(changes.SetUp) > 0 {
		r.note("Not committed, since the set-up made those changes: %s", git.List(changes.SetUp))
	}
	if changes.Commit != "" && len(changes.Files) == 0 {
		r.note("Nothing changed.")
	}
}

// runHooks has git run the repository's commit hooks on all of the card's changes. It runs as the worker, since the
// hooks and what they call may be the worker's own.
func (r *run) runHooks(end *ending) {
	r.note("Running the repository's commit hooks.")
	var exit process.Exit
	var last string
	var failure error
	err := r.workspace.Branch.WithAllStaged(end.changes, func(message string) {
		file := r.folder.Path(messageFile)
		if failure = os.WriteFile(file, []byte(message+"\n"), 0o600); failure == nil {
			commit := process.Command{Args: []string{"git", "commit", "--quiet", "--allow-empty", "--file", file}, Env: r.environment()}
			exit, last, failure = r.execute(r.start, commit, checkBytes)
		}
	})
	switch err = errors.Join(err, failure); {
	case err != nil:
		r.spoil(end, "the commit hooks did not start: %v", err)
	case exit.Stopped:
		stopped := r.whyStopped()
		end.outcome, end.reason = stopped.outcome, "the commit hooks were stopped: "+stopped.reason
	case exit != process.Exit{}:
		end.outcome, end.reason = wire.CheckFailed, strings.TrimSpace("the repository's commit hooks refused the work\n\n"+last)
		r.note("The commit hooks refused the work.")
	}
}

// deliver sends the branch however the run ended, so that a runner with another clone can go on from it.
func (r *run) deliver(end *ending) {
	branch := r.workspace.Branch
	if r.Push && r.Task.Repo() != "" {
		r.push(end)
		return
	}
	// Whoever merged such a branch by hand would leave the base impossible to clone.
	switch submodules, err := branch.Unpushed(end.changes); {
	case err != nil:
		r.spoil(end, "%v", err)
	case len(submodules) > 0:
		r.spoil(end, "its work in the submodule %s is only in %s's clone; use a repo: workspace, and start the runner with --push", git.List(submodules), r.Agent)
	}
}

func (r *run) push(end *ending) {
	var err error
	if end.link, err = r.workspace.Branch.Push(end.changes); err != nil {
		r.spoil(end, "the push failed, so commit %.12s is only on the branch %s of %s's clone: %v", end.changes.Commit, end.changes.Branch, r.Agent, err)
	}
}
