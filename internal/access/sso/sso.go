// Package sso asks an OpenID Connect provider who someone is, by the code flow with PKCE.
package sso

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

const providerWait = 15 * time.Second

// Settings name a provider. With no issuer there is none.
type Settings struct {
	Issuer, ClientID, ClientSecret string
	// Domains are the only ones that may sign in, and get an account of Role by doing so. With none,
	// any address may, but needs an account or an invitation.
	Domains []string
	Role    wire.Role
}

// Provider is one identity provider.
type Provider struct {
	settings   Settings
	http       *http.Client
	discovered atomic.Pointer[oidc.Provider]
}

// New returns a Provider, or nil if the settings name none. It is first called at the first sign-in, so
// that its being down cannot stop a server.
func New(settings Settings) *Provider {
	if settings.Issuer == "" {
		return nil
	}
	return &Provider{settings: settings, http: &http.Client{Timeout: providerWait}}
}

// Attempt is the secrets of one sign-in, which the browser keeps until the provider sends it back.
type Attempt struct{ State, Nonce, Verifier string }

func (p *Provider) discover(ctx context.Context, callback string) (*oidc.Provider, *oauth2.Config, error) {
	provider := p.discovered.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(ctx, p.settings.Issuer); err != nil {
			return nil, nil, discoveryFailed(err)
		}
		p.discovered.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: p.settings.ClientID, ClientSecret: p.settings.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: callback, Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}, nil
}

func discoveryFailed(err error) error {
	mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err)
	switch {
	case !ok:
		return fmt.Errorf("discover the provider: %w", err)
	case strings.Contains(mismatch.Discovered, "{tenantid}"):
		return fmt.Errorf("this issuer stands for every tenant of Entra ID; set --oidc-issuer to %.200q, with your tenant's id", mismatch.Discovered)
	}
	return fmt.Errorf("the provider calls itself %.200q; if that is the one that you mean, set --oidc-issuer to it", mismatch.Discovered)
}

// Begin returns the address at the provider to send a browser to.
func (p *Provider) Begin(ctx context.Context, callback string) (string, Attempt, error) {
	_, config, err := p.discover(oidc.ClientContext(ctx, p.http), callback)
	if err != nil {
		return "", Attempt{}, err
	}
	a := Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	options := []oauth2.AuthCodeOption{oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)}
	if p.settings.Issuer == googleIssuer && len(p.settings.Domains) > 0 && !p.settings.allows("gmail.com") {
		options = append(options, oauth2.SetAuthURLParam("hd", "*")) // so that Google offers work accounts
	}
	return config.AuthCodeURL(a.State, options...), a, nil
}

// Finish trades the code that the browser came back with for an identity.
func (p *Provider) Finish(ctx context.Context, callback, code string, a Attempt) (none auth.Identity, err error) {
	ctx = oidc.ClientContext(ctx, p.http)
	provider, config, err := p.discover(ctx, callback)
	if err != nil {
		return none, err
	}
	token, err := config.Exchange(ctx, code, oauth2.VerifierOption(a.Verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // its text may repeat the code
		return none, fmt.Errorf("the provider refused the code: %s %.60q", refused.Response.Status, refused.ErrorCode)
	} else if err != nil {
		return none, fmt.Errorf("redeem the code: %w", err)
	}
	raw, _ := token.Extra("id_token").(string)
	id, err := provider.Verifier(&oidc.Config{ClientID: p.settings.ClientID}).Verify(ctx, raw)
	if err != nil {
		return none, fmt.Errorf("verify the ID token: %w", err)
	}
	if id.Nonce != a.Nonce || id.Subject == "" || input.CheckText("sub", id.Subject, 1<<10) != nil {
		return none, errors.New("the ID token has the wrong nonce, or no usable subject")
	}
	var said claims
	if err := id.Claims(&said); err != nil {
		return none, fmt.Errorf("read the ID token: %w", err)
	}
	if err := p.settings.checkTenant(said); err != nil {
		return none, err
	}
	if !said.saysIfVerified() { // the code flow lets a provider give these only on request
		if info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token)); err == nil && info.Subject == id.Subject {
			said.Email = ""
			_ = info.Claims(&said.profile) // UserInfo has parsed it
		}
	}
	return p.settings.identity(id.Subject, said), nil
}
