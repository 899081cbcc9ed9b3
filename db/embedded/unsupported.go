//go:build !unix

package embedded

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Server is a running private Postgres. This system cannot have one.
type Server struct{}

// Start always fails on this system.
func Start(context.Context, Options) (*Server, error) {
	return nil, errors.New("the private Postgres needs Linux or macOS: install Postgres and pass --database-url")
}

// URL is empty on this system.
func (*Server) URL() string { return "" }

// BinDir is empty on this system.
func (*Server) BinDir() string { return "" }

// DiskIsFull is false on this system.
func (*Server) DiskIsFull() bool { return false }

// Stop does nothing on this system.
func (*Server) Stop() error { return nil }

// ToolDirs lists the folders that may hold Postgres's client programs.
func ToolDirs(string) []string { return filepath.SplitList(os.Getenv("PATH")) }
