package sandbox

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Host is a name or an address, and a port. In a rule, the port 0 is any, and a name that starts with *. is any below it.
type Host struct {
	Name string
	Port uint16
}

var hostName = regexp.MustCompile(`^(\*\.)?([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}$`)

const maxNameBytes = 253

// ParseHost reads HOST or HOST:PORT.
func ParseHost(text string) (Host, error) {
	mistake := fmt.Errorf("--allow-host takes HOST or HOST:PORT, such as pypi.org, *.example.com:443 or 127.0.0.1:5432, not %.300q", text)
	var host Host
	name, port, err := net.SplitHostPort(text)
	if err != nil {
		name = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	} else if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return host, mistake
	} else {
		host.Port = uint16(number)
	}
	if address, err := netip.ParseAddr(name); err == nil && address.Zone() == "" {
		host.Name = address.Unmap().String()
	} else if host.Name = strings.ToLower(strings.TrimSuffix(name, ".")); len(name) > maxNameBytes || !hostName.MatchString(host.Name) {
		return Host{}, mistake
	}
	return host, nil
}

// HostOf returns the host and the port of an address on the web.
func HostOf(address *url.URL) (Host, error) {
	port := address.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[address.Scheme]
	}
	return ParseHost(net.JoinHostPort(address.Hostname(), port))
}

func (h Host) String() string {
	if h.Port == 0 {
		return h.Name
	}
	return net.JoinHostPort(h.Name, strconv.Itoa(int(h.Port)))
}

// covers reports whether a rule allows a host. localhost, 127.0.0.1 and ::1 are one.
func (h Host) covers(asked Host) bool {
	domain, below := strings.CutPrefix(h.Name, "*")
	sameName := h.Name == asked.Name || below && strings.HasSuffix(asked.Name, domain) && !asked.isAddress() || h.isLocalhost() && asked.isLocalhost()
	return sameName && (h.Port == 0 || h.Port == asked.Port)
}

func (h Host) isAddress() bool {
	_, err := netip.ParseAddr(h.Name)
	return err == nil
}

func (h Host) isLocalhost() bool {
	return h.Name == "localhost" || h.Name == "127.0.0.1" || h.Name == "::1"
}

func (h Host) isLoopback() bool {
	address, err := netip.ParseAddr(h.Name)
	return h.Name == "localhost" || err == nil && address.IsLoopback()
}
