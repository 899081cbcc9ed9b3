//go:build unix

package embedded

import (
	"context"
	"time"
)

const (
	firstRetry   = 100 * time.Millisecond
	slowestRetry = 10 * time.Second
	healthyAfter = time.Minute // a Postgres that ran this long is not in a crash loop
	tendInterval = time.Second
)

// supervise keeps Postgres running until ctx ends, and then stops it.
func (s *Server) supervise(ctx context.Context, running *postmaster) error {
	delay := firstRetry
	for {
		since := time.Now()
		if !s.outlives(ctx, running) {
			return running.stop()
		}
		s.log.Error("Postgres exited; restarting it", "error", s.blameDisk(running.err), "log", string(s.folder.log()))
		if time.Since(since) > healthyAfter {
			delay = firstRetry
		}
		for running = nil; running == nil; delay = min(2*delay, slowestRetry) {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(delay):
			}
			var err error
			if running, err = s.launch(ctx); err != nil && ctx.Err() == nil {
				s.log.Error("Postgres did not restart; trying again", "error", err)
			}
		}
		s.log.Info("Postgres is running again")
	}
}

// outlives tends the log and the socket until Postgres exits or ctx ends, and reports whether Postgres went first.
func (s *Server) outlives(ctx context.Context, running *postmaster) bool {
	for {
		select {
		case <-running.exited:
			return true
		case <-ctx.Done():
			return false
		case <-time.After(tendInterval):
			s.trimLog()
			if s.socket.lost() {
				s.log.Warn("the socket of Postgres has been deleted", "socket", s.socket.socket())
				_ = running.stop()
				return true
			}
		}
	}
}

func (s *Server) trimLog() {
	if err := s.folder.log().trim(); err != nil {
		s.log.Warn("cannot trim the Postgres log", "error", err)
	}
}
