package clone

import (
	"context"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// BaseTip returns the base branch's name and its newest commit, or no commit if that cannot be had. Unlike FetchBase, it
// fetches only if the clone lacks that commit. An empty base is the remote's default branch.
func (c *Clone) BaseTip(ctx context.Context, base string) (name, commit string) {
	if c.Remote == "" && base == "" {
		return "HEAD", c.Resolve("HEAD")[0]
	}
	if c.Remote == "" {
		return base, c.Resolve(git.Heads + base)[0]
	}
	if base == "" {
		base, _ = c.askDefaultBranch(ctx)
	}
	if base == "" {
		return "", ""
	}
	tips, _ := c.Tips(ctx, base) // with no answer, there is no tip
	if tips[base] == "" {
		return base, ""
	}
	return base, c.Find(ctx, tips[base], base)
}
