package clone

import (
	"cmp"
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
	return c.lfs(ctx, base, "", "fetch", c.Remote, commit)
}

// uploadLFS sends the large files of the commits that the remote lacks. It also sees to each one that the changes
// point at, since someone may have pushed their commits without them.
func (c *Clone) uploadLFS(ctx context.Context, d Delivery, changes []git.Change) error {
	if err := c.lfs(ctx, d.Base, "", "push", c.Remote, d.Commit); err != nil {
		return err
	}
	pointers, err := c.pointersIn(changes)
	if err != nil {
		return err
	}
	var held []string
	for id, pointer := range pointers {
		if _, err := os.Stat(filepath.Join(c.LFSStorage(), "objects", id[:2], id[2:4], id)); err == nil {
			held = append(held, id)
		} else if err := c.lfs(ctx, d.Base, pointer, "smudge"); err != nil { // a download shows that the remote has it
			return err
		}
	}
	for some := range slices.Chunk(held, 100) {
		if err := c.lfs(ctx, d.Base, "", append([]string{"push", "--object-id", c.Remote}, some...)...); err != nil {
			return err
		}
	}
	return nil
}

// MaxPointerBytes is the size of the largest file that Git LFS takes for a pointer.
const MaxPointerBytes = 1024

// pointerInBatch matches a pointer as cat-file --batch prints it.
var pointerInBatch = regexp.MustCompile(`(?m)^[0-9a-f]+ blob \d+\n(version https://git-lfs\.github\.com/spec/v1\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\nsize \d+\n)`)

// pointersIn returns the pointers that some changes leave, by the id of their content.
func (c *Clone) pointersIn(changes []git.Change) (map[string]string, error) {
	var files, small []string
	for _, change := range changes {
		if change.New.IsFile() {
			files = append(files, change.New.ID)
		}
	}
	sizes, err := c.Reading(git.Lines(files)).Output("cat-file", "--batch-check=%(objectname) %(objectsize)")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(sizes)) {
		var id string
		var size int
		if _, err := fmt.Sscan(line, &id, &size); err == nil && size <= MaxPointerBytes {
			small = append(small, id)
		}
	}
	contents, err := c.Reading(git.Lines(small)).Output("cat-file", "--batch")
	pointers := map[string]string{}
	for _, found := range pointerInBatch.FindAllStringSubmatch(string(contents), -1) {
		pointers[found[2]] = found[1]
	}
	return pointers, err
}

// lfs runs git lfs in a folder that has the base's .lfsconfig and nothing else.
func (c *Clone) lfs(ctx context.Context, base, input string, args ...string) error {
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
	strict := c.online.At(c.Common, dir).Setting("lfs.allowIncompletePush=false", "lfs.skipDownloadErrors=false", "lfs.fetchRecentAlways=false", "remote.lfsDefault="+c.Remote)
	if input != "" { // it asks for one file, whatever the operator usually leaves out, and wants none of its content
		strict = strict.Setting("lfs.fetchInclude=", "lfs.fetchExclude=").With("GIT_LFS_SKIP_SMUDGE=0").Reading(input).UpTo(1)
	}
	if _, err := strict.OutputContext(ctx, append([]string{"lfs"}, args...)...); err != nil && !errors.Is(err, git.ErrTooLong) {
		return fmt.Errorf("a file that Git LFS tracks is missing, or cannot be sent: %w", err)
	}
	return nil
}
