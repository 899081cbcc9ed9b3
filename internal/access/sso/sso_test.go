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

// posingAs returns a client of a provider that has another's issuer.
func posingAs(t *testing.T, issuer string, domains ...string) (*ssotest.Provider, *sso.Provider) {
	provider := ssotest.StartAs(t, issuer)
	client := sso.New(provider.Settings(domains...))
	client.UseTransport(provider.Transport())
	return provider, client
}

func verdict(t *testing.T, provider *ssotest.Provider, client *sso.Provider, claims string) string {
	t.Helper()
	provider.SetClaims(claims)
	id, err := client.Finish(t.Context(), callback, ssotest.Code, visit(t, client))
	if err != nil {
		return err.Error()
	}
	expect.Equal(t, "key", id.Key, provider.Settings().Issuer+" 1")
	return fmt.Sprintf("verified %t, barred %t. %s", id.EmailVerified, id.Barred, id.Doubt)
}

func TestGoogleVouchesOnlyForTheAddressesThatItHosts(t *testing.T) {
	t.Parallel()
	const google = "https://accounts.google.com"
	provider, client := posingAs(t, google, "example.com")
	for claims, want := range map[string]string{
		`"email": "ana@example.com", "hd": "example.com"`:                               "verified true, barred false",
		`"email": "ana@example.com", "hd": "example.com", "iss": "accounts.google.com"`: "verified true, barred false",
		`"email": "ana@example.com"`:                                                    "verified false, barred true. this is a personal Google account",
		`"email": "ana@example.com", "hd": "other.test"`:                                "barred true",
		`"email": "ana@example.com", "hd": "example.com", "email_verified": false`:      "verified false, barred true",
		`"email": "ana@gmail.com"`:                                                      "verified true, barred true",
	} {
		expect.Contains(t, verdict(t, provider, client, claims), want)
	}
	provider, client = posingAs(t, google)
	expect.Contains(t, verdict(t, provider, client, `"email": "ana@gmail.com"`), "verified true, barred false")
	expect.Contains(t, verdict(t, provider, client, `"email": "ana@example.com"`), "verified false, barred false")
}

func TestEntraVouchesByItsOwnClaimsAndForOneTenant(t *testing.T) {
	t.Parallel()
	const tenant, other = "aaaabbbb-0000-cccc-1111-dddd2222eeee", "bbbbcccc-1111-dddd-2222-eeee3333ffff"
	const ana = `"email": "ana@example.com", "email_verified": null, "tid": "` + tenant + `"`
	provider, client := posingAs(t, "https://entra.invalid/"+tenant+"/v2.0", "example.com")
	provider.SetUserInfo(`{"sub": "1", "email": "ana@example.com"}`)
	for claims, want := range map[string]string{
		ana + `, "xms_edov": true`:  "verified true, barred false",
		ana + `, "xms_edov": "1"`:   "verified true, barred false",
		ana + `, "xms_edov": false`: "verified false, barred true",
		ana:                         "add the optional claims email and xms_edov",
		ana + `, "xms_edov": true, "email": "guest@other.test"`:                       "verified true, barred true",
		ana + `, "xms_edov": true, "tid": "` + other + `"`:                            "names another",
		ana + `, "xms_edov": true, "iss": "https://entra.invalid/` + other + `/v2.0"`: "different provider",
	} {
		expect.Contains(t, verdict(t, provider, client, claims), want)
	}
}

func TestAnIssuerForEveryTenantIsRefusedWithTheFix(t *testing.T) {
	t.Parallel()
	provider := ssotest.StartAs(t, "https://entra.invalid/{tenantid}/v2.0")
	client := sso.New(sso.Settings{Issuer: "https://entra.invalid/common/v2.0"})
	client.UseTransport(provider.Transport())
	_, _, err := client.Begin(t.Context(), callback)
	expect.Contains(t, fmt.Sprint(err), "--oidc-issuer", "your tenant's id")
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
