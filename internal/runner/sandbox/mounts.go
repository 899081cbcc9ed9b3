package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

type access int

const (
	read      access = iota
	write            // and read
	link             // Path is a link to From
	temporary        // an empty folder in memory
	hidden           // an empty folder, or From for a file, in place of one that another mount would show
)

// Mount puts a file or a folder at Path in a sandbox. No worker may be able to change where From leads.
type Mount struct {
	Path, From string
	access     access
}

// Read shows a path as it is outside, if there is anything there.
func Read(path string) Mount { return Mount{path, path, read} }

// ReadAs shows another file in place of the one at path.
func ReadAs(path, from string) Mount { return Mount{path, from, read} }

// Write lets a sandbox change a folder.
func Write(path string) Mount { return Mount{path, path, write} }

var systemFolders = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store"}

// systemSettings are what programs need of /etc. The rest may hold keys, and the runner's own token.
var systemSettings = []string{
	"alternatives", "ld.so.cache", "passwd", "group", "hosts", "nsswitch.conf", "localtime", "os-release", "services", "protocols",
	"ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs", "pki/tls/cert.pem", "pki/tls/openssl.cnf", "pki/ca-trust",
	"ca-certificates/extracted", "crypto-policies", "fonts", "java*", "chromium.d",
}

func (s *Sandbox) fixedMounts() ([]Mount, error) {
	mounts := []Mount{{Path: "/tmp", access: temporary}}
	for _, folder := range systemFolders {
		mounts = append(mounts, show(folder)...)
	}
	for _, pattern := range systemSettings {
		found, _ := filepath.Glob("/etc/" + pattern)
		for _, path := range found {
			mounts = append(mounts, Read(path))
		}
	}
	for _, path := range s.policy.Readable {
		path, err := filepath.Abs(path)
		if err == nil {
			_, err = os.Stat(path)
		}
		switch resolved := realPath(path); {
		case err != nil:
			return nil, fmt.Errorf("--allow-read must name a file or a folder: %w", err)
		case resolved == "/" || withinAny([]string{"/proc", "/dev"}, resolved) || resolved == "/tmp" || Within(resolved, insideDir):
			return nil, fmt.Errorf("--allow-read cannot name %s, since the sandbox has its own; name the files that the worker needs", path)
		case withinAny(s.policy.Secret, resolved):
			return nil, fmt.Errorf("--allow-read cannot name %s, which is among planboard's own files; name another", path)
		}
		mounts = append(mounts, show(path)...)
	}
	if s.policy.Program != "" {
		mounts = append(mounts, show(s.policy.Program)...)
	}
	return mounts, nil
}

// hiddenMounts looks afresh for each command, since a folder may be made after the runner has started.
func (s *Sandbox) hiddenMounts() (mounts []Mount) {
	for _, folder := range slices.Concat(s.policy.Secret, s.policy.Private, []string{s.home}) {
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			mounts = append(mounts, Mount{Path: folder, access: hidden})
		} else if err == nil {
			mounts = append(mounts, Mount{Path: folder, From: os.DevNull, access: hidden})
		}
	}
	return mounts
}

// show mounts what a path leads to where that really is, so that what is hidden there stays so.
func show(path string) []Mount {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	if path = filepath.Clean(path); resolved == path {
		return []Mount{Read(resolved)}
	}
	return []Mount{Read(resolved), {path, resolved, link}}
}

// layOut returns bubblewrap's options for some mounts. The deeper of two wins, and at one path the later.
func layOut(mounts []Mount) (options []string) {
	var placed []Mount
	for _, m := range inOrder(mounts) {
		outer, enclosed := enclosing(placed, m.Path)
		showsHost := enclosed && (outer.access == read || outer.access == write)
		switch {
		case m.access == hidden && (!enclosed || outer.access == hidden):
		case enclosed && outer.access == link, m.access == link && showsHost:
		case m == Read(m.Path) && enclosed && outer == Read(outer.Path):
		case enclosed && outer.access == write:
			placed = append(append(placed, pins(outer, m.Path)...), m)
		default:
			placed = append(placed, m)
		}
	}
	sealed := []string{"--remount-ro", "/"}
	for _, m := range placed {
		switch m.access {
		case read:
			options = append(options, "--ro-bind-try", m.From, m.Path)
		case write:
			options = append(options, "--bind", m.From, m.Path)
		case link:
			options = append(options, "--symlink", m.From, m.Path)
		case temporary:
			options = append(options, "--tmpfs", m.Path)
		case hidden:
			if m.From != "" {
				options = append(options, "--ro-bind", m.From, m.Path)
				continue
			}
			options, sealed = append(options, "--tmpfs", m.Path), append(sealed, "--remount-ro", m.Path)
		}
	}
	return append(options, sealed...)
}

// inOrder returns one mount for each path, the outer ones first. What is asked for by name is not hidden.
func inOrder(mounts []Mount) (ordered []Mount) {
	byPath := map[string]Mount{}
	for _, m := range mounts {
		if _, taken := byPath[m.Path]; !taken || m.access != hidden {
			byPath[m.Path] = m
		}
	}
	for _, m := range byPath {
		ordered = append(ordered, m)
	}
	slices.SortFunc(ordered, func(a, b Mount) int { return cmp.Compare(a.Path, b.Path) })
	return ordered
}

// enclosing returns the innermost mount that holds a path.
func enclosing(placed []Mount, path string) (outer Mount, found bool) {
	for _, m := range placed {
		if len(m.Path) > len(outer.Path) && Within(m.Path, path) {
			outer, found = m, true
		}
	}
	return outer, found
}

// pins mount each folder between a writable one and a path onto itself. A mount cannot be renamed, so no worker can
// move what is at the path aside, and put its own there.
func pins(outer Mount, path string) (mounts []Mount) {
	inner, _ := filepath.Rel(outer.Path, filepath.Dir(path))
	for ; inner != "."; inner = filepath.Dir(inner) {
		mounts = append(mounts, Mount{filepath.Join(outer.Path, inner), filepath.Join(outer.From, inner), write})
	}
	slices.Reverse(mounts)
	return mounts
}

// Within reports whether a path is a folder, or is in it. It follows no link.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func withinAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(folder, path) })
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

func realPaths(paths []string) (resolved []string) {
	for _, path := range paths {
		if path != "" {
			resolved = append(resolved, realPath(path))
		}
	}
	return resolved
}
