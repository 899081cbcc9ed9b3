// Package ssotest is a stand-in for an OpenID Connect provider, on loopback. It signs in whoever its claims say, and
// insists on PKCE.
package ssotest

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"github.com/planboard-dev/planboard/internal/access/sso"
)

// Code is the code with which the provider sends a browser back.
const Code = "the-code"

const (
	clientID      = "board"
	clientSecret  = "shh"
	accessToken   = "the-access-token"
	keyID         = "the-key"
	discoveryPath = "/.well-known/openid-configuration"
)

// Provider serves one sign-in at a time.
type Provider struct {
	url, issuer string
	key         *ecdsa.PrivateKey

	mu       sync.Mutex
	claims   string
	userInfo string
	asked    url.Values
}

// Start returns a provider that lasts as long as the test.
func Start(t *testing.T) *Provider {
	t.Helper()
	return StartAs(t, "")
}

// StartAs is Start for a provider that calls itself issuer, such as Google's. Its client must use Transport.
func StartAs(t *testing.T, issuer string) *Provider {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	p, routes := &Provider{key: key}, http.NewServeMux()
	routes.Handle("/keys", &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: keyID, Algorithm: oidc.ES256}}})
	routes.HandleFunc(discoveryPath, p.describe)
	routes.HandleFunc("/auth", p.authorize)
	routes.HandleFunc("/token", p.redeem)
	routes.HandleFunc("/userinfo", p.tellUserInfo)
	server := httptest.NewUnstartedServer(routes)
	p.url = "http://" + server.Listener.Addr().String()
	p.issuer = cmp.Or(issuer, p.url)
	server.Start()
	t.Cleanup(server.Close)
	return p
}

// Settings are those of a client that the provider knows.
func (p *Provider) Settings(domains ...string) sso.Settings {
	return sso.Settings{Issuer: p.issuer, ClientID: clientID, ClientSecret: clientSecret, Domains: domains}
}

// Transport takes every request to the provider, whatever host it names.
func (p *Provider) Transport() http.RoundTripper { return transport{p} }

type transport struct{ *Provider }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Scheme, r.URL.Host = "http", strings.TrimPrefix(t.url, "http://")
	if strings.HasSuffix(r.URL.Path, discoveryPath) {
		r.URL.Path = discoveryPath
	}
	return http.DefaultTransport.RoundTrip(r)
}

// SetClaims gives the members of a JSON object, to be laid over those of a good ID token.
func (p *Provider) SetClaims(claims string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.claims = claims
}

// SetUserInfo gives the answer of the UserInfo endpoint.
func (p *Provider) SetUserInfo(info string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.userInfo = info
}

func (p *Provider) describe(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintf(w, `{"issuer": %[2]q, "authorization_endpoint": "%[1]s/auth", "token_endpoint": "%[1]s/token", "jwks_uri": "%[1]s/keys",
		"userinfo_endpoint": "%[1]s/userinfo", "id_token_signing_alg_values_supported": ["ES256"]}`, p.url, p.issuer)
}

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked = r.URL.Query()
	http.Redirect(w, r, p.asked.Get("redirect_uri")+"?code="+Code+"&state="+p.asked.Get("state"), http.StatusFound)
}

func (p *Provider) redeem(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	_, secret, _ := r.BasicAuth()
	challenge := oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier"))
	if secret != clientSecret || challenge != p.asked.Get("code_challenge") {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error": "invalid_grant", "error_description": "%s is no good"}`, Code) // some providers repeat it
		return
	}
	claims := fmt.Sprintf(`{"iss": %q, "aud": %q, "exp": %d, "nonce": %q, "sub": "1", "name": "Tester", "email_verified": true, %s}`,
		p.issuer, clientID, time.Now().Add(time.Hour).Unix(), p.asked.Get("nonce"), p.claims)
	fmt.Fprintf(w, `{"access_token": %q, "id_token": %q}`, accessToken, oidctest.SignIDToken(p.key, keyID, oidc.ES256, claims))
}

func (p *Provider) tellUserInfo(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.Header.Get("Authorization") == "Bearer "+accessToken {
		fmt.Fprint(w, p.userInfo)
	}
}
