// Package kinds chooses the client for a kind of forge.
package kinds

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/gitea"
	"github.com/planboard-dev/planboard/internal/integrations/forge/github"
	"github.com/planboard-dev/planboard/internal/integrations/forge/gitlab"
)

// The kinds of forge. Forgejo is of the kind Gitea.
const (
	GitHub = "github"
	GitLab = "gitlab"
	Gitea  = "gitea"
)

// BadInput is a setting that cannot be right, whatever the forge would say.
type BadInput struct {
	Field string // "kind", "url", "token" or "path"
	Fix   string // goes on from the field's name
}

func (e *BadInput) Error() string { return e.Field + " " + e.Fix }

type client interface {
	forge.Repository
	WhoAmI(ctx context.Context) (forge.Account, error)
}

// Open returns a repository, and sends no request. Keep the value: it holds the answers that make later requests
// conditional, and is safe for concurrent use. An error is a *BadInput.
func Open(kind, address, token, path string) (forge.Repository, error) {
	repository, err := open(kind, address, token, path)
	if err != nil {
		return nil, err
	}
	if err := checkPath(kind, path); err != nil {
		return nil, err
	}
	return repository, nil
}

// WhoAmI tests a token, and returns its account. An error is a *BadInput or a *forge.Error.
func WhoAmI(ctx context.Context, kind, address, token string) (forge.Account, error) {
	site, err := open(kind, address, token, "")
	if err != nil {
		return forge.Account{}, err
	}
	me, err := site.WhoAmI(ctx)
	if err == nil && me.Login == "" {
		err = &forge.Error{Cause: forge.Unreachable, Message: fmt.Sprintf("the answer from %s names no account; check the address and the kind", address)}
	}
	return me, err
}

var (
	tokenShape = regexp.MustCompile(`^[!-~]+$`)
	nameShape  = regexp.MustCompile(`^[\w.+-]+$`)
)

func open(kind, address, token, path string) (client, error) {
	site, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || (site.Scheme != "https" && site.Scheme != "http") || site.Hostname() == "" || site.User != nil || strings.ContainsAny(address, "?#") {
		return nil, &BadInput{"url", "must be the forge's address and no more, such as https://github.com"}
	}
	if !tokenShape.MatchString(token) {
		return nil, &BadInput{"token", "must be the token as the forge showed it, with no spaces"}
	}
	switch kind {
	case GitHub:
		return github.Open(site, token, path), nil
	case GitLab:
		return gitlab.Open(site, token, path), nil
	case Gitea:
		return gitea.Open(site, token, path), nil
	}
	return nil, &BadInput{"kind", "must be github, gitlab or gitea"}
}

func checkPath(kind, path string) error {
	names := strings.Split(path, "/")
	badName := slices.ContainsFunc(names, func(name string) bool { return !nameShape.MatchString(name) || name == "." || name == ".." })
	if badName || len(names) < 2 || (len(names) > 2 && kind != GitLab) {
		return &BadInput{"path", "must be owner/name, as in the repository's address; on GitLab it may have subgroups"}
	}
	return nil
}
