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

// ReadDataFile returns the line that a local server keeps in one of its files, or "".
func ReadDataFile(dataDir, name string) string {
	if dataDir == "" {
		return ""
	}
	text, _ := os.ReadFile(filepath.Join(dataDir, name)) // there may be no server on this machine
	return strings.TrimSpace(string(text))
}
