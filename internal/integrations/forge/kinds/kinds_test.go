package kinds

import (
	"errors"
	"net/http"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestOpenNamesTheFieldThatIsWrong(t *testing.T) {
	const site = "https://forge.example.com"
	for _, c := range [][5]string{
		{GitHub, site + "/", "t", "my-org/shop.js", ""},
		{GitLab, site + "/gitlab", "t", "group/sub/shop", ""},
		{"bitbucket", site, "t", "a/b", "kind"},
		{GitHub, "github.com", "t", "a/b", "url"},
		{GitHub, "ssh://forge.example.com", "t", "a/b", "url"},
		{GitHub, "https://me:secret@forge.example.com", "t", "a/b", "url"},
		{GitHub, site + "?", "t", "a/b", "url"},
		{GitHub, site, "", "a/b", "token"},
		{GitHub, site, "t\n", "a/b", "token"},
		{GitHub, site, "t", "shop", "path"},
		{Gitea, site, "t", "a/b/c", "path"},
		{GitLab, site, "t", "a/../b", "path"},
		{GitHub, site, "t", "a/b?x", "path"},
	} {
		field := ""
		_, err := Open(c[0], c[1], c[2], c[3])
		if bad, ok := errors.AsType[*BadInput](err); ok {
			field = bad.Field
		}
		if field != c[4] {
			t.Errorf("%q gives %v", c, err)
		}
	}
}

func TestSigned(t *testing.T) {
	// Test case 2 of RFC 4231.
	const secret, body, mac = "Jefe", "what do ya want for nothing?", "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
	for _, c := range [][3]string{
		{GitHub, "X-Hub-Signature-256", "sha256=" + mac},
		{Gitea, "X-Gitea-Signature", mac},
		{Gitea, "X-Forgejo-Signature", mac},
		{GitLab, "X-Gitlab-Token", secret},
	} {
		kind, header := c[0], http.Header{c[1]: {c[2]}}
		expect.Equal(t, c[1], Signed(kind, header, []byte(body), secret), true)
		expect.Equal(t, c[1]+" with another secret", Signed(kind, header, []byte(body), "other"), false)
		expect.Equal(t, c[1]+" with another body", Signed(kind, header, []byte("other"), secret), kind == GitLab)
		expect.Equal(t, c[1]+" left out", Signed(kind, nil, []byte(body), secret), false)
		expect.Equal(t, c[1]+" left out, with no secret", Signed(kind, nil, []byte(body), ""), false)
	}
}
