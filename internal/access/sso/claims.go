package sso

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

const googleIssuer = "https://accounts.google.com"

// entraIssuer finds the tenant in an issuer of Entra ID.
var entraIssuer = regexp.MustCompile(`/([0-9a-fA-F-]{36})/(v2\.0/?)?$`)

// profile holds the claims that may come from the UserInfo endpoint too.
type profile struct {
	Name     string `json:"name"`
	Email    string `json:"email"`
	Verified any    `json:"email_verified"`
}

// claims are those of an ID token.
type claims struct {
	profile
	// HostedDomain is Google's: the domain of the organisation that manages the account. A personal account has none.
	HostedDomain string `json:"hd"`
	// Tenant and DomainVerified are Entra's, which sends no email_verified.
	Tenant         string `json:"tid"`
	DomainVerified any    `json:"xms_edov"`
}

// isTrue reads a flag, which providers send in several ways.
func isTrue(claim any) bool {
	return slices.Contains([]string{"true", "1"}, strings.ToLower(fmt.Sprint(claim)))
}

// saysIfVerified reports whether there is no need to ask the UserInfo endpoint.
func (c claims) saysIfVerified() bool { return c.Verified != nil || c.DomainVerified != nil }

// checkTenant refuses a token of another tenant than the issuer's. Entra signs those of all its tenants with the same keys.
func (s Settings) checkTenant(said claims) error {
	if found := entraIssuer.FindStringSubmatch(s.Issuer); found != nil && said.Tenant != "" && !strings.EqualFold(found[1], said.Tenant) {
		return fmt.Errorf("the ID token is from the tenant %.40q, and --oidc-issuer names another", said.Tenant)
	}
	return nil
}

func (s Settings) identity(subject string, said claims) auth.Identity {
	id := auth.Identity{Key: s.Issuer + " " + subject, Name: said.Name, Email: said.Email}
	id.EmailVerified, id.Doubt = s.vouches(said)
	if len(s.Domains) > 0 {
		id.Role = cmp.Or(s.Role, wire.RoleMember)
		id.Barred = !id.EmailVerified || !s.allows(domainOf(said.Email)) || said.HostedDomain != "" && !s.allows(said.HostedDomain)
	}
	return id
}

// vouches reports whether the provider knows that the address is theirs. If not, it may say why.
func (s Settings) vouches(said claims) (verified bool, doubt string) {
	switch {
	case said.DomainVerified != nil:
		return isTrue(said.DomainVerified), ""
	case said.Verified == nil && said.Tenant != "":
		return false, "your provider has not verified your email address; ask its admin to add the optional claims email and xms_edov to this app’s ID token"
	case s.Issuer == googleIssuer && said.HostedDomain == "" && domainOf(said.Email) != "gmail.com":
		// Google checked the address once, when the account was made. Its owner may have left the company since.
		return false, "this is a personal Google account, so Google does not vouch for its address; use your work account"
	}
	return isTrue(said.Verified), ""
}

func (s Settings) allows(domain string) bool {
	return slices.ContainsFunc(s.Domains, func(allowed string) bool { return cleanDomain(allowed) == cleanDomain(domain) })
}

func cleanDomain(domain string) string { return strings.TrimPrefix(auth.FoldEmail(domain), "@") }

func domainOf(email string) string {
	return cleanDomain(email[strings.LastIndexByte(email, '@')+1:])
}
