package dbtest

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	_ "github.com/lib/pq" // the driver

	"github.com/planboard-dev/planboard/db/embedded"
)

// A server is this process's share in the run's Postgres, which lives while anyone is connected to its keeper.
type server struct {
	keeper  *net.UnixConn
	url     url.URL
	admin   *sql.DB
	version int // the major one
}

// rendezvous is the keeper's socket. The test binaries of one run have the same parent, the go command. It is not
// under TMPDIR, which may be too deep for a socket.
func rendezvous() *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("/tmp/planboard-test-%d-%d.sock", os.Getuid(), os.Getppid())}
}

// join connects to the keeper, starting one if there is none.
func join(ctx context.Context, addr *net.UnixAddr) (*server, error) {
	embedded.ClearEnvironment()
	var err error
	for attempt := 1; attempt <= 30; attempt++ {
		var keeper *net.UnixConn
		if keeper, err = net.DialUnix("unix", nil, addr); err != nil {
			// One refusal may be a keeper about to listen. Many are the socket of one that was killed.
			if errors.Is(err, syscall.ECONNREFUSED) && attempt%10 == 0 {
				_ = os.Remove(addr.Name)
			}
			keeper, err = spawnKeeper(ctx, addr)
		}
		if err == nil {
			var greeting string
			if greeting, err = bufio.NewReader(keeper).ReadString('\n'); err == nil {
				return open(keeper, strings.TrimSpace(greeting))
			}
			_ = keeper.Close() // it was on its way out
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil, fmt.Errorf("reach the keeper of the test database: %w", err)
}

// open acts on the keeper's greeting, which is a URL or the reason why there is none.
func open(keeper *net.UnixConn, greeting string) (*server, error) {
	address, err := url.Parse(greeting)
	if err != nil || address.Scheme != "postgres" {
		_ = keeper.Close()
		return nil, errors.New(greeting)
	}
	admin, err := sql.Open("postgres", greeting)
	if err != nil {
		_ = keeper.Close()
		return nil, err
	}
	admin.SetMaxOpenConns(8)
	version, err := checkVersion(admin)
	if err != nil {
		return nil, errors.Join(err, admin.Close(), keeper.Close())
	}
	return &server{keeper: keeper, url: *address, admin: admin, version: version}, nil
}

// checkVersion keeps a run that is meant for one version of Postgres from passing on another.
func checkVersion(admin *sql.DB) (have int, err error) {
	err = admin.QueryRow(`SELECT current_setting('server_version_num')::int / 10000`).Scan(&have)
	if want := os.Getenv("PLANBOARD_TEST_POSTGRES"); err == nil && want != "" && want != strconv.Itoa(have) {
		return have, fmt.Errorf("PLANBOARD_TEST_POSTGRES asks for Postgres %s, but the first on PATH that can be run is %d", want, have)
	}
	return have, err
}

func (s *server) urlOf(database string) string {
	address := s.url
	address.Path = "/" + database
	return address.String()
}

// leave gives up this process's share. The keeper hangs up on the last one out only after it has cleaned up.
func (s *server) leave() error {
	defer s.keeper.Close()
	if err := errors.Join(s.admin.Close(), s.keeper.CloseWrite()); err != nil {
		return err
	}
	complaint, err := io.ReadAll(s.keeper)
	if len(complaint) > 0 {
		return errors.New(string(complaint))
	}
	return err
}
