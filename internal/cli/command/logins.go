package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Login is a server, and the token that was stored for it.
type Login struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// Logins are the stored ones, newest first.
type Logins []Login

func loginsFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "planboard", "logins.json"), err
}

// ReadLogins returns the logins that this account has stored.
func ReadLogins() (stored Logins, _ error) {
	path, err := loginsFile()
	if err != nil {
		return nil, nil //nolint:nilerr // an account with no home has stored none
	}
	const fix = "remove it, and run `planboard login URL` again"
	text, err := ReadTextFile(path, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, Usagef("%w; or %s", err, fix)
	case strings.TrimSpace(text) == "":
		return nil, nil
	}
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return nil, Usagef("cannot read %s: %w; %s", path, err, fix)
	}
	return stored, nil
}

// Token returns the token that is stored for a server, or "".
func (l Logins) Token(url string) string {
	if i := slices.IndexFunc(l, func(stored Login) bool { return stored.URL == url }); i >= 0 {
		return l[i].Token
	}
	return ""
}

// Without returns a copy that lacks one server's login.
func (l Logins) Without(url string) Logins {
	return slices.DeleteFunc(append(Logins{}, l...), func(stored Login) bool { return stored.URL == url })
}

// Write replaces the file with one that only its owner can read.
func (l Logins) Write() (path string, err error) {
	path, err = loginsFile()
	if err == nil {
		err = l.writeTo(path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot store the login: %w", err)
	}
	return path, nil
}

func (l Logins) writeTo(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "logins-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(json.NewEncoder(draft).Encode(l), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
