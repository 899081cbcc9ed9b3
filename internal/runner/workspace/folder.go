package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/worktree"
)

// expiryFile marks a folder as the runner's, and says when it may go.
const expiryFile = "planboard-keep-until"

// Folder holds one run's own files: its context, its artifacts and any scratch workspace.
type Folder string

// NewFolder makes a run's folder, which Sweep leaves alone for as long as keep.
func (s *Site) NewFolder(card int, keep time.Duration) (Folder, error) {
	dir, err := os.MkdirTemp(s.own("runs"), fmt.Sprintf("card-%d-", card))
	if err != nil {
		return "", err
	}
	return Folder(dir), Folder(dir).Keep(keep)
}

// Path returns the path of a file in the folder.
func (f Folder) Path(name string) string { return filepath.Join(string(f), name) }

// Keep leaves the folder for a Sweep after d.
func (f Folder) Keep(d time.Duration) error {
	return os.WriteFile(f.Path(expiryFile), []byte(time.Now().Add(d).Format(time.RFC3339)), 0o600)
}

// Remove deletes the folder. It follows no link.
func (f Folder) Remove() error { return worktree.RemoveAll(string(f)) }

// Sweep removes the runs' folders whose time is up, and nothing else.
func (s *Site) Sweep() {
	entries, _ := os.ReadDir(s.own("runs"))
	for _, entry := range entries {
		folder := Folder(s.own("runs", entry.Name()))
		written, _ := os.ReadFile(folder.Path(expiryFile))
		if until, err := time.Parse(time.RFC3339, string(written)); err == nil && entry.IsDir() && time.Now().After(until) {
			_ = folder.Remove()
		}
	}
}
