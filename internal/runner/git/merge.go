package git

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// itsFolders stands in for the files of a conflict that has none.
const itsFolders = "its folders"

// TrialMerge merges two commits with no worktree, and moves no ref. The tree has markers in the files that conflict.
func (g Git) TrialMerge(a, b string) (tree string, conflicts []string, _ error) {
	records, err := g.Records("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", a, b)
	switch {
	case err == nil && len(records) > 0:
		return records[0], nil, nil
	case len(records) > 1:
		return records[0], slices.Compact(records[1:]), nil
	case len(records) == 1: // such as a folder that was renamed two ways
		return records[0], []string{itsFolders}, nil
	}
	return "", nil, fmt.Errorf("merging with no worktree takes git 2.38 or newer: %w", err)
}

// Edit stands for one line that a change adds or removes in one file, or for something else that it does to a file.
type Edit [sha256.Size]byte

// EditsBetween returns what differs between two trees, sorted, and without where in its file each line is.
func (g Git) EditsBetween(from, to string) (edits []Edit, err error) {
	err = g.Stream(func(out *bufio.Reader) error {
		var file []byte
		for {
			line, err := out.ReadBytes('\n')
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			if bytes.HasPrefix(line, []byte("diff --git ")) {
				file = line
			}
			if !tellsPlace(string(line[:min(len(line), 20)])) {
				edits = append(edits, sha256.Sum256(slices.Concat(file, line)))
			}
		}
	}, "diff-tree", "-p", "--unified=0", "--find-renames", "--ignore-submodules=none", from, to, "--")
	slices.SortFunc(edits, func(a, b Edit) int { return bytes.Compare(a[:], b[:]) })
	return edits, err
}

// tellsPlace reports whether a line of a diff is one that changes when the rest of its file does.
func tellsPlace(start string) bool {
	return slices.ContainsFunc([]string{"@@", "index ", "similarity "}, func(prefix string) bool { return strings.HasPrefix(start, prefix) })
}
