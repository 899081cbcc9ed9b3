package sso_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/access/sso"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/testkit/ssotest"
	"github.com/planboard-dev/planboard/wire"
)

// callback is never called, since the browser stops at the redirect.
const callback = "https://board.invalid/signin/oidc/callback"

// visit begins a sign-in, and goes to the provider as a browser would.
func visit(t *testing.T, client *sso.Provider) sso.Attempt {
	t.Helper()
	address, attempt, err := client.Begin(t.Context(), callback)
	if err != nil {
		t.Fatal(err)
	}
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	res, err := browser.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	expect.Equal(t, "the way back", res.Header.Get("Location"), callback+"?code="+ssotest.Code+"&state="+attempt.State)
	return attempt
}

func TestWhoTheProviderSaysSomeoneIs(t *testing.T) {
	t.Parallel()
	const email = "new@example.com"
	for name, c := range map[string]struct {
		domains          []string
		role             wire.Role
		claims, userInfo string
		want             auth.Identity
	}{
		"with no domains, they need an invitation": {
			role: wire.RoleAdmin, claims: `"email": "new@example.com"`,
			want: auth.Identity{Email: email, EmailVerified: true},
		},
		"in a domain, however it is written": {
			domains: []string{"other.test", "@Example.com"}, claims: `"email": "new@example.com", "email_verified": "true"`,
			want: auth.Identity{Email: email, EmailVerified: true, Role: wire.RoleMember},
		},
		"in a subdomain": {
			domains: []string{"example.com"}, role: wire.RoleViewer, claims: `"email": "new@mail.example.com"`,
			want: auth.Identity{Email: "new@mail.example.com", EmailVerified: true, Role: wire.RoleViewer, Barred: true},
		},
		"not verified, whatever UserInfo says": {
			claims:   `"email": "new@example.com", "email_verified": false`,
			userInfo: `{"sub": "1", "email": "new@example.com", "email_verified": true}`,
			want:     auth.Identity{Email: email},
		},
		"verified by UserInfo, at the address that it gives": {
			claims:   `"email": "old@example.com", "email_verified": null`,
			userInfo: `{"sub": "1", "email": "new@example.com", "email_verified": true}`,
			want:     auth.Identity{Email: email, EmailVerified: true},
		},
		"UserInfo is about someone else": {
			claims:   `"email": "new@example.com", "email_verified": null`,
			userInfo: `{"sub": "2", "email": "other@example.com", "email_verified": true}`,
			want:     auth.Identity{Email: email},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			provider := ssotest.Start(t)
			provider.SetClaims(c.claims)
			provider.SetUserInfo(c.userInfo)
			settings := provider.Settings(c.domains...)
			settings.Role = c.role
			client := sso.New(settings)

			got, err := client.Finish(t.Context(), callback, ssotest.Code, visit(t, client))
			c.want.Key, c.want.Name = settings.Issuer+" 1", "Tester"
			expect.Equal(t, "error", err, nil)
			expect.Equal(t, "identity", got, c.want)
		})
	}
}

func TestAnIDTokenThatIsNotForThisSignInIsRefused(t *testing.T) {
	t.Parallel()
	provider := ssotest.Start(t)
	client := sso.New(provider.Settings())
	for claims, want := range map[string]string{
		`"nonce": "other"`:            "wrong nonce",
		`"sub": ""`:                   "no usable subject",
		`"aud": "other"`:              "audience",
		`"iss": "https://other.test"`: "different provider",
		`"exp": 1`:                    "expired",
	} {
		provider.SetClaims(claims)
		_, err := client.Finish(t.Context(), callback, ssotest.Code, visit(t, client))
		expect.Contains(t, fmt.Sprint(err), want)
	}
}

func TestARefusedCodeIsNotRepeatedInTheError(t *testing.T) {
	t.Parallel()
	client := sso.New(ssotest.Start(t).Settings())
	earlier := visit(t, client)
	visit(t, client)

	_, err := client.Finish(t.Context(), callback, ssotest.Code, earlier)
	expect.Contains(t, fmt.Sprint(err), "refused the code", "invalid_grant")
	expect.Equal(t, "it has the code", strings.Contains(fmt.Sprint(err), ssotest.Code), false)
}
