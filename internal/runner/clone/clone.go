// Package clone is the operator's clone as the runner uses it: its settings, its remote, its submodules and its
// large files. The clone's own checkout and index are never used.
package clone

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
)

// Operator is who the runner acts for.
type Operator struct {
	Agent string
	// Env is the operator's whole environment, with whatever git needs to sign in, and WorkerEnv what workers get.
	Env, WorkerEnv []string
	// Sandbox is nil unless workers run in one.
	Sandbox *sandbox.Sandbox
}

// Clone is a repository in which the runner makes worktrees. Its Git is for work on files, which may run filters.
type Clone struct {
	git.Git
	Operator Operator
	// Common is git's own folder, which all the worktrees share.
	Common string
	// Remote is "" if there is none, or it is not to be used.
	Remote string
	// Identity has variables that let git commit under the agent's name. It is nil if git knows who commits.
	Identity []string
	// Signs means that the commits which the runner makes are signed.
	Signs bool
	// OwnPrograms are the filters and merge drivers that the repository itself holds, and so a worker can rewrite.
	// If there is any, git's work on files gets a worker's environment.
	OwnPrograms []string
	// SandboxSettings are what a sandboxed worker gets of git's settings.
	SandboxSettings string

	online   git.Git // for the network and for signing
	settings map[string]string
	forge    forge

	mu            sync.Mutex
	defaultBranch string            // the remote's, once it has been asked
	submodules    map[string]*Clone // by address
}

// Open reads the repository at dir. It uses no remote until UseRemote.
func Open(dir string, operator Operator) (*Clone, error) {
	c := &Clone{Operator: operator, online: git.Git{Dir: dir, Env: operator.Env}, submodules: map[string]*Clone{}}
	common, err := c.online.Line("rev-parse", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(common) {
		common = filepath.Join(dir, common)
	}
	if c.Common, err = filepath.EvalSymlinks(common); err != nil {
		return nil, err
	}
	if c.settings, err = c.online.Settings(); err != nil {
		return nil, err
	}
	if operator.Sandbox != nil {
		stored, err := c.online.StoredSettings()
		if c.SandboxSettings = HarmlessSettings(stored); err != nil {
			return nil, err
		}
	}
	c.Identity = standInIdentity(c.online, operator.Agent)
	c.online = c.online.With(c.Identity...)
	if HasLFS() {
		c.online = c.online.Setting(lfsWithoutDownloads...)
	}
	c.Git = c.online
	if c.OwnPrograms = c.findOwnPrograms(); len(c.OwnPrograms) > 0 {
		c.Env = slices.Concat(operator.WorkerEnv, c.Identity)
	}
	return c, nil
}

// ErrNoRemote is UseRemote's error for a clone that has none.
var ErrNoRemote = errors.New("it has no remote")

// UseRemote chooses origin, or else the only remote.
func (c *Clone) UseRemote() error {
	switch remotes, err := c.Words("remote"); {
	case err != nil:
		return err
	case slices.Contains(remotes, "origin"):
		c.Remote = "origin"
	case len(remotes) == 1:
		c.Remote = remotes[0]
	case len(remotes) > 1:
		return fmt.Errorf("%s has several remotes", c.Dir)
	default:
		return ErrNoRemote
	}
	c.forge = c.findForge()
	return nil
}

// Configured returns one of git's settings, as it was when the clone was opened. The key is in lower case.
func (c *Clone) Configured(key string) string { return c.settings[key] }

// IsPartial reports whether the clone fetches files only when it needs them.
func (c *Clone) IsPartial() bool {
	return c.settings["extensions.partialclone"] != "" || c.ofRemote("promisor") == "true"
}

// ofRemote returns a setting of the remote, or of origin if none is in use.
func (c *Clone) ofRemote(key string) string {
	return c.settings["remote."+cmp.Or(c.Remote, "origin")+"."+key]
}

// Own returns a path among the runner's own files in the clone.
func (c *Clone) Own(name ...string) string {
	return filepath.Join(c.Common, "planboard", filepath.Join(name...))
}

func standInIdentity(g git.Git, agent string) []string {
	const address = "runner@planboard.invalid"
	knows := func(role string) bool { return g.Setting("user.useConfigOnly=true").Run("var", role) == nil }
	if knows("GIT_COMMITTER_IDENT") && knows("GIT_AUTHOR_IDENT") {
		return nil
	}
	return []string{"GIT_AUTHOR_NAME=" + agent, "GIT_AUTHOR_EMAIL=" + address, "GIT_COMMITTER_NAME=" + agent, "GIT_COMMITTER_EMAIL=" + address}
}

var programSetting = regexp.MustCompile(`^(filter\..+\.(clean|smudge|process)|merge\..+\.driver)$`)

// findOwnPrograms returns the settings whose commands name a file of the checkout.
func (c *Clone) findOwnPrograms() (keys []string) {
	inCheckout := func(word string) bool {
		word = strings.Trim(word, `"'`)
		info, err := os.Stat(filepath.Join(c.Dir, word))
		return filepath.IsLocal(word) && err == nil && info.Mode().IsRegular()
	}
	for key, command := range c.settings {
		if programSetting.MatchString(key) && slices.ContainsFunc(strings.Fields(command), inCheckout) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// HasLFS reports whether Git LFS is installed.
var HasLFS = sync.OnceValue(func() bool {
	_, err := exec.LookPath("git-lfs")
	return err == nil
})
