package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func hosts(t *testing.T, texts ...string) (all []Host) {
	t.Helper()
	for _, text := range texts {
		host, err := ParseHost(text)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, host)
	}
	return all
}

func TestARuleCoversItsOwnHostAndPort(t *testing.T) {
	for rule, answers := range map[string]map[string]bool{
		"Example.test.":    {"example.test:443": true, "example.test:22": true, "a.example.test:443": false, "myexample.test:443": false},
		"example.test:443": {"EXAMPLE.test:443": true, "example.test:80": false},
		"*.example.test":   {"a.b.example.test:443": true, "example.test:443": false, "myexample.test:443": false},
		"*.0.0.1":          {"127.0.0.1:80": false},
		"localhost:81":     {"127.0.0.1:81": true, "[::1]:81": true, "[::ffff:127.0.0.1]:81": true, "127.0.0.2:81": false, "localhost:82": false},
	} {
		for asked, want := range answers {
			if pair := hosts(t, rule, asked); pair[0].covers(pair[1]) != want {
				t.Errorf("%s covers %s: want %v", rule, asked, want)
			}
		}
	}
	for _, text := range []string{"", "*", "https://example.test", "example.test:0", "example.test:65536", "a b", "a;b", "a/b", "a.*.test", "[fe80::1%eth0]:80"} {
		if _, err := ParseHost(text); err == nil {
			t.Errorf("%q is taken for a host", text)
		}
	}
}

func TestAnAllowedNameDoesNotLeadToAPrivateAddress(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port := uint16(listener.Addr().(*net.TCPAddr).Port)
	var lookedUp, told []string
	g := &gate{
		rules: hosts(t, "named.test"), board: Host{"board.test", 1},
		refused: func(r *Refusal) { told = append(told, r.Error()) },
		lookUp: func(_ context.Context, _, name string) ([]netip.Addr, error) {
			lookedUp = append(lookedUp, name)
			return []netip.Addr{netip.MustParseAddr("::ffff:127.0.0.1")}, nil
		},
	}
	for _, name := range []string{"named.test", "named.test", "other.test"} {
		if _, err := g.dial(t.Context(), Host{name, port}); err == nil {
			t.Fatalf("%s was reached", name)
		}
	}
	expect.Same(t, fmt.Sprint(len(told), lookedUp), "2 [named.test named.test]")
	expect.Contains(t, told[0], "private address", "--allow-host "+listener.Addr().String())

	g.rules = hosts(t, "named.test", listener.Addr().String())
	conn, err := g.dial(t.Context(), Host{"named.test", port})
	if err != nil {
		t.Fatal(err)
	}
	_ = conn.Close()

	g.board.Port = port
	if _, err := g.dial(t.Context(), Host{"named.test", port}); !errors.Is(err, errBoardByAnotherName) {
		t.Fatalf("a tunnel to the board gave %v", err)
	}
	for i := range 2 * MaxRefusals {
		_, _ = g.dial(t.Context(), Host{fmt.Sprint("host", i, ".test"), port})
	}
	expect.Same(t, len(told), MaxRefusals)
}

func TestARefusalToStartSaysWhatToSet(t *testing.T) {
	for name, value := range map[string]string{
		"user.max_user_namespaces": "0", "kernel.unprivileged_userns_clone": "0", "kernel.apparmor_restrict_unprivileged_userns": "1",
	} {
		setting := func(asked string) string { return map[string]string{name: value}[asked] }
		expect.Contains(t, explain("no permission", setting).Error(), "no permission", "sysctl "+name)
	}
	for system, fix := range map[string]string{"darwin": "virtual machine", "windows": "WSL 2"} {
		_, err := findBubblewrap(system)
		expect.Contains(t, fmt.Sprint(err), fix)
	}
}

func TestOnlyTokensAreTakenFromACopyOfASignIn(t *testing.T) {
	const own = `{"a":{"access":"old","expires":1,"url":"mine"}}`
	for later, want := range map[string]string{
		`{"a":{"access":"new","expires":2,"url":"theirs","command":"x"},"b":{}}`: `{"a":{"access":"new","expires":2,"url":"mine"}}`,
		`{"a":{"access":"","expires":{"x":1}}}`:                                  own,
		`{"a":null}`:                                                             own,
		`{"a":{"access":"ha`:                                                     own,
	} {
		merged, changed := withRefreshed([]byte(own), []byte(later))
		expect.Same(t, string(only(merged, []string{"a"})), want)
		expect.Same(t, changed, want != own)
	}
}
