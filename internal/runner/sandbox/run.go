package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/sandbox/entry"
)

// The sandbox's own folders are at paths that no other mount lies under, so a worker can plant no link on the way to one.
const (
	insideDir    = "/run/planboard"
	insideHome   = insideDir + "/home"
	insideTemp   = insideDir + "/tmp"
	insideCaches = insideDir + "/caches"
)

// Belongings are what the commands of one run share.
type Belongings struct {
	// Home and Temp are folders that nothing else uses meanwhile. Open makes them.
	Home, Temp string
	// Caches are paths in the home. Each leads to a folder in CacheDir, which outlasts the run.
	Caches   []string
	CacheDir string
	Profile  Profile
	// Git is the home's .gitconfig.
	Git string
	// Refused is told of each host once. Warn is told when a refreshed sign-in cannot be kept.
	Refused func(*Refusal)
	Warn    func(error)
}

// Run is the sandbox of one run. Each command gets new namespaces, with the same home.
type Run struct {
	*Sandbox
	has     Belongings
	home    *os.Root
	gate    *gate
	found   []Mount // the tools, afresh: a coding agent may have updated itself
	signIns *signIns
}

// Open readies a run's home. Call Close once its last command is over.
func (s *Sandbox) Open(has Belongings) (_ *Run, err error) {
	r := &Run{Sandbox: s, has: has, found: s.findTools()}
	r.gate = &gate{rules: s.policy.Hosts, lookUp: net.DefaultResolver.LookupNetIP, refused: has.Refused}
	if r.gate.board, err = HostOf(s.board); err != nil {
		return nil, fmt.Errorf("%s is no address of a board", s.policy.Board)
	}
	if err := errors.Join(os.MkdirAll(has.Home, 0o700), os.Chmod(has.Home, 0o700), os.MkdirAll(has.Temp, 0o700)); err != nil {
		return nil, err
	}
	if r.home, err = os.OpenRoot(has.Home); err != nil {
		return nil, err
	}
	if err := replaceFile(r.home, ".gitconfig", []byte(has.Git)); err != nil {
		return nil, errors.Join(err, r.home.Close())
	}
	if r.signIns, err = lendSignIns(r.home, has.Profile.SignIns, has.Warn); err != nil {
		return nil, errors.Join(err, r.home.Close())
	}
	return r, nil
}

// Close keeps a refreshed sign-in, and takes every sign-in out of the home.
func (r *Run) Close() {
	r.signIns.takeBack()
	_ = r.home.Close()
}

// Refusals returns the hosts that were refused so far.
func (r *Run) Refusals() []*Refusal {
	r.gate.mu.Lock()
	defer r.gate.mu.Unlock()
	return slices.Clone(r.gate.refusals)
}

// Start is guard.Run in the sandbox, with some more mounts.
func (r *Run) Start(ctx context.Context, guard *process.Guard, c process.Command, mounts []Mount) (process.Exit, error) {
	if c.Args == nil {
		c.Args = []string{"/bin/sh", "-c", c.Script}
	}
	program, err := exec.LookPath(c.Args[0])
	if err != nil {
		return process.Exit{}, err
	}
	own, err := r.furnishHome()
	if err != nil {
		return process.Exit{}, fmt.Errorf("ready the sandbox's home: %w", err)
	}
	inside, theirs, err := newLine()
	if err != nil {
		return process.Exit{}, err
	}
	defer inside.Close()
	var addresses []string
	for _, host := range r.listeners() {
		addresses = append(addresses, host.String())
	}
	c.Args = slices.Concat(r.command(r.found, own, mounts, protectPath(c.Dir)), []string{"--chdir", c.Dir, "--", r.policy.Program, entry.Word, strings.Join(addresses, ","), program}, c.Args[1:])
	c.Env, c.Extra, c.Wrapped = r.environment(c.Env), theirs, true

	serving, stop := context.WithCancel(context.WithoutCancel(ctx)) // a worker that is asked to end may still report
	defer stop()
	notStarted := make(chan error, 1)
	go func() { notStarted <- r.serve(serving, inside) }()
	exit, err := guard.Run(ctx, c)
	_ = theirs.Close()
	if why := <-notStarted; err == nil && !exit.Stopped {
		err = why
	}
	return exit, err
}

// environment leaves out the variables that name a folder of the operator's. Of two with one name, the later counts.
func (r *Run) environment(env []string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "XDG_") || slices.Contains(r.has.Profile.Unset, name)
	})
	if exists(r.rustupHome()) {
		env = append(env, "RUSTUP_HOME="+r.rustupHome())
	}
	return slices.Concat(env, networkVariables(), []string{"HOME=" + insideHome, "TMPDIR=" + insideTemp})
}

// furnishHome puts back whatever the last command has moved, and returns the run's own mounts.
func (r *Run) furnishHome() (mounts []Mount, err error) {
	mounts = []Mount{{insideHome, r.has.Home, write}, {insideTemp, r.has.Temp, write}}
	for _, cache := range r.has.Caches {
		name := strings.NewReplacer("%", "%25", "/", "%2F").Replace(cache)
		kept, inside := filepath.Join(r.has.CacheDir, name), filepath.Join(insideCaches, strings.ReplaceAll(name, "%", "_"))
		if err := errors.Join(os.MkdirAll(kept, 0o700), clearPath(r.home, cache), r.home.Symlink(inside, cache)); err != nil {
			return nil, err
		}
		mounts = append(mounts, Mount{inside, kept, write})
	}
	for _, file := range r.has.Profile.Settings {
		if err := clearPath(r.home, file.Inside); err != nil {
			return nil, err
		}
		if _, err := os.Stat(file.Outside); err == nil {
			mounts = append(mounts, ReadAs(filepath.Join(insideHome, file.Inside), file.Outside))
		}
	}
	return mounts, nil
}

// CheckCache says what is wrong with the name of a cache.
func CheckCache(path string) error {
	if !filepath.IsLocal(path) || filepath.Clean(path) != path || path == "." || strings.HasPrefix(path, "~") || len(path) > 80 {
		return fmt.Errorf("--cache takes a path within the sandbox's home, of up to 80 bytes, such as .npm or go/pkg/mod, not %.100q", path)
	}
	return nil
}

// clearPath leaves nothing at a path in a home, and only real folders on the way to it.
func clearPath(home *os.Root, path string) error {
	if err := makeFolders(home, filepath.Dir(path)); err != nil {
		return err
	}
	return home.RemoveAll(path)
}

func makeFolders(home *os.Root, path string) error {
	if path == "." {
		return home.Chmod(path, 0o700)
	}
	if err := makeFolders(home, filepath.Dir(path)); err != nil {
		return err
	}
	if info, err := home.Lstat(path); err == nil && info.IsDir() {
		return home.Chmod(path, 0o700)
	}
	return errors.Join(home.RemoveAll(path), home.Mkdir(path, 0o700))
}
