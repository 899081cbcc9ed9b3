package ui_test

import (
	"net/http"
	"testing"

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

func TestSingleSignOnGivesNobodyAnAgentsName(t *testing.T) {
	p := startWithProvider(t, "example.com")
	p.Admin.NewToken(wire.NewToken{Name: "builder"})
	p.signIn(p.stranger(), `"email": "new@example.com", "name": "builder"`).is(http.StatusOK, "N new@example.com")
	p.signIn(p.stranger(), `"email": "ana@example.com", "name": "Ana", "sub": "2"`).is(http.StatusOK, "A Ana")

	p.Admin.NewToken(wire.NewToken{Name: "bot@example.com"})
	p.signIn(p.stranger(), `"email": "bot@example.com", "name": "builder", "sub": "3"`).is(http.StatusConflict, "the name of an agent")
	for _, person := range webtest.All[wire.Account](p.Admin, "/people") {
		if person.Name == "builder" || person.Name == "bot@example.com" {
			t.Errorf("%s is called %s", person.Email, person.Name)
		}
	}
}
