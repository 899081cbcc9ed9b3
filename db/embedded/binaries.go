//go:build unix

package embedded

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const anyVersion = 0

// sources are the places that binaries may come from.
type sources struct {
	dirs   []string // folders to look in, best first
	cache  string   // where downloads are kept
	mirror string   // replaces the publisher's address, if set
}

func defaultSources(dataDir string) sources {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin",
		"/usr/libexec/postgresql*",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
		"/usr/local/pgsql/bin",
		"$CONDA_PREFIX/bin",
		"$HOME/*conda3/bin",
		"$HOME/miniforge3/bin",
		"$HOME/micromamba/bin",
		"/opt/conda/bin",
	} {
		matches, _ := filepath.Glob(os.ExpandEnv(pattern))
		slices.Reverse(matches) // newest first
		dirs = append(dirs, matches...)
	}
	return sources{dirs: dirs, cache: cacheDir(dataDir)}
}

// find returns a folder with the server binaries of the wanted major version, downloading them as a last resort.
func (s sources) find(ctx context.Context, want int, as account, progress io.Writer) (string, error) {
	var passedOver []string
	for _, dir := range s.installed() {
		major, err := versionIn(ctx, dir, as)
		switch {
		case err != nil:
			passedOver = append(passedOver, err.Error())
		case major == want, want == anyVersion && major >= OldestVersion:
			return dir, nil
		default:
			passedOver = append(passedOver, fmt.Sprintf("%s has version %d", dir, major))
		}
	}
	dir, err := s.download(ctx, want, as, progress)
	if err == nil {
		_, err = versionIn(ctx, dir, as)
	}
	if err != nil {
		return "", fmt.Errorf("found no usable Postgres (%s)", strings.Join(append(passedOver, err.Error()), "; "))
	}
	return dir, nil
}

// installed lists the folders that hold a server, not just clients. It follows links to where the other tools are.
func (s sources) installed() []string {
	var found []string
	for _, dir := range s.dirs {
		if !filepath.IsAbs(dir) {
			continue
		}
		postgres, err := filepath.EvalSymlinks(filepath.Join(dir, "postgres"))
		if err != nil {
			continue
		}
		dir = filepath.Dir(postgres)
		if _, err := exec.LookPath(filepath.Join(dir, "initdb")); err == nil && !slices.Contains(found, dir) {
			found = append(found, dir)
		}
	}
	return found
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// versionIn asks the binary itself, as the account, which also shows that it will run.
func versionIn(ctx context.Context, dir string, as account) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	out, err := as.command(ctx, filepath.Join(dir, "postgres"), "--version").CombinedOutput()
	if err != nil && !as.canEnter(dir) {
		return 0, fmt.Errorf("root cannot run Postgres, and user %d cannot enter %s", as.uid, dir)
	}
	match := versionLine.FindSubmatch(out)
	if err != nil || match == nil {
		return 0, fmt.Errorf("%s/postgres does not run: %s", dir, cause(string(out), err))
	}
	return strconv.Atoi(string(match[1]))
}

// ToolDirs lists the folders that may hold Postgres's client programs, those that were downloaded too.
func ToolDirs(dataDir string) []string {
	from := defaultSources(dataDir)
	for _, pattern := range []string{"*/bin", "*/*/bin"} {
		downloaded, _ := filepath.Glob(filepath.Join(from.cache, pattern))
		from.dirs = append(from.dirs, downloaded...)
	}
	return from.dirs
}
