package board

import (
	"fmt"
	"net/url"
	slashpath "path"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
)

const maxLinkChars = 2000

var (
	repoName = regexp.MustCompile(`^[0-9A-Za-z_][0-9A-Za-z._/-]{0,99}$`)
	// notABranch is what git check-ref-format refuses under refs/heads/.
	notABranch = regexp.MustCompile(`[ ~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|^/|[/.]$|\.lock(/|$)`)
)

// CheckRepo accepts the name that a plan has for a repository.
func CheckRepo(field, name string) error {
	if !repoName.MatchString(name) {
		return fault.Invalid(field, "invalid_value", "cannot name the repository %s; use a name such as app, of up to 100 letters, digits and . _ / -. Each runner gives its path", say.Quote(name))
	}
	return nil
}

// CleanRepos returns a list of repositories' names, each once.
func CleanRepos(given []string) ([]string, error) {
	names, err := input.CleanNames("repos", given)
	for _, name := range names {
		if err := CheckRepo("repos", name); err != nil {
			return nil, err
		}
	}
	return names, err
}

// RepoSet is some repositories' names, sorted and with a space between them. As text, it keeps a Policy comparable.
type RepoSet string

// Names lists them.
func (r RepoSet) Names() []string {
	if r == "" {
		return nil
	}
	return strings.Fields(string(r))
}

// Has reports whether the name is among them.
func (r RepoSet) Has(name string) bool { return slices.Contains(r.Names(), name) }

// NewRepoSet returns the set of some names that CheckRepo has accepted.
func NewRepoSet(names []string) RepoSet {
	return RepoSet(strings.Join(slices.Sorted(slices.Values(names)), " "))
}

func cleanBranch(field, s string) (string, error) {
	s, err := input.CleanOptionalName(field, s)
	if err == nil && notABranch.MatchString(s) {
		err = fault.Invalid(field, "invalid_value", "cannot be %s, which git does not take as a branch; give a name such as main", say.Quote(s))
	}
	return s, err
}

func checkCommit(field, id string) error {
	if n := len(id); n > 0 && (n < 7 || n > 64 || strings.Trim(id, "0123456789abcdef") != "") {
		return fault.Invalid(field, "invalid_value", "must be a git commit's id: 7 to 64 lower-case hex digits")
	}
	return nil
}

// CheckLink accepts an address that a page may link to, or "".
func CheckLink(field, link string) error {
	address, err := url.Parse(link)
	if link != "" && (err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || address.User != nil) {
		return fault.Invalid(field, "invalid_value", "must be an http or https link, with no user or password in it")
	}
	return input.CheckChars(field, link, maxLinkChars)
}

// cleanPaths returns patterns from the top of a workspace, without a leading ./ or a trailing /.
func cleanPaths(given []string) ([]string, error) {
	names, err := input.CleanNames("paths", given)
	paths := []string{}
	for i, name := range names {
		pattern := slashpath.Clean(name)
		if _, bad := slashpath.Match(pattern, ""); bad != nil || slashpath.IsAbs(pattern) || slices.Contains(strings.Split(pattern, "/"), "..") {
			return nil, fault.Invalid(fmt.Sprintf("paths[%d]", i), "invalid_value", "cannot be %s; give a file, a folder or a pattern inside the workspace, such as docs/**/*.md", say.Quote(name))
		}
		if !slices.Contains(paths, pattern) {
			paths = append(paths, pattern)
		}
	}
	return paths, err
}
