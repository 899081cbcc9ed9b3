package workspace

import (
	"errors"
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

// placeScratch says where a scratch workspace or a copy goes. One with a steady path is in a folder of the card's, under
// the card's lock, and Close moves it to the run's own folder.
func (s *Site) placeScratch(w *Workspace, r Request) error {
	own := r.Folder.Path("scratch")
	if w.Dir = own; !r.Resumable {
		return nil
	}
	steady := Folder(s.own("runs", "card-"+cardName(r.Task)))
	if exists(string(steady)) { // a killed runner's, which is kept until its time is up
		if err := os.Rename(string(steady), string(r.Folder)+"-before"); err != nil {
			return err
		}
	}
	expiry, err := os.ReadFile(r.Folder.Path(expiryFile))
	if err := errors.Join(err, os.Mkdir(string(steady), 0o700), os.WriteFile(steady.Path(expiryFile), expiry, 0o600)); err != nil {
		return err
	}
	w.Dir = steady.Path("scratch")
	w.cleanUp = func() error {
		if err := os.Rename(w.Dir, own); err != nil && exists(w.Dir) {
			return err
		}
		return steady.Remove()
	}
	return nil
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
