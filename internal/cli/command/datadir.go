package command

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// DefaultDataDir returns planboard's place in the user's data folder, or "" if there is none.
func DefaultDataDir() string {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "planboard")
	}
	home, err := os.UserHomeDir()
	switch {
	case err != nil:
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "planboard")
	case runtime.GOOS == "windows":
		return filepath.Join(home, "AppData", "Local", "planboard")
	default:
		return filepath.Join(home, ".local", "share", "planboard")
	}
}

// SecretDirs returns the folders in which this account may have a server's data, or a token. Some may be "".
func SecretDirs() []string {
	dirs := []string{os.Getenv("PLANBOARD_DATA_DIR"), DefaultDataDir()}
	if logins, err := loginsFile(); err == nil {
		dirs = append(dirs, filepath.Dir(logins))
	}
	return dirs
}

// ReadDataFile returns the line that a local server keeps in one of its files, or "".
func ReadDataFile(dataDir, name string) string {
	if dataDir == "" {
		return ""
	}
	text, _ := os.ReadFile(filepath.Join(dataDir, name)) // there may be no server on this machine
	return strings.TrimSpace(string(text))
}
