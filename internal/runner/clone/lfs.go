package clone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const lfsSettingsFile = ".lfsconfig"

// lfsWithoutDownloads has a checkout leave pointers. A download there would go to the address in the checkout's own
// .lfsconfig, which a worker may have written.
var lfsWithoutDownloads = []string{
	"filter.lfs.process=git-lfs filter-process --skip", "filter.lfs.smudge=git-lfs smudge --skip -- %f",
	"filter.lfs.clean=git-lfs clean -- %f", "filter.lfs.required=true",
}

// ErrNoLFS is the error for a commit that needs Git LFS, on a machine without it.
var ErrNoLFS = errors.New("the repository uses Git LFS, and git-lfs is not installed")

// Filters returns the names of the filters that a commit's attributes ask for.
func (c *Clone) Filters(commit string) []string {
	// It fails if it finds nothing.
	out, _ := c.Output("grep", "--no-color", "--no-line-number", "--no-column", "-h", "--fixed-strings", "filter=", commit, "--", ":(top,glob)**/.gitattributes")
	var names []string
	for line := range strings.Lines(string(out)) {
		for word := range strings.FieldsSeq(line) {
			if strings.HasPrefix(word, "#") {
				break
			}
			if name, isFilter := strings.CutPrefix(word, "filter="); isFilter {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// UsesLFS reports whether a commit may have large files.
func (c *Clone) UsesLFS(commit string) bool { return slices.Contains(c.Filters(commit), "lfs") }

// LFSStorage returns the folder that holds the clone's large files.
func (c *Clone) LFSStorage() string {
	storage := cmp.Or(c.settings["lfs.storage"], "lfs")
	if filepath.IsAbs(storage) {
		return storage
	}
	return filepath.Join(c.Common, storage)
}

// FetchLFS downloads the large files of a commit, from the address that the base gives.
func (c *Clone) FetchLFS(ctx context.Context, base, commit string) error {
	if c.Remote == "" {
		return nil
	}
	return c.lfs(ctx, base, "fetch", c.Remote, commit)
}

// uploadLFS sends the large files of the commits that the remote lacks. It also sends those that the delivery
// changes, since someone may have pushed their commits without them.
func (c *Clone) uploadLFS(ctx context.Context, d Delivery) error {
	if err := c.lfs(ctx, d.Base, "push", c.Remote, d.Commit); err != nil {
		return err
	}
	listed, err := c.Output("lfs", "ls-files", "--long", d.From, d.Commit)
	if err != nil || len(listed) == 0 {
		return err
	}
	if err := c.FetchLFS(ctx, d.Base, d.Commit); err != nil {
		return err
	}
	var objects []string
	for line := range strings.Lines(string(listed)) {
		id, _, _ := strings.Cut(line, " ")
		objects = append(objects, id)
	}
	for some := range slices.Chunk(objects, 100) {
		if err := c.lfs(ctx, d.Base, append([]string{"push", "--object-id", c.Remote}, some...)...); err != nil {
			return err
		}
	}
	return nil
}

// lfs runs git lfs in a folder that has the base's .lfsconfig and nothing else.
func (c *Clone) lfs(ctx context.Context, base string, args ...string) error {
	if !HasLFS() {
		return ErrNoLFS
	}
	var settings []byte
	dir, err := os.MkdirTemp("", "planboard-lfs-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if blob := c.Resolve(base + ":" + lfsSettingsFile)[0]; blob != "" {
		if settings, err = c.Output("cat-file", "blob", blob); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(dir, lfsSettingsFile), settings, 0o600); err != nil {
		return err
	}
	strict := c.online.At(c.Common, dir).Setting("lfs.allowIncompletePush=false", "lfs.skipDownloadErrors=false", "lfs.fetchRecentAlways=false")
	if _, err := strict.Until(ctx, append([]string{"lfs"}, args...)...); err != nil {
		return fmt.Errorf("cannot %s the files that Git LFS tracks: %w", args[0], err)
	}
	return nil
}
