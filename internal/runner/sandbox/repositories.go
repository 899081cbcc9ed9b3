package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// setAsideAs ends the name of what git would have run or followed.
const setAsideAs = ".sandboxed"

// IsGitFolder reports whether git could take a folder for a repository's own.
func IsGitFolder(dir string) bool {
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	return filepath.Base(dir) == ".git" || has("HEAD") && (has("objects") || has("commondir"))
}

// walkRepositories calls found for each .git in a folder, and each bare repository. It follows no link.
func walkRepositories(dir string, found func(path string, entry fs.DirEntry) error) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".git" || entry.IsDir() && IsGitFolder(path)) {
			return found(path, entry)
		}
		return nil // a worker cannot read that folder either
	})
}

// Protect returns the repositories in a folder, and mounts that make them read-only, with none of their settings.
// Those may hold a password. The settings to show instead are written to spare.
func Protect(dir, spare string) (repositories []string, mounts []Mount, err error) {
	err = walkRepositories(dir, func(path string, entry fs.DirEntry) error {
		if entry.Type() == fs.ModeSymlink {
			return fmt.Errorf("%s is a link, which a sandbox cannot protect; use worktree:PATH or repo:NAME", path)
		}
		if repositories, mounts = append(repositories, path), append(mounts, Read(path)); !entry.IsDir() {
			return nil
		}
		for _, name := range []string{"config", "config.worktree", "inherited"} {
			settings, plain := filepath.Join(path, name), filepath.Join(spare, fmt.Sprint("git-settings-", len(mounts)))
			if info, err := os.Lstat(settings); err == nil && info.Mode().IsRegular() {
				if err := os.WriteFile(plain, plainSettings(settings), 0o600); err != nil {
					return err
				}
				mounts = append(mounts, ReadAs(settings, plain))
			}
		}
		return nil
	})
	return repositories, mounts, err
}

var formatSetting = regexp.MustCompile(`(?im)^[ \t]*(objectformat = sha256|refstorage = reftable)$`)

// plainSettings returns all that git needs of a settings file to read its repository.
func plainSettings(path string) []byte {
	var own []byte
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() < 1<<20 {
		own, _ = os.ReadFile(path)
	}
	formats := formatSetting.FindAllString(string(own), 2)
	return []byte("[core]\nrepositoryformatversion = 1\n[extensions]\n" + strings.Join(formats, "\n") + "\n")
}

// Disarm makes the repositories that a worker has left in a folder safe to run git in. It renames their settings and
// hooks, and whatever leads to another repository. It leaves alone those that Protect found.
func Disarm(dir string, protected []string) (err error) {
	var disarmed []string
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, unreadable error) error {
		switch {
		case unreadable != nil:
		case slices.Contains(protected, path) && entry.IsDir():
			return fs.SkipDir
		case slices.Contains(protected, path):
		case entry.IsDir():
			openUp(path, entry)
			if IsGitFolder(path) {
				disarmed, err = append(disarmed, path), errors.Join(err, disarmGitFolder(path))
			}
		case entry.Name() == ".git":
			err = errors.Join(err, setAside(path))
		case !entry.Type().IsRegular() && withinAny(disarmed, path): // git would read or write through it
			err = errors.Join(err, os.Remove(path))
		}
		return nil //nolint:nilerr // what cannot be listed is passed over, as in any walk here
	})
	return err
}

// openUp keeps a worker from hiding a repository in a folder that cannot be listed.
func openUp(dir string, entry fs.DirEntry) {
	if info, err := entry.Info(); err == nil && info.Mode()&0o500 != 0o500 {
		_ = os.Chmod(dir, info.Mode()|0o500) // it fails for another's folder, which no worker wrote
	}
}

func disarmGitFolder(dir string) error {
	settings := plainSettings(filepath.Join(dir, "config"))
	err := os.Chmod(dir, 0o700)
	for _, name := range []string{"config", "config.worktree", "hooks", "commondir", "rebase-merge"} {
		err = errors.Join(err, setAside(filepath.Join(dir, name)))
	}
	if info := filepath.Join(dir, "objects", "info"); realPath(info) == info && exists(info) {
		err = errors.Join(err, setAside(filepath.Join(info, "alternates")))
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "config"), settings, 0o600)
}

// setAside renames a file or a folder to a name that is free.
func setAside(path string) error {
	if !exists(path) {
		return nil
	}
	aside := path + setAsideAs
	for n := 2; exists(aside); n++ {
		aside = fmt.Sprint(path, setAsideAs, "-", n)
	}
	if info, err := os.Stat(filepath.Dir(path)); err == nil && info.Mode()&0o200 == 0 {
		_ = os.Chmod(filepath.Dir(path), info.Mode()|0o200) // Rename says so if this fails
	}
	return os.Rename(path, aside)
}

// RemoveLinks deletes the links and special files in a worker's git folder, but for those that keep allows.
func RemoveLinks(dir string, keep func(path string) bool) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			openUp(path, entry)
		case !entry.Type().IsRegular() && !keep(path):
			return os.Remove(path)
		}
		return nil
	})
}
