package ui_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/testkit/ssotest"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// provider is a server, and the identity provider that it trusts.
type provider struct {
	*webtest.Server
	t      *testing.T
	issuer *ssotest.Provider
}

func startWithProvider(t *testing.T, domains ...string) *provider {
	t.Parallel()
	p := &provider{t: t, issuer: ssotest.Start(t)}
	p.Server = webtest.Start(t, func(s *web.Settings) { s.OIDC = p.issuer.Settings(domains...) })
	p.Invite("admin", wire.RoleAdmin)
	return p
}

func (p *provider) signIn(v visitor, claims string) page {
	p.t.Helper()
	p.issuer.SetClaims(claims)
	return v.get("/signin/oidc?next=/profile")
}

func (p *provider) stranger() visitor { return newVisitor(p.t, p.Server, "") }

func TestSingleSignOnAdmitsOnlyVerifiedAddressesInTheAllowedDomains(t *testing.T) {
	p := startWithProvider(t, "Example.com")
	p.stranger().get("/signin").is(http.StatusOK, "Continue with single sign-on")
	for claims, refusal := range map[string]string{
		`"email": "admin@example.com", "email_verified": false`: "has not verified",
		`"email": "admin@example.com", "email_verified": null`:  "has not verified",
		`"email": "new@notexample.com"`:                         "not in a domain",
		`"email": "new@example.com.evil.test"`:                  "not in a domain",
		`"email": "new@example.com", "nonce": "other"`:          "did not work",
		`"email": "new@example.com", "aud": "other"`:            "did not work",
		`"email": "new@example.com", "exp": 1`:                  "did not work",
	} {
		p.signIn(p.stranger(), claims).is(http.StatusForbidden, refusal)
	}
	p.stranger().get("/signin/oidc/callback?code=c&state=").is(http.StatusForbidden, "another browser")

	p.signIn(p.stranger(), `"email": "new@example.com"`).is(http.StatusOK, "new@example.com", "Member of this server")
	p.signIn(p.stranger(), `"email": "renamed@example.com"`).is(http.StatusOK, "new@example.com")
	p.signIn(p.stranger(), `"email": "new@example.com", "sub": "heir"`).is(http.StatusForbidden, "exists")
	p.signIn(p.stranger(), `"email": "ADMIN@example.com", "sub": "2", "email_verified": "true"`).is(http.StatusOK, "Admin of this server")
	p.Admin.Do("PATCH /people/new@example.com", `{"active": false}`)
	p.signIn(p.stranger(), `"email": "new@example.com"`).is(http.StatusForbidden, "deactivated")
}

func TestSingleSignOnAsksUserInfoForAClaimThatTheIDTokenLacks(t *testing.T) {
	p := startWithProvider(t, "example.com")
	told := func(info string) page {
		p.issuer.SetUserInfo(info)
		return p.signIn(p.stranger(), `"email": "admin@example.com", "email_verified": null`)
	}
	told(`{"sub": "other", "email": "new@example.com", "email_verified": true}`).is(http.StatusForbidden, "has not verified")
	told(`{"sub": "1", "email": "new@example.com", "email_verified": false}`).is(http.StatusForbidden, "has not verified")
	told(`{"sub": "1", "email_verified": true}`).is(http.StatusForbidden, "has not verified")
	told(`{"sub": "1", "email": "new@example.com", "email_verified": true}`).is(http.StatusOK, "new@example.com", "Member of this server")
}

func TestSingleSignOnDoesNotJoinAnAccountWhoseAddressWasOnlyTyped(t *testing.T) {
	p := startWithProvider(t)
	const claims = `"email": "typed@example.com"`
	p.signIn(p.stranger(), claims).is(http.StatusForbidden, "ask an admin to invite")

	typist := p.stranger()
	link := newVisitor(t, p.Server, webtest.AdminToken).post("/invitations").secret()
	typist.get(link).submit("/invitation", "name", "Typist", "email", "typed@example.com", "password", webtest.Password)
	p.signIn(p.stranger(), claims).is(http.StatusForbidden, "sign in with its password")
	p.signIn(typist, claims).is(http.StatusOK, "You can sign in with single sign-on")
	p.signIn(p.stranger(), claims).is(http.StatusOK, "Typist")

	p.Admin.Do("POST /invitations", `{"email": "invited@example.com", "role": "viewer"}`)
	p.signIn(p.stranger(), `"email": "invited@example.com", "sub": "2"`).is(http.StatusOK, "Viewer of this server")
}

// follow clicks the link that has a text, with the provider set to answer with claims.
func (p *provider) follow(from page, text, claims string) page {
	p.t.Helper()
	p.issuer.SetClaims(claims)
	links, targets := from.with("href")
	i := slices.IndexFunc(links, func(link *html.Node) bool { return textOf(link) == text })
	if i < 0 {
		p.t.Fatalf("%s has no link %q", from.location, text)
	}
	return from.get(targets[i])
}

func (p *provider) withPassword(name string) visitor {
	v := p.stranger()
	v.get("/signin").submit("/signin", "email", name+"@example.com", "password", webtest.Password).is(http.StatusOK)
	return v
}

func (p *provider) accounts() string {
	return apptest.Join(webtest.All[wire.Account](p.Admin, "/people"), func(a wire.Account) string {
		return fmt.Sprint(a.Email, ":", a.Role, ":", a.SingleSignOn)
	})
}

func TestSingleSignOnJoinsTheAccountThatAskedWhateverItsAddress(t *testing.T) {
	const join, work = "Join this account to single sign-on", `"email": "v.ng@corp.test"`
	p := startWithProvider(t, "corp.test", "example.com")
	p.Invite("vic", wire.RoleViewer)
	p.Invite("bo", wire.RoleMember)
	vic, bo := p.withPassword("vic"), p.withPassword("bo")

	p.follow(vic.get("/profile"), join, `"email": "vic@elsewhere.test"`).is(http.StatusForbidden, "Not joined", "not in a domain")
	p.follow(vic.get("/profile"), join, `"email": "admin@example.com"`).is(http.StatusForbidden, "Not joined", "has another account here")
	p.issuer.SetClaims(work)
	vic.request(http.MethodGet, "/signin/oidc?next=/profile", "", "Sec-Fetch-Site", "cross-site").is(http.StatusOK, join)

	p.follow(vic.get("/profile"), join, work).is(http.StatusOK, "vic@example.com", "You can sign in with single sign-on")
	p.signIn(vic, work).is(http.StatusOK, "vic@example.com")
	p.signIn(p.stranger(), work).is(http.StatusOK, "vic@example.com", "Viewer of this server")
	p.signIn(vic, `"email": "other@corp.test", "sub": "2"`).is(http.StatusForbidden, "joined to someone else")
	p.follow(bo.get("/profile"), join, work).is(http.StatusForbidden, "has another account here")
	bo.get("/profile").is(http.StatusOK, "bo@example.com")
	expect.Equal(t, "accounts", p.accounts(), "admin@example.com:admin:false bo@example.com:member:false vic@example.com:viewer:true")
}

func TestSigningOutAtTheProvidersDoorJoinsNothing(t *testing.T) {
	p := startWithProvider(t, "corp.test")
	p.issuer.SetClaims(`"email": "new@corp.test"`)
	admin := p.withPassword("admin")
	admin.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	atProvider := admin.get("/signin/oidc").header.Get("Location")
	admin.client.CheckRedirect = nil
	admin.post("/signout")
	admin.url = ""
	admin.get(atProvider).is(http.StatusForbidden, "no longer signed in")
	expect.Equal(t, "accounts", p.accounts(), "admin@example.com:admin:false")
}

func TestAnInvitationAcceptedBySingleSignOnGivesItsRoleOrSaysWhyNot(t *testing.T) {
	const signOn = "Continue with single sign-on"
	p := startWithProvider(t, "corp.test")
	invite := func(email string) page {
		made := webtest.OK[wire.Invitation](p.Admin.Do("POST /invitations", wire.NewInvitation{Email: email, Role: wire.RoleViewer}))
		return p.stranger().get(strings.TrimPrefix(made.URL, p.URL))
	}
	refused := p.follow(invite("vic@corp.test"), signOn, `"email": "v.ng@corp.test"`)
	refused.is(http.StatusForbidden, "for vic@corp.test", "as v.ng@corp.test", "Create account")
	expect.Equal(t, "accounts", p.accounts(), "admin@example.com:admin:false")
	p.follow(refused, signOn, `"email": "Vic@corp.test"`).is(http.StatusOK)

	open := invite("")
	p.follow(open, signOn, `"email": "wu@corp.test", "sub": "2"`).is(http.StatusOK)
	p.follow(open, signOn, `"email": "xi@corp.test", "sub": "3"`).is(http.StatusForbidden, "link was used")
	expect.Equal(t, "accounts", p.accounts(), "admin@example.com:admin:false vic@corp.test:viewer:true wu@corp.test:viewer:true")
}

func TestAnAddressThatTheProviderDoesNotVouchForClaimsNothing(t *testing.T) {
	const claims = `"email": "admin@example.com", "email_verified": false`
	p := startWithProvider(t)
	p.signIn(p.stranger(), claims).is(http.StatusForbidden, "has not verified")
	made := webtest.OK[wire.Invitation](p.Admin.Do("POST /invitations", `{}`))
	p.follow(p.stranger().get(strings.TrimPrefix(made.URL, p.URL)), "Continue with single sign-on", claims).is(http.StatusForbidden, "has not verified")

	// Its owner can still join it, having shown the password.
	p.signIn(p.withPassword("admin"), claims).is(http.StatusOK, "You can sign in with single sign-on")
	p.signIn(p.stranger(), claims).is(http.StatusOK, "Admin of this server")
}

func TestSingleSignOnGivesNobodyANameInUse(t *testing.T) {
	p := startWithProvider(t, "example.com")
	p.Admin.NewToken(wire.NewToken{Name: "builder"})
	p.signIn(p.stranger(), `"email": "new@example.com", "name": "builder"`).is(http.StatusOK, "N new@example.com")
	p.signIn(p.stranger(), `"email": "ana@example.com", "name": "Ana", "sub": "2"`).is(http.StatusOK, "A Ana")
	p.signIn(p.stranger(), `"email": "other@example.com", "name": "ANA", "sub": "4"`).is(http.StatusOK, "O other@example.com")

	p.Admin.NewToken(wire.NewToken{Name: "bot@example.com"})
	p.signIn(p.stranger(), `"email": "bot@example.com", "name": "builder", "sub": "3"`).is(http.StatusConflict, "the name of an agent")
	for _, person := range webtest.All[wire.Account](p.Admin, "/people") {
		if person.Name == "builder" || person.Name == "bot@example.com" {
			t.Errorf("%s is called %s", person.Email, person.Name)
		}
	}
}
