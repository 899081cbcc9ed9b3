package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isFolder is false for a link to a folder, and for a folder that is reached through one.
func isFolder(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || resolved != path {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func hasFiles(dir string) bool {
	if !isFolder(dir) {
		return false
	}
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}

func foldersIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// from returns a path that may be relative to dir.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// readFile returns "" for anything but a plain file that can be read. A worker may have put a pipe in its place.
func readFile(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(path)
	return string(content)
}

// writeFile replaces whatever is at path, and so writes through no link.
func writeFile(path, content string, mode fs.FileMode) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.RemoveAll(path)); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), mode)
}

// copyFile does nothing if there is no such file. It keeps the file's time, by which git knows which entries of an
// index it cannot trust.
func copyFile(source, target string) error {
	info, err := os.Stat(source)
	if err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // there is nothing to copy
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return errors.Join(writeFile(target, string(content), info.Mode().Perm()), os.Chtimes(target, info.ModTime(), info.ModTime()))
}

// RemoveAll deletes a folder. It follows no link.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	// Some tools, Go among them, leave folders that are read-only.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
