package sandbox

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks bounds a chain of links to a program.
const maxLinks = 8

// companions are what the programs in a folder of that name need from beside it. Their parent is not shown whole: it
// may be ~/.local, or hold a key as ~/.cargo does.
var companions = map[string][]string{
	"bin":   {"lib", "lib64", "libexec", "include", "pyvenv.cfg"},
	"shims": {"bin", "libexec", "plugins", "pyenv.d", "rbenv.d", "versions", "version", "installs"},
}

// kitMarks are files that show a folder to be one toolchain and nothing else: Go, a JDK, or Homebrew.
var kitMarks = []string{"go.env", "lib/jvm.cfg", "Cellar"}

// toolbox collects what the programs on PATH need.
type toolbox struct {
	*Sandbox
	mounts []Mount
	seen   map[string]bool
}

// findTools returns the folders on PATH, and what their programs lead to.
func (s *Sandbox) findTools() []Mount {
	t := &toolbox{Sandbox: s, seen: map[string]bool{}}
	for _, folder := range pathFolders() {
		if !t.addFolder(filepath.Clean(folder)) && folder != "/usr/local/bin" {
			continue
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if entry.Type() == fs.ModeSymlink {
				t.follow(filepath.Join(realPath(folder), entry.Name()))
			}
		}
	}
	for _, name := range []string{"toolchains", "settings.toml"} {
		t.add(filepath.Join(s.rustupHome(), name))
	}
	return t.mounts
}

func (s *Sandbox) rustupHome() string {
	return cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(s.home, ".rustup"))
}

// add shows a path, unless it is there already or would show what is private.
func (t *toolbox) add(path string) (added bool) {
	if t.seen[path] || withinAny(systemFolders, path) && !Within(t.home, path) {
		return false
	}
	t.seen[path] = true
	mounts := show(path)
	if len(mounts) == 0 {
		return false
	}
	resolved := mounts[0].Path
	holds := func(folder string) bool { return Within(resolved, folder) }
	if holds(t.home) || holds("/tmp") || withinAny(t.policy.Secret, resolved) || slices.ContainsFunc(t.policy.Private, holds) || inCheckout(resolved, t.policy.Private) {
		return false
	}
	t.mounts = append(t.mounts, mounts...)
	return true
}

// inCheckout reports whether a path is among the working files of one of the folders that is a clone.
func inCheckout(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(folder, path) && exists(filepath.Join(folder, ".git")) })
}

func (t *toolbox) addFolder(folder string) (added bool) {
	parent := filepath.Dir(folder)
	if !t.add(folder) {
		return false
	}
	if packages, _, found := strings.Cut(folder+"/", "/node_modules/"); found {
		t.add(packages + "/node_modules")
	}
	if realPath(parent) == t.home {
		return true
	}
	if slices.ContainsFunc(kitMarks, func(mark string) bool { return exists(filepath.Join(parent, mark)) }) {
		t.add(parent)
	}
	for _, name := range companions[filepath.Base(folder)] {
		t.add(filepath.Join(parent, name))
	}
	return true
}

// follow shows each step from a link to its program, and the installation that the program is in.
func (t *toolbox) follow(path string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return
	}
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(realPath(filepath.Dir(path)), target)
		}
		path = filepath.Clean(target)
		if folder := filepath.Dir(path); filepath.Base(folder) == "bin" || strings.Contains(path, "/node_modules/") {
			t.addFolder(folder)
		}
		t.add(path)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
