package webhooks

import (
	"errors"
	"net/netip"
	"slices"
	"syscall"
)

// Guard keeps webhooks from reaching into the server's own network. Its ranges are those that the operator
// has allowed all the same.
type Guard []netip.Prefix

var errAddressRefused = errors.New("the address is private, loopback or link-local; the server's operator can allow it with --webhook-allow")

// notPublic holds what netip counts as global unicast, and the internet does not route as such.
var notPublic = prefixes(
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4",
	"2001::/23", "2001:db8::/32", "2002::/16", // with Teredo and 6to4, which carry an IPv4 address
)

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

// Permits reports whether a webhook may connect to an address.
func (g Guard) Permits(address netip.Addr) bool {
	if address = address.WithZone("").Unmap(); nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	holds := func(p netip.Prefix) bool { return p.Contains(address) }
	public := address.IsGlobalUnicast() && !address.IsPrivate() && (address.Is4() || holds(globalIPv6)) && !slices.ContainsFunc(notPublic, holds)
	return public || slices.ContainsFunc(g, holds)
}

// control judges each address as it is dialled, so that no answer from DNS can differ from the one checked.
func (g Guard) control(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !g.Permits(to.Addr()) {
		return errAddressRefused
	}
	return nil
}
