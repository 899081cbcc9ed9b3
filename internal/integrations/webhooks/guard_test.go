package webhooks

import (
	"net/netip"
	"strings"
	"testing"
	"time"
)

// These addresses are only judged. Nothing is dialled.
func TestTheGuardPermitsPublicAddressesAndWhatTheOperatorAllows(t *testing.T) {
	check := func(guard Guard, want bool, addresses string) {
		t.Helper()
		for address := range strings.FieldsSeq(addresses) {
			if guard.Permits(netip.MustParseAddr(address)) != want {
				t.Errorf("%v permits %s: want %v", guard, address, want)
			}
		}
	}
	check(nil, false, `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1
		198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 fec0::1 ff02::1
		::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1`)
	check(nil, true, `11.0.0.1 172.32.0.1 100.128.0.1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2600::1`)
	allowed := Guard{netip.MustParsePrefix("10.1.0.0/16")}
	check(allowed, true, `10.1.2.3 ::ffff:10.1.2.3 11.0.0.1`)
	check(allowed, false, `10.2.0.1 127.0.0.1`)
}

func TestBackoffDoublesToAnHourAndHeedsRetryAfter(t *testing.T) {
	for _, c := range []struct {
		failures    int
		asked, want time.Duration
	}{{0, 0, time.Second}, {3, 0, 8 * time.Second}, {500, 0, time.Hour}, {0, time.Minute, time.Minute}, {0, 100 * time.Hour, time.Hour}} {
		if got := (outcome{retryAfter: c.asked}).backoff(c.failures); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
