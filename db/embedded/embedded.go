// Package embedded runs a private Postgres for one data folder, on a unix socket that no other user can reach.
//
// It keeps these in the data folder:
//
//	postgres/        the cluster
//	postgres.log     what Postgres prints; the older part moves to postgres.log.1
//	postgres.lock    locked by the process that called Start
//	postgres.inuse   locked for as long as any process of the cluster lives
//	postgres.new/    the cluster, until its creation has finished
package embedded

import (
	"io"
	"log/slog"
	"os"
	"strings"
)

// The major versions of Postgres that planboard is tested on. It refuses an older one, and takes a newer one.
const (
	OldestVersion = 14
	NewestVersion = 18
)

// Options configures Start. Only Dir is required.
type Options struct {
	// Dir is the data folder. It is created, for its owner alone, if it is missing.
	Dir string
	// Progress receives first-start and download messages for the person at the terminal.
	Progress io.Writer
	// Log is told when Postgres is replaced or restarted.
	Log *slog.Logger
	// MaxConnections overrides the cluster's postgresql.conf, which starts at 100.
	MaxConnections int
}

// ClearEnvironment removes the PG* variables from this process. Drivers read them on every connection, and no URL
// can override some of them: PGHOSTADDR would send our queries to another server. Start calls it; so must any other
// process that uses a Server's URL.
func ClearEnvironment() {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name)
		}
	}
}
