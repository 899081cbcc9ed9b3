package web

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/portability/backup"
)

func (s Settings) backupDir() string { return cmp.Or(s.BackupDir, filepath.Join(s.DataDir, "backups")) }

func backUpBeforeMigrating(ctx context.Context, settings Settings) error {
	path, err := backup.Database{URL: settings.DatabaseURL, DataDir: settings.DataDir}.BeforeMigrating(ctx, settings.backupDir())
	if path != "" {
		_, _ = fmt.Fprintf(settings.Out, "Backed the database up to %s before upgrading it\n", path)
	}
	return err
}

func (s *Server) backUpNightly(settings Settings) {
	if settings.BackupKeep == 0 {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	nightly := func(ctx context.Context) {
		backup.Database{URL: settings.DatabaseURL, DataDir: settings.DataDir}.Nightly(ctx, settings.backupDir(), settings.BackupKeep, settings.Log)
	}
	var running sync.WaitGroup
	running.Go(func() { panics.Restart(ctx, settings.Log, nightly) })
	s.undo = append(s.undo, func() error { stop(); running.Wait(); return nil })
}
