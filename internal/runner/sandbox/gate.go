package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/internet"
	"github.com/planboard-dev/planboard/internal/text/say"
)

const (
	// MaxRefusals is how many hosts one run is told of.
	MaxRefusals = 20
	dialWait    = 30 * time.Second
)

// Refusal is a connection that the sandbox did not make.
type Refusal struct {
	Host Host
	// Private is the address that an allowed name led to, if that was why.
	Private Host
}

func (r *Refusal) Error() string {
	if r.Private != (Host{}) {
		return fmt.Sprintf("The sandbox refused %s, since it leads to a private address. To allow that, add --allow-host %s", r.Host, say.ShellWord(r.Private.String()))
	}
	return fmt.Sprintf("The sandbox refused %s. To allow it, add --allow-host %s", r.Host, say.ShellWord(r.Host.String()))
}

var errBoardByAnotherName = errors.New("that is the board; reach it at $PLANBOARD_URL")

// gate decides where one run may connect.
type gate struct {
	rules   []Host
	board   Host
	lookUp  func(ctx context.Context, network, name string) ([]netip.Addr, error)
	refused func(*Refusal)

	mu       sync.Mutex
	refusals []*Refusal
}

func (g *gate) allows(host Host) bool {
	return slices.ContainsFunc(g.rules, func(rule Host) bool { return rule.covers(host) })
}

// dial looks up only a name that is allowed, since a lookup can carry a message. It connects to the very addresses
// that it has checked.
func (g *gate) dial(ctx context.Context, host Host) (net.Conn, error) {
	if !g.allows(host) {
		return nil, g.refuse(&Refusal{Host: host})
	}
	ctx, cancel := context.WithTimeout(ctx, dialWait)
	defer cancel()
	addresses, err := g.lookUp(ctx, "ip", host.Name)
	var refusal *Refusal
	for i, address := range addresses {
		address = address.Unmap()
		switch exact := (Host{address.String(), host.Port}); {
		case g.looksLocalToBoard(ctx, address, host.Port):
			return nil, errBoardByAnotherName
		case !internet.IsPublic(address) && !g.allows(exact):
			refusal = &Refusal{Host: host, Private: exact}
		default:
			dialer := net.Dialer{Timeout: dialWait / time.Duration(len(addresses)-i)}
			var conn net.Conn
			if conn, err = dialer.DialContext(ctx, "tcp", exact.String()); err == nil {
				return conn, nil
			}
		}
	}
	if err == nil && refusal != nil {
		return nil, g.refuse(refusal)
	}
	return nil, err
}

// looksLocalToBoard reports whether a connection could come to the board from loopback, with nothing to mark it.
func (g *gate) looksLocalToBoard(ctx context.Context, address netip.Addr, port uint16) bool {
	isLocal := func(a netip.Addr) bool { return a.Unmap().IsLoopback() || a.Unmap().IsUnspecified() }
	if port != g.board.Port || !isLocal(address) {
		return false
	}
	board, err := g.lookUp(ctx, "ip", g.board.Name)
	return err != nil || slices.ContainsFunc(board, isLocal)
}

// refuse tells of each host once.
func (g *gate) refuse(refusal *Refusal) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.refusals) < MaxRefusals && !slices.ContainsFunc(g.refusals, func(r *Refusal) bool { return r.Host == refusal.Host }) {
		g.refusals = append(g.refusals, refusal)
		g.refused(refusal)
	}
	return refusal
}
