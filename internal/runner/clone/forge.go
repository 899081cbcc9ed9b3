package clone

import (
	"cmp"
	"net/url"

	"github.com/planboard-dev/planboard/internal/text/remote"
	"github.com/planboard-dev/planboard/wire"
)

// forge is the web site of a repository's remote. The zero forge is none.
type forge struct {
	page   string
	gitLab bool // GitHub and Gitea open a pull request at the same address
}

func (c *Clone) findForge() forge {
	kind := c.settings["planboard.forge"]
	address, _ := c.Line("remote", "get-url", "--", c.Remote)
	if found := forgeAt(address, kind); found.page != "" {
		return found
	}
	return forgeAt(c.address(), kind) // as it is before insteadOf leads it to a local mirror
}

// PullRequestURL returns the link that opens a pull request for a branch, or "" if the remote has no web site.
func (c *Clone) PullRequestURL(base, branch string) string {
	return c.forge.pullRequestURL(base, branch)
}

// forgeAt leaves out any user and password. kind may say gitlab for a host whose name does not.
func forgeAt(address, kind string) forge {
	page := remote.Page(address)
	if page == nil {
		return forge{}
	}
	return forge{page: page.String(), gitLab: cmp.Or(wire.ForgeKind(kind), remote.Kind(page.Host)) == wire.GitLab}
}

func (f forge) pullRequestURL(base, branch string) string {
	switch {
	case f.page == "":
		return ""
	case f.gitLab:
		return f.page + "/-/merge_requests/new?" + url.Values{"merge_request[source_branch]": {branch}, "merge_request[target_branch]": {base}}.Encode()
	}
	return f.page + (&url.URL{Path: "/compare/" + base + "..." + branch, RawQuery: "expand=1"}).String()
}
