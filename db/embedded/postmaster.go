//go:build unix

package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"
)

const (
	pollInterval = 20 * time.Millisecond
	stopTimeout  = time.Minute // for the last checkpoint, on a slow disk
)

// A postmaster is the main process of Postgres, as our child.
type postmaster struct {
	process *os.Process
	exited  chan struct{}
	err     error // set before exited is closed
}

// launch starts Postgres and waits until it is ready. Only ctx limits the wait, because recovery takes what it takes.
func (s *Server) launch(ctx context.Context) (*postmaster, error) {
	log := s.folder.log()
	s.trimLog()
	logStart := log.size()
	p, err := s.spawn(ctx)
	if err != nil {
		return nil, err
	}
	for {
		select {
		case <-p.exited:
			err := fmt.Errorf("the database did not start: %s (see %s)", cause(log.since(logStart), p.err), log)
			return nil, s.blameDisk(err)
		case <-ctx.Done():
			_ = p.stop()
			return nil, ctx.Err()
		case <-time.After(pollInterval):
			if last := s.folder.readPIDFile(); last.pid == p.process.Pid && last.ready {
				return p, nil
			}
		}
	}
}

func (s *Server) spawn(ctx context.Context) (*postmaster, error) {
	inUse, err := s.vacate(ctx)
	if err != nil {
		return nil, err
	}
	defer inUse.Close()
	if err := s.socket.ensure(s.account); err != nil {
		return nil, err
	}
	s.socket.empty()
	cluster, err := os.Open(s.folder.cluster())
	if err != nil {
		return nil, fmt.Errorf("open the database folder: %w", err)
	}
	defer cluster.Close()
	log, err := s.folder.log().open()
	if err != nil {
		return nil, fmt.Errorf("open the database's log: %w", err)
	}
	defer log.Close()

	cmd, err := s.command(context.WithoutCancel(ctx), cluster, inUse, "postgres", s.arguments()...)
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start the database: %w", err)
	}
	p := &postmaster{process: cmd.Process, exited: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// arguments holds the settings that no configuration file may change. The rest are the operator's to tune.
func (s *Server) arguments() []string {
	args := []string{
		"-k", string(s.socket),
		"-p", port,
		"-c", "listen_addresses=",
		"-c", "unix_socket_permissions=0700",
		"-c", "fsync=on",
		"-c", "synchronous_commit=on",
		"-c", "logging_collector=off",
	}
	if s.maxConnections > 0 {
		args = append(args, "-c", "max_connections="+strconv.Itoa(s.maxConnections))
	}
	return args
}

// stop asks for a fast shutdown, and then insists. Committed work survives each of these signals.
func (p *postmaster) stop() error {
	if p.endsOn(syscall.SIGINT, stopTimeout) {
		if p.err != nil {
			return fmt.Errorf("stop the database: %w", p.err)
		}
		return nil
	}
	if !p.endsOn(syscall.SIGQUIT, 10*time.Second) {
		p.endsOn(syscall.SIGKILL, 10*time.Second)
	}
	return errors.New("the database did not stop in time and was killed; it will recover at the next start")
}

func (p *postmaster) endsOn(signal os.Signal, within time.Duration) bool {
	_ = p.process.Signal(signal) // fails only if it has already exited
	select {
	case <-p.exited:
		return true
	case <-time.After(within):
		return false
	}
}
