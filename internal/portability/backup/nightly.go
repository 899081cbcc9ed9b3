package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/db"
)

// nightHour is when a day's backup comes due, in the server's time zone.
const nightHour = 3

var nightlyName = regexp.MustCompile(`^nightly-\d{4}-\d\d-\d\d\.dump$`)

// Nightly keeps the newest copies in dir until ctx ends. A server that was off at night catches up when it starts.
func (d Database) Nightly(ctx context.Context, dir string, keep int, log *slog.Logger) {
	for tick := time.Tick(10 * time.Minute); ; {
		if path, err := d.Tonight(ctx, dir, keep, time.Now()); err != nil && ctx.Err() == nil {
			log.Error("the nightly backup failed; it is tried again in 10 minutes", "error", err)
		} else if path != "" {
			log.Info("took the nightly backup", "file", path)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// Tonight takes the last night's copy unless it is there, and only then removes the oldest. It returns the new file.
func (d Database) Tonight(ctx context.Context, dir string, keep int, now time.Time) (string, error) {
	path := filepath.Join(dir, "nightly-"+now.Add(-nightHour*time.Hour).Format(time.DateOnly)+".dump")
	if _, err := os.Stat(path); err == nil {
		return "", nil
	}
	if err := d.takeInto(ctx, path); err != nil {
		return "", err
	}
	files, err := os.ReadDir(dir)
	for _, file := range slices.Backward(files) {
		name, old := file.Name(), false
		if nightlyName.MatchString(name) && name != filepath.Base(path) {
			keep--
			old = keep < 1
		} else if info, _ := file.Info(); info != nil && strings.HasPrefix(name, draftPrefix) {
			old = time.Since(info.ModTime()) > 24*time.Hour // a killed server left it
		}
		if old {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return path, err
}

func (d Database) takeInto(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return d.Take(ctx, path)
}

// BeforeMigrating takes a copy if this binary is about to change the database's schema, and returns its file.
func (d Database) BeforeMigrating(ctx context.Context, dir string) (string, error) {
	database, err := db.Open(ctx, d.URL)
	if err != nil {
		return "", err
	}
	defer database.Close()
	version, err := database.SchemaVersion(ctx)
	if err != nil || version == 0 || version >= db.KnownSchema().Version {
		return "", err
	}
	path := filepath.Join(dir, fmt.Sprintf("before-upgrade-from-schema-%d.dump", version))
	if err := d.takeInto(ctx, path); err != nil {
		return "", fmt.Errorf("the database was not upgraded, since it could not be backed up first: %w", err)
	}
	return path, nil
}
