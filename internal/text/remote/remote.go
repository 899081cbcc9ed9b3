// Package remote reads the address of a git remote, or of a repository's page, as a place on a forge.
package remote

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// scpLike is the form user@host:path. A host of one letter is a Windows drive.
var scpLike = regexp.MustCompile(`^(?:[^@/]+@)?([^:/]{2,}):(.+)$`)

// Page returns the web page of a remote, without any user and password. It is nil for one that has none, such as a folder.
func Page(remote string) *url.URL {
	if parts := scpLike.FindStringSubmatch(remote); parts != nil && !strings.Contains(remote, "://") {
		remote = "ssh://" + parts[1] + "/" + strings.TrimPrefix(parts[2], "/")
	}
	address, err := url.Parse(remote)
	if err != nil || address.Host == "" {
		return nil
	}
	page := &url.URL{Scheme: address.Scheme, Host: address.Host, Path: strings.TrimSuffix(strings.TrimRight(address.Path, "/"), ".git")}
	if page.Scheme != "http" && page.Scheme != "https" {
		page.Scheme, page.Host = "https", address.Hostname()
	}
	return page
}

// Kind returns the kind of forge that a host's name suggests, or "".
func Kind(host string) wire.ForgeKind {
	has := func(word string) bool { return strings.Contains(strings.ToLower(host), word) }
	switch {
	case has("gitlab"):
		return wire.GitLab
	case has("github"), has(".ghe.com"):
		return wire.GitHub
	case has("gitea"), has("forgejo"), has("codeberg"):
		return wire.Gitea
	}
	return ""
}

// The errors of Join, each of which its caller words for its own field or flag.
var (
	ErrNoPage  = errors.New("it is not a repository on a forge")
	ErrNoKind  = errors.New("its host's name does not say which kind of forge it is")
	ErrNoToken = errors.New("the server has no token for its forge")
)

// Join returns the fields that join the repository at an address. They name the forge among the known ones that has it, or
// else set up a new one. kind may be "". A token replaces that of a known forge.
func Join(address string, kind wire.ForgeKind, token string, known []wire.Forge) (wire.RepoFields, error) {
	page := Page(strings.TrimSpace(address))
	if page == nil || strings.Count(page.Path, "/") < 2 {
		return wire.RepoFields{}, ErrNoPage
	}
	forge, path := find(page, known)
	if forge.Name == "" {
		if forge.Kind = cmp.Or(kind, Kind(page.Host)); forge.Kind == "" {
			return wire.RepoFields{}, ErrNoKind
		}
		forge.URL, path = split(page, forge.Kind)
		forge.Name, forge.NeedsToken = freeName(forge.Kind, page, known), true
	}
	fields := wire.RepoFields{Forge: forge.Name, Path: path}
	switch {
	case token != "":
		fields.SetForge = &wire.ForgeFields{Kind: forge.Kind, URL: forge.URL, Token: token}
	case forge.NeedsToken:
		return fields, ErrNoToken
	}
	return fields, nil
}

// find returns the forge that a page is on, and the page's path there.
func find(page *url.URL, known []wire.Forge) (wire.Forge, string) {
	for _, forge := range known {
		site := Page(forge.URL)
		if site == nil || !strings.EqualFold(site.Host, page.Host) {
			continue
		}
		if path, under := strings.CutPrefix(page.Path, site.Path+"/"); under {
			return forge, path
		}
	}
	return wire.Forge{}, ""
}

// split takes what comes before the owner and the name as a part of the site's address. On GitLab that is groups.
func split(page *url.URL, kind wire.ForgeKind) (site, path string) {
	parts, kept := strings.Split(page.Path, "/"), 1
	if kind != wire.GitLab {
		kept = len(parts) - 2
	}
	return page.Scheme + "://" + page.Host + strings.Join(parts[:kept], "/"), strings.Join(parts[kept:], "/")
}

var notInName = regexp.MustCompile(`[^0-9A-Za-z.]+`)

// freeName names a new forge for its kind or, if that is taken, for its host.
func freeName(kind wire.ForgeKind, page *url.URL, known []wire.Forge) string {
	taken := map[string]bool{}
	for _, forge := range known {
		taken[forge.Name] = true
	}
	if !taken[string(kind)] {
		return string(kind)
	}
	name := strings.Trim(notInName.ReplaceAllString(page.Host, "-"), "-.")
	for taken[name] {
		name += "-2"
	}
	return name
}
