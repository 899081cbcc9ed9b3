package webhooks

import (
	"errors"
	"net/netip"
	"slices"
	"syscall"

	"github.com/planboard-dev/planboard/internal/internet"
)

// Guard keeps webhooks from reaching into the server's own network. Its ranges are those that the operator
// has allowed all the same.
type Guard []netip.Prefix

var errAddressRefused = errors.New("the address is private, loopback or link-local; the server's operator can allow it with --webhook-allow")

// Permits reports whether a webhook may connect to an address.
func (g Guard) Permits(address netip.Addr) bool {
	return internet.IsPublic(address) || slices.ContainsFunc(g, func(p netip.Prefix) bool { return p.Contains(internet.Plain(address)) })
}

// control judges each address as it is dialled, so that no answer from DNS can differ from the one checked.
func (g Guard) control(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !g.Permits(to.Addr()) {
		return errAddressRefused
	}
	return nil
}
