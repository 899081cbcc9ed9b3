package reviewing

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// git runs in the user's own clone, where it may ask for a password. It runs no hooks, since a hook can be a file of the
// work, which nobody has approved yet.
func git(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// checkNothingToLose refuses to leave changes, or commits that no branch has. Git itself keeps files that it does not track.
func checkNothingToLose(ctx context.Context) error {
	if _, err := git(ctx, "rev-parse", "--show-toplevel"); err != nil {
		return command.Usagef("run this in your clone of the card's repository (%w)", err)
	}
	changed, err := git(ctx, "status", "--porcelain", "--untracked-files=no")
	if err != nil {
		return err
	}
	if changed != "" {
		return command.Exitf(command.ExitConflict, "this clone has changes that are not committed, so nothing was checked out; commit or stash them")
	}
	// It fails in a repository with no commit, which has none to lose.
	if loose, _ := git(ctx, "rev-list", "--max-count=1", "HEAD", "--not", "--glob=refs/*", "--"); loose != "" {
		return command.Exitf(command.ExitConflict, "commit %s is on no branch, so nothing was checked out; keep it with `git branch NAME`, or switch away from it", say.Commit(loose))
	}
	return nil
}

var commitID = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// findCommit returns the full id of a commit that the server has named, or "" if the clone lacks it.
func findCommit(ctx context.Context, commit string) string {
	if !commitID.MatchString(commit) {
		return ""
	}
	id, _ := git(ctx, "rev-parse", "--verify", "--quiet", commit+"^{commit}")
	if !strings.HasPrefix(id, commit) { // or it is a branch of that name
		return ""
	}
	return id
}

// obtain returns the full id of the work's commit. If the clone lacks that, it fetches from each remote in turn.
func obtain(ctx context.Context, task wire.Task, work wire.Handoff) (string, error) {
	if id := findCommit(ctx, work.Commit); id != "" {
		return id, nil
	}
	names, err := git(ctx, "remote")
	if err != nil {
		return "", err
	}
	remotes := strings.Fields(names)
	if i := slices.Index(remotes, "origin"); i > 0 {
		remotes[0], remotes[i] = remotes[i], remotes[0]
	}
	var unreachable error
	for _, remote := range remotes {
		unreachable = cmp.Or(unreachable, fetch(ctx, remote, work.Branch))
		if id := findCommit(ctx, work.Commit); id != "" {
			return id, nil
		}
	}
	shallow, _ := git(ctx, "rev-parse", "--is-shallow-repository")
	switch {
	case unreachable != nil:
		return "", fmt.Errorf("cannot fetch the work of #%d: %w", task.Number, unreachable)
	case work.BaseCommit != "" && shallow != "true" && findCommit(ctx, work.BaseCommit) == "":
		return "", command.Exitf(command.ExitNotFound, "this clone seems to be of another repository: it lacks commit %s, which #%d starts from; run this in a clone of %s",
			say.Commit(work.BaseCommit), task.Number, cmp.Or(task.Repo(), task.Workspace))
	}
	return "", command.Exitf(command.ExitNotFound, "commit %s of #%d has not been pushed to any remote of this clone; start its runner with --push, or push the branch %s from that runner's clone",
		say.Commit(work.Commit), task.Number, command.Quoted(work.Branch))
}

// fetch brings a branch from a remote. If the remote has no such branch it brings the usual ones, since the work may have landed.
func fetch(ctx context.Context, remote, branch string) error {
	options := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--", remote}
	if _, err := git(ctx, "check-ref-format", "refs/heads/"+branch); err == nil {
		if _, err := git(ctx, append(options, "+refs/heads/"+branch+":refs/remotes/"+remote+"/"+branch)...); err == nil {
			return nil
		}
	}
	_, err := git(ctx, options...)
	return err
}
