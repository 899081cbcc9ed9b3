package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/planboard-dev/planboard/internal/runner/process"
)

const lockPollEvery = 20 * time.Millisecond

// lock is held through the operating system, which frees it when its holder dies.
type lock struct {
	*flock.Flock
	temporary bool // its file is the runner's, and goes with it
}

// locks is a folder of locks. The runners that use one keep out of each other's way.
type locks string

// hold takes the lock called name until w is closed.
func (l locks) hold(ctx context.Context, w *Workspace, r Request, name, what string) error {
	held, err := l.acquire(ctx, name, func() { r.waiting(what) })
	if err == nil {
		w.locks = append(w.locks, held)
	}
	return err
}

// holdDir also locks the folder itself where that can be done, which runners with other state folders see.
func (s *Site) holdDir(ctx context.Context, w *Workspace, r Request) error {
	what := "another run to leave " + w.Dir
	if err := s.hold(ctx, w, r, w.Dir, what); err != nil || runtime.GOOS == "windows" {
		return err
	}
	held := &lock{Flock: flock.New(w.Dir, flock.SetFlag(os.O_RDONLY))}
	w.locks = append(w.locks, held)
	if free, err := held.TryLock(); free || err != nil {
		return nil //nolint:nilerr // some file systems cannot lock a folder, and the first lock stands
	}
	r.waiting(what)
	_, err := held.TryLockContext(ctx, lockPollEvery)
	return err
}

func (l locks) acquire(ctx context.Context, name string, waiting func()) (*lock, error) {
	sum := sha256.Sum256([]byte(name))
	held := &lock{Flock: flock.New(filepath.Join(string(l), hex.EncodeToString(sum[:16]))), temporary: true}
	if err := os.MkdirAll(string(l), 0o777); err != nil {
		return nil, err
	}
	for first := true; ; first = false {
		before, _ := os.Stat(held.Path())
		free, err := held.TryLock()
		if err != nil {
			return nil, err
		}
		if free && held.current() {
			// A file that was left behind is a killed runner's, whose watchdog may still be ending its worker.
			if after, err := held.Stat(); err == nil && before != nil && os.SameFile(before, after) {
				time.Sleep(process.AbandonedGrace * 3 / 2)
			}
			return held, nil
		}
		if _ = held.Unlock(); first {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockPollEvery):
		}
	}
}

// current is false if the last holder removed the file between its being opened and locked.
func (l *lock) current() bool {
	locked, err := l.Stat()
	named, nameErr := os.Stat(l.Path())
	return err == nil && nameErr == nil && os.SameFile(locked, named)
}

func (l *lock) release() {
	stillThere := l.temporary && os.Remove(l.Path()) != nil
	_ = l.Unlock()
	if stillThere { // Windows removes no file that is open
		_ = os.Remove(l.Path())
	}
}
