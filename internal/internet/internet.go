// Package internet tells an address on the internet from one on a private network, or on this machine.
package internet

import (
	"net/netip"
	"slices"
)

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

// Plain returns the IPv4 address that an IPv6 one stands for, if it does, and leaves out any zone.
func Plain(address netip.Addr) netip.Addr {
	if address = address.WithZone("").Unmap(); nat64.Contains(address) {
		return netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address
}

// IsPublic reports whether the internet routes to an address.
func IsPublic(address netip.Addr) bool {
	address = Plain(address)
	holds := func(p netip.Prefix) bool { return p.Contains(address) }
	return address.IsGlobalUnicast() && !address.IsPrivate() && (address.Is4() || holds(globalIPv6)) && !slices.ContainsFunc(notPublic, holds)
}
