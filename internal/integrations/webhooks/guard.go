package webhooks

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"syscall"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/internet"
)

// Guard keeps webhooks from reaching into the server's own network. Its ranges are those that the operator
// has allowed all the same.
type Guard []netip.Prefix

// ErrAddressRefused is the guard's refusal.
var ErrAddressRefused = errors.New("the address is private, loopback or link-local; the server's operator can allow it with --webhook-allow")

// Permits reports whether a webhook may connect to an address.
func (g Guard) Permits(address netip.Addr) bool {
	return internet.IsPublic(address) || slices.ContainsFunc(g, func(p netip.Prefix) bool { return p.Contains(internet.Plain(address)) })
}

// control judges each address as it is dialled, so that no answer from DNS can differ from the one checked.
func (g Guard) control(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !g.Permits(to.Addr()) {
		return ErrAddressRefused
	}
	return nil
}

// CheckURL says early what the guard would say later. A name is judged only when it is dialled.
func (g Guard) CheckURL(field, text string) error {
	if err := input.CheckText(field, text, maxURLBytes); err != nil {
		return err
	}
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || input.CheckStorable(field, address.Host) != nil {
		return fault.Invalid(field, "invalid_value", "must look like https://example.com/hooks/planboard")
	}
	if ip, err := netip.ParseAddr(address.Hostname()); err == nil && !g.Permits(ip) {
		return fault.Invalid(field, "address_refused", "%v", ErrAddressRefused)
	}
	return nil
}
