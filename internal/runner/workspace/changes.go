package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// maxFiles bounds the time and memory that finding a folder's changes takes.
const maxFiles = 200_000

type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

// changesSinceNow returns a function that lists the files added, changed or removed in dir from now on.
func changesSinceNow(dir string) func() (Changes, error) {
	before, err := stampFiles(dir)
	return func() (changes Changes, _ error) {
		if err != nil {
			return changes, err
		}
		after, err := stampFiles(dir)
		if err != nil {
			return changes, err
		}
		for name, was := range before {
			if after[name] == was {
				delete(after, name)
			} else {
				after[name] = was
			}
		}
		changes.Files = make([]string, 0, len(after))
		for name := range after {
			changes.Files = append(changes.Files, name)
		}
		slices.Sort(changes.Files)
		changes.Own = changes.Files
		return changes, nil
	}
}

func stampFiles(dir string) (map[string]stamp, error) {
	files := map[string]stamp{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // a folder that cannot be read shows no changes
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			return nil
		case len(files) == maxFiles:
			return fmt.Errorf("%s has over %d files, which is too many to compare", dir, maxFiles)
		}
		if info, err := entry.Info(); err == nil {
			files[name] = stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
		}
		return nil
	})
}
