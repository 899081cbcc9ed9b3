package runner

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/wire"
)

// The server's limits on a run's artifacts.
const (
	maxArtifacts     = 50
	maxArtifactBytes = 10 << 20
	maxSkipsNamed    = 20
)

// shipment is the storing of one run's artifacts.
type shipment struct {
	*run
	stored  map[string]bool
	skipped int
}

// storeArtifacts stores the diffs, the artifacts folder and a scratch workspace, and reports whether that was all
// of them.
func (r *run) storeArtifacts(end *ending) (all bool) {
	s := shipment{run: r, stored: map[string]bool{}}
	for name, diff := range diffsOf(end.changes) {
		if s.store(name, func() ([]byte, error) { return diff, nil }); !s.stored[name] {
			r.spoil(end, "its diff could not be stored, so nobody could review it")
		}
	}
	s.storeFolder(r.folder.Path(artifactsDir), "artifacts")
	if r.workspace.Scratch {
		s.storeFolder(r.workspace.Dir, "workspace")
	}
	if s.skipped > maxSkipsNamed {
		r.note("%d more files are not stored.", s.skipped-maxSkipsNamed)
	}
	return s.skipped == 0
}

// storeContents starts to send the changed files, while the run goes on. wait returns once that is over.
func (r *run) storeContents(contents workspace.Contents) (wait func()) {
	stored := make(chan error, 1)
	go func() {
		archive, err := contents.Zip(r.secrets.Hide)
		if err == nil && archive != nil {
			_, err = r.client.UploadContents(r.reporting, r.Run.ID, bytes.NewReader(archive), int64(len(archive)))
		}
		stored <- err
	}()
	return func() {
		if err := <-stored; err != nil {
			r.note("The changed files are not stored whole, so a reviewer gets their diff alone: %v", err)
		}
	}
}

// diffsOf returns the artifacts that show the changes, by name.
func diffsOf(changes workspace.Changes) map[string][]byte {
	diffs := map[string][]byte{}
	if len(changes.Diff) > 0 {
		diffs[wire.DiffArtifact] = changes.Diff
	}
	if changes.RoundDiff != nil {
		diffs[wire.RoundDiffArtifact] = changes.RoundDiff
	}
	return diffs
}

// storeFolder stores the regular files under dir. One whose name is taken, or is a diff's, goes under label.
func (s *shipment) storeFolder(dir, label string) {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err != nil || !info.IsDir() {
		s.skip(label, errors.New("it is no longer a folder"))
		return
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		s.skip(label, err)
		return
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		switch name := file; {
		case err != nil:
			s.skip(file, err)
		case entry.IsDir() && entry.Name() == ".git":
			s.skip(file, errors.New("it is a repository"))
			return fs.SkipDir
		case entry.IsDir():
		case !entry.Type().IsRegular():
			s.skip(file, errors.New("it is a link or a special file"))
		default:
			if s.stored[name] || wire.IsDiffArtifact(s.secrets.Text(name, maxTextBytes)) {
				name = path.Join(label, file)
			}
			s.store(name, func() ([]byte, error) { return readArtifact(root, file) })
		}
		return nil
	})
}

func readArtifact(root *os.Root, name string) ([]byte, error) {
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxArtifactBytes+1))
	if len(content) > maxArtifactBytes {
		return nil, fmt.Errorf("it is over %d MB", maxArtifactBytes>>20)
	}
	return content, err
}

func (s *shipment) store(name string, read func() ([]byte, error)) {
	if len(s.stored) == maxArtifacts {
		s.skip(name, fmt.Errorf("a run may have %d artifacts", maxArtifacts))
		return
	}
	var content []byte
	err := s.reporting.Err()
	if err == nil {
		content, err = read()
	}
	if err == nil {
		shown := bytes.NewReader(s.secrets.Hide(content))
		_, err = s.client.UploadArtifact(s.reporting, s.Run.ID, s.secrets.Text(name, maxTextBytes), shown, shown.Size())
	}
	if err != nil {
		s.skip(name, err)
		return
	}
	s.stored[name] = true
}

func (s *shipment) skip(name string, why error) {
	if s.skipped++; s.skipped <= maxSkipsNamed {
		s.note("%q is not stored: %s.", name, strings.TrimSuffix(why.Error(), "."))
	}
}
