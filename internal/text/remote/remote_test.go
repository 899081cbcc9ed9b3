package remote

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestAnAddressNamesItsForgeAndItsPath(t *testing.T) {
	known := []wire.Forge{
		{Name: "gitea", Kind: wire.Gitea, URL: "https://example.com/git"},
		{Name: "lost", Kind: wire.GitHub, URL: "https://code.example.org", NeedsToken: true},
	}
	for _, c := range []struct{ address, kind, token, want string }{
		{"git@github.com:acme/app.git", "", "t", "github acme/app github https://github.com"},
		{" https://me:secret@github.com/acme/app/ ", "", "t", "github acme/app github https://github.com"},
		{"ssh://git@gitlab.example.com:2222/acme/web/app.git", "", "t", "gitlab acme/web/app gitlab https://gitlab.example.com"},
		{"http://127.0.0.1:3000/tea/acme/app", "gitea", "t", "127.0.0.1-3000 acme/app gitea http://127.0.0.1:3000/tea"},
		{"https://example.com/git/acme/app.git", "", "", "gitea acme/app"},
		{"https://example.com/git/acme/app.git", "", "t", "gitea acme/app gitea https://example.com/git"},
		{"https://code.example.org/acme/app", "", "", ErrNoToken.Error()},
		{"https://github.com/acme/app", "", "", ErrNoToken.Error()},
		{"https://example.net/acme/app", "", "t", ErrNoKind.Error()},
		{"https://github.com/acme", "", "t", ErrNoPage.Error()},
		{"/srv/git/app.git", "", "t", ErrNoPage.Error()},
	} {
		fields, err := Join(c.address, wire.ForgeKind(c.kind), c.token, known)
		got := fields.Forge + " " + fields.Path
		if fields.SetForge != nil {
			got += fmt.Sprint(" ", fields.SetForge.Kind, " ", fields.SetForge.URL)
		}
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.address, got, c.want)
		}
	}
}
