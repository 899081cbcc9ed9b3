package collide

import (
	"path"
	"slices"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// touched is where some work has changed a tree. A rename counts as a file removed and a file added.
type touched struct {
	files map[string]bool
	// folders hold any of the files, at any depth. shrunk are those that have lost one, and so may have been renamed.
	folders, shrunk map[string]bool
}

func touchedBetween(g git.Git, from, to string) (touched, error) {
	records, err := g.Records("diff-tree", "-r", "-z", "--name-status", "--no-renames", "--ignore-submodules=none", from, to, "--")
	t := touched{files: map[string]bool{}, folders: map[string]bool{}, shrunk: map[string]bool{}}
	for record := range slices.Chunk(records[:len(records)&^1], 2) {
		status, file := record[0], record[1]
		t.files[file] = true
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			t.folders[folder] = true
			if status == "D" {
				t.shrunk[folder] = true
			}
		}
	}
	return t, err
}

// meets reports whether merging the two changes could conflict.
func (t touched) meets(other touched) bool {
	return intersect(t.files, other.files) ||
		intersect(t.files, other.folders) || intersect(t.folders, other.files) ||
		intersect(t.shrunk, other.folders) || intersect(t.folders, other.shrunk)
}

func intersect(a, b map[string]bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for name := range a {
		if b[name] {
			return true
		}
	}
	return false
}
