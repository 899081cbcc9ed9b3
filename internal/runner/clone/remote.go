package clone

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// plainBranch has nothing that means more in a refspec.
var plainBranch = regexp.MustCompile(`^[^\x00-\x20:*^]+$`)

// Tracking returns the ref that shows where a branch is on the remote.
func (c *Clone) Tracking(branch string) string {
	if c.Remote == "" {
		return git.Heads + branch
	}
	return "refs/remotes/" + c.Remote + "/" + branch
}

// FetchBase brings the base branch up to date, and the branches that match some patterns. It returns the base's name
// and its ref. An empty base is the remote's default branch.
func (c *Clone) FetchBase(ctx context.Context, base string, patterns ...string) (name, ref string, err error) {
	switch {
	case c.Remote == "" && base == "":
		return "HEAD", "HEAD", nil
	case c.Remote == "":
		return base, git.Heads + base, nil
	case base == "":
		if base, err = c.askDefaultBranch(ctx); err != nil {
			return "", "", err
		}
	}
	if err := c.fetch(ctx, append(patterns, base), "--prune"); err != nil {
		return "", "", fmt.Errorf("cannot fetch the base branch %s from %s: %w", base, c.Remote, err)
	}
	return base, c.Tracking(base), nil
}

func (c *Clone) askDefaultBranch(ctx context.Context) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.defaultBranch != "" {
		return c.defaultBranch, nil
	}
	out, err := c.online.OutputContext(ctx, "ls-remote", "--symref", "--", c.Remote, "HEAD")
	if err != nil {
		return "", fmt.Errorf("cannot reach %s: %w", c.Remote, err)
	}
	rest, named := strings.CutPrefix(string(out), "ref: "+git.Heads)
	if !named {
		return "", fmt.Errorf("%s names no default branch; set the plan's base branch", c.Remote)
	}
	c.defaultBranch, _, _ = strings.Cut(rest, "\t")
	return c.defaultBranch, nil
}

// fetchQuietly changes no ref but those that it names. An operator's fetch.pruneTags would delete their tags.
var fetchQuietly = []string{"fetch", "--quiet", "--no-tags", "--no-prune-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap="}

func (c *Clone) fetch(ctx context.Context, branches []string, options ...string) error {
	args := slices.Concat(fetchQuietly, options, []string{"--", c.Remote})
	for _, branch := range branches {
		args = append(args, "+"+git.Heads+branch+":"+c.Tracking(branch))
	}
	_, err := c.online.OutputContext(ctx, args...)
	if err != nil && ctx.Err() == nil { // someone else's fetch or push may have had a ref locked
		_, err = c.online.OutputContext(ctx, args...)
	}
	return err
}

// Find returns the full id of a commit that a run reported, fetching its branch if need be, or "".
func (c *Clone) Find(ctx context.Context, commit, branch string) string {
	id := c.Resolve(commit + "^{commit}")[0]
	if id == "" && c.Remote != "" && plainBranch.MatchString(branch) && c.fetch(ctx, []string{branch}) == nil {
		id = c.Resolve(commit + "^{commit}")[0]
	}
	return id
}

// Tips asks the remote where the branches that match a pattern are. It returns their commits, by branch.
func (c *Clone) Tips(ctx context.Context, pattern string) (map[string]string, error) {
	out, err := c.online.OutputContext(ctx, "ls-remote", "--heads", "--", c.Remote, git.Heads+pattern)
	tips := map[string]string{}
	for _, ref := range git.ParseRefs(string(out)) {
		tips[strings.TrimPrefix(ref.Name, git.Heads)] = ref.ID
	}
	return tips, err
}

// Deepen fetches enough of a shallow clone's history to see where a commit left the base.
func (c *Clone) Deepen(ctx context.Context, base, commit string) error {
	for _, more := range []string{"--deepen=50", "--deepen=1000", "--unshallow"} {
		if c.Remote == "" || !c.cutBetween(c.Tracking(base), commit) {
			return nil
		}
		args := slices.Concat(fetchQuietly, []string{more, "--", c.Remote, git.Heads + base})
		if _, err := c.online.OutputContext(ctx, args...); err != nil {
			return fmt.Errorf("cannot deepen the shallow clone: %w", err)
		}
	}
	return nil
}

// cutBetween reports whether a shallow clone's history ends before two commits meet.
func (c *Clone) cutBetween(a, b string) bool {
	cuts, err := os.ReadFile(filepath.Join(c.Common, "shallow"))
	if err != nil {
		return false
	}
	roots, _ := c.Words("rev-list", "--max-parents=0", a+"..."+b, "--")
	return slices.ContainsFunc(roots, func(root string) bool { return strings.Contains(string(cuts), root) })
}

var pushQuietly = []string{"push", "--quiet", "--no-follow-tags", "--recurse-submodules=no"}

// push never forces. It is not broken off, since the remote may take it all the same.
func (c *Clone) push(commit, branch string) error {
	if commit == "" { // git would read that as an order to delete the branch
		return errors.New("there is no commit to push")
	}
	return c.online.Run(slices.Concat(pushQuietly, []string{"--", c.Remote, commit + ":" + git.Heads + branch})...)
}

// TryPush asks the remote whether it would listen to a push of a new branch, and sends nothing.
func (c *Clone) TryPush(ctx context.Context, commit, branch string) error {
	_, err := c.online.OutputContext(ctx, slices.Concat(pushQuietly, []string{"--dry-run", "--", c.Remote, commit + ":" + git.Heads + branch})...)
	return err
}

// DeleteBranch deletes a branch here and on the remote, wherever that commit has all of it.
func (c *Clone) DeleteBranch(branch, commit string) error {
	ref := git.Heads + branch
	ids := c.Resolve(ref, c.Tracking(branch))
	if ids[0] != "" && c.Contains(commit, ids[0]) {
		_ = c.Run("branch", "--delete", "--force", branch) // git keeps one that is checked out
	}
	if ids[1] == "" || !c.Contains(commit, ids[1]) {
		return nil
	}
	return c.online.Run(slices.Concat(pushQuietly, []string{"--force-with-lease=" + ref + ":" + ids[1], "--", c.Remote, ":" + ref})...)
}
