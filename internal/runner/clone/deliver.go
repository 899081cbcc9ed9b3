package clone

import (
	"context"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// Delivery is a commit on its way to the remote.
type Delivery struct {
	Commit string
	// From is a commit of the base, and so whole. Only what has changed since is looked at.
	From string
	// Base is the newest commit of the base branch. Every address comes from it.
	Base string
	// Branch is the card's. Work in a submodule goes to a branch of that name there.
	Branch string

	within string // the submodule's path, for messages
}

// Broken is work that would leave the base impossible to clone. Only a change to the work mends it.
type Broken struct{ Reason string }

func (b *Broken) Error() string { return b.Reason }

func broken(format string, args ...any) error { return &Broken{fmt.Sprintf(format, args...)} }

// Push sends a commit to a branch, once the remotes have all that it points at. It is the only way in which the
// runner sends one.
func (c *Clone) Push(ctx context.Context, d Delivery, branch string) error {
	if err := c.SendContent(ctx, d); err != nil {
		return err
	}
	return c.push(d.Commit, branch)
}

// SendContent makes sure that the remotes have all that a commit points at: its submodules' commits, and its
// large files. Its error may be a *Broken.
func (c *Clone) SendContent(ctx context.Context, d Delivery) error {
	changes, err := c.Changes(d.From, d.Commit)
	if err != nil {
		return err
	}
	moved, err := c.checkAddresses(d, changes)
	if err != nil {
		return err
	}
	for _, change := range moved {
		if err := c.sendSubmodule(ctx, d, change); err != nil {
			return err
		}
	}
	if !c.UsesLFS(d.Commit) {
		return nil
	}
	return c.uploadLFS(ctx, d, changes)
}

// movedSubmodule is a submodule of the base that a delivery points at another commit.
type movedSubmodule struct {
	git.Change
	Submodule Submodule
}

// checkAddresses refuses work that names an address of its own, for a submodule or for large files. The runner
// would have to go there as the operator to see that the content exists. It returns the submodules that have moved.
func (c *Clone) checkAddresses(d Delivery, changes []git.Change) (moved []movedSubmodule, err error) {
	for _, change := range changes {
		switch {
		case change.Path == submodulesFile:
			err = c.checkSubmoduleAddresses(d)
		case change.Path == lfsSettingsFile:
			err = c.checkLFSAddresses(d)
		case change.New.IsSubmodule():
			var known map[string]Submodule
			known, err = c.Submodules(d.Base)
			submodule, isKnown := known[change.Path]
			if moved = append(moved, movedSubmodule{change, submodule}); err == nil && !isKnown {
				err = broken("it makes %s a submodule, which the base branch has no address for; a person must add that there first", path.Join(d.within, change.Path))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return moved, nil
}

func (c *Clone) checkSubmoduleAddresses(d Delivery) error {
	file := path.Join(d.within, submodulesFile)
	before, err := c.Submodules(d.From)
	if err != nil {
		return err
	}
	after, err := c.Submodules(d.Commit)
	if err != nil {
		return broken("it leaves %s unreadable: %v", file, err)
	}
	for at, submodule := range after {
		if submodule.URL != before[at].URL {
			return broken("it gives %s an address in %s that the base branch does not; put that file back, since only a person may add, move or redirect a submodule", path.Join(d.within, at), file)
		}
	}
	for at := range before {
		if _, named := after[at]; !named && c.SubmoduleAt(d.Commit, at) != "" {
			return broken("it takes the address of %s out of %s, and leaves the submodule; put that back, or remove both", path.Join(d.within, at), file)
		}
	}
	return nil
}

func (c *Clone) checkLFSAddresses(d Delivery) error {
	addresses := func(commit string) (map[string]string, error) {
		settings, err := c.settingsIn(commit, lfsSettingsFile)
		maps.DeleteFunc(settings, func(key, _ string) bool { return !strings.HasSuffix(key, "url") })
		return settings, err
	}
	before, _ := addresses(d.From)
	if after, err := addresses(d.Commit); err != nil || !maps.Equal(before, after) {
		return broken("it changes where %s keeps large files; put that file back, since only a person may move them", path.Join(d.within, lfsSettingsFile))
	}
	return nil
}

// Unpublished returns the submodules whose commits SendContent would have to push. Its error may be a *Broken.
func (c *Clone) Unpublished(ctx context.Context, d Delivery) (paths []string, err error) {
	changes, err := c.Changes(d.From, d.Commit)
	if err != nil {
		return nil, err
	}
	moved, err := c.checkAddresses(d, changes)
	if err != nil {
		return nil, err
	}
	for _, change := range moved {
		sub, err := c.holding(ctx, d, change)
		if err != nil {
			return nil, err
		}
		if !sub.published(change.New.ID) {
			paths = append(paths, change.Path)
		}
	}
	return paths, nil
}

// holding returns the clone of a moved submodule, up to date and with the new commit in it.
func (c *Clone) holding(ctx context.Context, d Delivery, moved movedSubmodule) (*Clone, error) {
	name := path.Join(d.within, moved.Path)
	sub, err := c.OpenSubmodule(moved.Submodule)
	if err == nil {
		err = sub.fetchAll(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach the submodule %s: %w", name, err)
	}
	if sub.Obtain(ctx, moved.New.ID) != nil {
		return nil, broken("it points the submodule %s at commit %.12s, which that repository does not have", name, moved.New.ID)
	}
	return sub, nil
}

// sendSubmodule pushes a submodule's new commit to a branch of the card's, unless its remote has it.
func (c *Clone) sendSubmodule(ctx context.Context, d Delivery, moved movedSubmodule) error {
	sub, err := c.holding(ctx, d, moved)
	if err != nil || sub.published(moved.New.ID) {
		return err
	}
	base := c.SubmoduleAt(d.Base, moved.Path)
	inner := Delivery{Commit: moved.New.ID, From: base, Base: base, Branch: d.Branch, within: path.Join(d.within, moved.Path)}
	if err := sub.Obtain(ctx, base); err != nil {
		return fmt.Errorf("cannot fetch the submodule %s as the base has it: %w", inner.within, err)
	}
	branch := d.Branch
	if tip := sub.Resolve(sub.Tracking(branch))[0]; tip != "" && !sub.Contains(inner.Commit, tip) {
		branch += "-" + inner.Commit[:8] // an earlier commit of the card points at what is there
	}
	if err := sub.Push(ctx, inner, branch); err != nil {
		return fmt.Errorf("the work in the submodule %s is only in %s: %w", inner.within, sub.Dir, err)
	}
	return nil
}
