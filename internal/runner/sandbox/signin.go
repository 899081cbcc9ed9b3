package sandbox

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"
)

const (
	maxSignInBytes = 1 << 20
	// syncEvery is how soon a refreshed sign-in gets out, and to other runs. The one that it replaces may no longer work.
	syncEvery = time.Second
)

// Profile is what a coding agent keeps in the operator's home.
type Profile struct {
	// Settings are mounted read-only. SignIns are JSON files, of which the sandbox gets copies.
	Settings, SignIns []File
	// Unset are the variables that would have it look for those outside its home.
	Unset []string
}

// File is one of the operator's, and its path in a sandbox's home.
type File struct {
	Outside, Inside string
	// Only lists the members of a sign-in to copy, if the others are private.
	Only []string
}

// refreshed are the members of a sign-in that a refresh changes. Any other could name a command or a host.
var refreshed = []string{
	"access", "refresh", "expires", "accessToken", "refreshToken", "expiresAt",
	"access_token", "refresh_token", "id_token", "expiry_date", "last_refresh",
}

// keeping has this process's runs take turns at the operator's files.
var keeping sync.Mutex

// signIns keeps a home's copies and the operator's files alike, while a run lasts.
type signIns struct {
	home  *os.Root
	files []File
	lent  map[string][]byte // what each file held when the two were last alike
	warn  func(error)
	stop  func()
}

func lendSignIns(home *os.Root, files []File, warn func(error)) (*signIns, error) {
	s := &signIns{home: home, files: files, lent: map[string][]byte{}, warn: warn}
	for _, file := range files {
		if err := errors.Join(clearPath(home, file.Inside), s.sync(file)); err != nil {
			return nil, err
		}
	}
	over := make(chan struct{})
	var syncing sync.WaitGroup
	syncing.Go(func() {
		for tick := time.Tick(syncEvery); ; {
			select {
			case <-over:
				return
			case <-tick:
				for _, file := range files {
					_ = s.sync(file) // takeBack tries again, and tells
				}
			}
		}
	})
	s.stop = func() {
		close(over)
		syncing.Wait()
	}
	return s, nil
}

func (s *signIns) takeBack() {
	s.stop()
	for _, file := range s.files {
		if err := s.sync(file); err != nil {
			s.warn(fmt.Errorf("a refreshed sign-in could not be kept in %s: %w", file.Outside, err))
		}
		_ = s.home.RemoveAll(file.Inside) // at worst it stays in a folder that only the operator can read
	}
}

// sync copies the operator's file in if that has changed, and otherwise takes any refreshed tokens out.
func (s *signIns) sync(file File) error {
	keeping.Lock()
	defer keeping.Unlock()
	outside, err := os.ReadFile(file.Outside)
	if err != nil && file.Only == nil {
		return nil // the operator is not signed in this way
	}
	if err != nil { // the program keeps more than its sign-in there, and misses a file that has gone
		outside = []byte("{}")
	}
	if !bytes.Equal(outside, s.lent[file.Inside]) {
		s.lent[file.Inside] = outside
		return replaceFile(s.home, file.Inside, only(outside, file.Only))
	}
	merged, changed := withRefreshed(outside, readCopy(s.home, file.Inside))
	if !changed || file.Only != nil {
		return nil
	}
	resolved := realPath(file.Outside)
	folder, err := os.OpenRoot(filepath.Dir(resolved))
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := replaceFile(folder, filepath.Base(resolved), merged); err != nil {
		return err
	}
	s.lent[file.Inside] = merged
	return nil
}

// readCopy returns nil for anything but a plain file in the home.
func readCopy(home *os.Root, name string) []byte {
	file, err := home.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(file, maxSignInBytes))
	return content
}

// replaceFile writes through no link, and no reader sees half of the file.
func replaceFile(folder *os.Root, name string, content []byte) error {
	spare := name + "." + rand.Text()
	defer folder.Remove(spare) //nolint:errcheck // it is gone unless something failed
	file, err := folder.OpenFile(spare, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if info, err := folder.Lstat(name); err == nil && info.IsDir() {
		_ = folder.RemoveAll(name) // Rename says so if it is still there
	}
	return folder.Rename(spare, name)
}

type members = map[string]json.RawMessage

func only(object []byte, names []string) []byte {
	if names == nil {
		return object
	}
	all, chosen := members{}, members{}
	_ = json.Unmarshal(object, &all) // what cannot be read has none of them
	for _, name := range names {
		if all[name] != nil {
			chosen[name] = all[name]
		}
	}
	encoded, _ := json.Marshal(chosen)
	return encoded
}

// withRefreshed returns a JSON object with the tokens of a later copy. It adds no member, and removes none.
func withRefreshed(object, later []byte) (_ []byte, changed bool) {
	var old, now members
	if json.Unmarshal(object, &old) != nil || json.Unmarshal(later, &now) != nil {
		return object, false
	}
	for name, value := range old {
		if slices.Contains(refreshed, name) && isNewToken(value, now[name]) {
			old[name], changed = now[name], true
		} else if inner, differs := withRefreshed(value, now[name]); differs {
			old[name], changed = inner, true
		}
	}
	merged, _ := json.MarshalIndent(old, "", "  ")
	return merged, changed
}

// isNewToken reports whether a text or a number has become another, which is not empty.
func isNewToken(old, now json.RawMessage) bool {
	var before, after any
	_, _ = json.Unmarshal(old, &before), json.Unmarshal(now, &after)
	switch after := after.(type) {
	case string:
		was, same := before.(string)
		return same && after != was && after != ""
	case float64:
		was, same := before.(float64)
		return same && after != was
	}
	return false
}
