package clone

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/remote"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

const submodulesFile = ".gitmodules"

// Submodule is what a commit says of one of its submodules.
type Submodule struct {
	Name, URL string
	// Optional means that git does not check it out unless asked to.
	Optional bool
}

// Submodules returns a commit's submodules, by path.
func (c *Clone) Submodules(commit string) (map[string]Submodule, error) {
	settings, err := c.settingsIn(commit, submodulesFile)
	submodules := map[string]Submodule{}
	for key, path := range settings {
		section, isPath := strings.CutSuffix(key, ".path")
		name, isSubmodule := strings.CutPrefix(section, "submodule.")
		if url := settings[section+".url"]; isPath && isSubmodule && url != "" && filepath.IsLocal(name) {
			submodules[path] = Submodule{Name: name, URL: url, Optional: settings[section+".update"] == "none"}
		}
	}
	return submodules, err
}

// settingsIn reads a settings file of a commit. A file that is missing has none.
func (c *Clone) settingsIn(commit, file string) (map[string]string, error) {
	blob := c.Resolve(commit + ":" + file)[0]
	if blob == "" {
		return nil, nil
	}
	return c.Settings("--no-includes", "--blob", blob)
}

// OpenSubmodule returns the runner's own clone of a submodule, which all cards share. The submodule must be one of
// the base's, since the operator's credentials go to its address.
func (c *Clone) OpenSubmodule(submodule Submodule) (*Clone, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	address := resolveAddress(c.address(), submodule.URL)
	if opened := c.submodules[address]; opened != nil {
		return opened, nil
	}
	sum := sha256.Sum256([]byte(address))
	dir := c.Own("modules", hex.EncodeToString(sum[:8]))
	if err := c.makeSubmodule(dir, address); err != nil {
		return nil, err
	}
	operator := c.Operator
	if !isLocalAddress(c.address()) { // as git submodule does: a repository from elsewhere may not name this machine's files
		operator.Env = append(slices.Clone(operator.Env), "GIT_PROTOCOL_FROM_USER=0")
	}
	opened, err := Open(dir, operator)
	if err != nil {
		return nil, err
	}
	opened.Remote, opened.Signs = "origin", c.Signs
	c.submodules[address] = opened
	return opened, nil
}

// OpenSubmoduleAt is OpenSubmodule for the one that the base has at a path.
func (c *Clone) OpenSubmoduleAt(base, path string) (*Clone, error) {
	known, err := c.Submodules(base)
	if err != nil {
		return nil, err
	}
	submodule, isKnown := known[path]
	if !isKnown {
		return nil, errors.New("the base branch has no address for it")
	}
	return c.OpenSubmodule(submodule)
}

// inherited are the settings of a clone that say who the operator is, and how to reach other hosts.
var inherited = regexp.MustCompile(`^((user|gpg|url|credential|http|protocol)\..*|core\.sshcommand)$`)

func (c *Clone) makeSubmodule(dir, address string) error {
	format := "--object-format=" + cmp.Or(c.settings["extensions.objectformat"], "sha1")
	if err := c.online.Run("init", "--quiet", "--bare", "--template=", format, dir); err != nil {
		return err
	}
	own, err := c.Settings("--local", "--includes")
	if err != nil {
		return err
	}
	var settings strings.Builder
	fmt.Fprintf(&settings, "[remote \"origin\"]\nurl = %s\nfetch = +refs/heads/*:refs/remotes/origin/*\n", git.Quote(address))
	for key, value := range own {
		if inherited.MatchString(key) {
			settings.WriteString(settingAsText(key, value))
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "inherited"), []byte(settings.String()), 0o600); err != nil {
		return err
	}
	return c.online.Run("config", "--file", filepath.Join(dir, "config"), "include.path", "inherited")
}

func settingAsText(key, value string) string {
	first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
	section := key[:first]
	if first < last {
		section += " " + git.Quote(key[first+1:last])
	}
	return fmt.Sprintf("[%s]\n%s = %s\n", section, key[last+1:], git.Quote(value))
}

// address returns what a submodule's relative address starts from.
func (c *Clone) address() string {
	address := c.ofRemote("url")
	if isLocalAddress(address) && !strings.HasPrefix(address, "file://") && !filepath.IsAbs(address) {
		return filepath.Join(c.Dir, address)
	}
	return address
}

func isLocalAddress(address string) bool {
	return strings.HasPrefix(address, "file://") || !strings.Contains(address, "://") && remote.Page(address) == nil
}

// resolveAddress follows git: each ../ takes one name off the end of the parent's address.
func resolveAddress(parent, address string) string {
	if !strings.HasPrefix(address, "./") && !strings.HasPrefix(address, "../") {
		return address
	}
	parent, separator := strings.TrimRight(parent, "/"), "/"
	for {
		if rest, here := strings.CutPrefix(address, "./"); here {
			address = rest
			continue
		}
		rest, up := strings.CutPrefix(address, "../")
		last := strings.LastIndexAny(parent, `/\:`)
		if !up || last < 0 {
			return parent + separator + address
		}
		address, parent, separator = rest, parent[:last], parent[last:last+1]
	}
}

// Obtain makes sure that a submodule's clone has a commit.
func (c *Clone) Obtain(ctx context.Context, commit string) error {
	if c.has(commit) {
		return nil
	}
	if err := c.fetchAll(ctx); err != nil || c.has(commit) {
		return err
	}
	// It is on no branch. The ref records that the remote gave it.
	_, err := c.online.OutputContext(ctx, slices.Concat(fetchQuietly, []string{"--", c.Remote, commit + ":" + fetchedRefs + commit})...)
	return err
}

const fetchedRefs = "refs/planboard/fetched/"

func (c *Clone) has(commit string) bool { return c.Resolve(commit + "^{commit}")[0] != "" }

// fetchAll brings all of a submodule's branches and tags up to date.
func (c *Clone) fetchAll(ctx context.Context) error {
	_, err := c.online.OutputContext(ctx, "fetch", "--quiet", "--prune", "--prune-tags", "--force", "--no-write-fetch-head", "--no-recurse-submodules", c.Remote)
	return err
}

// published reports whether the remote of a submodule's clone had a commit when it was last asked.
func (c *Clone) published(commit string) bool {
	holders, err := c.Refs("--count=1", "--contains", commit, "refs/remotes/", "refs/tags/", fetchedRefs)
	return err == nil && len(holders) > 0
}
