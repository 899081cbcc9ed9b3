//go:build unix

package embedded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"

	"github.com/gofrs/flock"
)

// Server is a running private Postgres. It is restarted, on the same URL, whenever it dies.
type Server struct {
	folder         folder
	log            *slog.Logger
	maxConnections int

	lock    *flock.Flock
	account account
	binDir  string
	socket  socketDir

	stop func() error
}

// Start runs the Postgres of a data folder, creating it if need be, and returns once it accepts connections.
// The context bounds only the start; the server then runs until Stop.
func Start(ctx context.Context, o Options) (*Server, error) {
	return start(ctx, o, defaultSources(o.Dir))
}

func start(ctx context.Context, o Options, from sources) (*Server, error) {
	ClearEnvironment()
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	dir, err := openFolder(o.Dir)
	if err != nil {
		return nil, err
	}
	s := &Server{folder: dir, log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), maxConnections: o.MaxConnections}
	if s.lock, err = dir.lock(); err != nil {
		return nil, err
	}
	if err := s.prepare(ctx, from, o.Progress); err != nil {
		_ = s.release()
		return nil, err
	}
	running, err := s.launch(ctx)
	if err != nil {
		_ = s.release()
		return nil, err
	}

	life, end := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan error, 1)
	go func() { stopped <- s.supervise(life, running) }()
	s.stop = sync.OnceValue(func() error {
		end()
		return errors.Join(<-stopped, s.release())
	})
	return s, nil
}

// prepare settles who runs Postgres, with which binaries and on which socket, and sees that there is a cluster.
func (s *Server) prepare(ctx context.Context, from sources, progress io.Writer) error {
	major, err := s.folder.clusterVersion()
	if err != nil {
		return err
	}
	if s.account, err = accountFor(s.folder.cluster()); err != nil {
		return err
	}
	s.binDir, err = from.find(ctx, major, s.account, progress)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && major == anyVersion:
		return fmt.Errorf("%w; install Postgres %d or newer (apt install postgresql, or brew install postgresql@%d), "+
			"or pass --database-url", err, OldestVersion, NewestVersion)
	case err != nil:
		return fmt.Errorf("%s holds the data of Postgres %d: %w; install Postgres %[2]d and start again "+
			"(to move to a newer one, then run planboard backup, move that folder aside, and run planboard restore)", s.folder.cluster(), major, err)
	}
	if major == anyVersion {
		_, _ = fmt.Fprintf(progress, "Creating a database in %s\n", s.folder.cluster())
		if err := s.createCluster(ctx); err != nil {
			return s.blameDisk(err)
		}
	}
	if err := s.account.take(s.folder.cluster()); err != nil {
		return err
	}
	s.socket, err = newSocketDir(s.folder, s.account)
	return err
}

func (s *Server) release() error {
	s.socket.remove()
	return s.lock.Unlock()
}

// URL is the address of the application's database, for lib/pq and for Postgres's own tools. Each Start picks a new
// one.
func (s *Server) URL() string { return s.socket.url() }

// BinDir is the folder of the Postgres binaries in use.
func (s *Server) BinDir() string { return s.binDir }

// Stop disconnects the clients, waits for Postgres to exit, and releases the data folder. It may be called again.
func (s *Server) Stop() error { return s.stop() }
