// Package backup takes and restores copies of the whole database, with Postgres's own programs.
package backup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/embedded"
)

// Database is a Postgres to back up or restore.
type Database struct {
	URL string
	// DataDir is where programs may have been downloaded.
	DataDir string
}

// tools are the programs in one folder, set to reach a Database.
type tools struct {
	dir, address string
	environment  []string
	major        int
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// find returns the sets of programs that can serve the database, oldest first: a copy taken with the oldest can be
// restored in the most places.
func (d Database) find(ctx context.Context) (found []tools, err error) {
	database, err := db.Open(ctx, d.URL)
	if err != nil {
		return nil, err
	}
	defer database.Close()
	var major int
	if _, err := database.Find(ctx, &major, `SELECT current_setting('server_version_num')::int / 10000`); err != nil {
		return nil, err
	}
	address, environment, err := db.ForTools(d.URL)
	for _, dir := range embedded.ToolDirs(d.DataDir) {
		out, _ := exec.CommandContext(ctx, filepath.Join(dir, "pg_dump"), "--version").Output() // most folders have none
		if match := versionLine.FindSubmatch(out); match != nil && filepath.IsAbs(dir) {
			if has, _ := strconv.Atoi(string(match[1])); has >= major {
				found = append(found, tools{dir, address, environment, has})
			}
		}
	}
	if err == nil && found == nil {
		err = fmt.Errorf("found no pg_dump of version %d or newer; install Postgres's client programs (apt install postgresql-client-%[1]d), or put them on PATH", major)
	}
	slices.SortStableFunc(found, func(a, b tools) int { return cmp.Compare(a.major, b.major) })
	return found, err
}

// run runs a program to its end. Its error has what the program said.
func (t tools) run(ctx context.Context, in io.Reader, out io.Writer, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, filepath.Join(t.dir, program), args...)
	var said bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &said
	cmd.Env = slices.Concat(os.Environ(), t.environment, []string{"LC_MESSAGES=C"})
	if err := cmd.Run(); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s: %s", program, cmp.Or(strings.TrimPrefix(strings.TrimSpace(said.String()), program+": "), err.Error())))
	}
	return nil
}

// Take writes a copy of the database, as of one moment, while servers go on using it.
func (d Database) Take(ctx context.Context, path string) error {
	found, err := d.find(ctx)
	if err != nil {
		return err
	}
	t := found[0]
	return draftThenName(path, func(draft *os.File) error {
		// By name: on its standard output, a newer pg_dump writes its table of contents a second time, at the end.
		return t.run(ctx, nil, nil, "pg_dump", "--format=custom", "--no-password", "--no-sync", "--file="+draft.Name(), "--dbname="+t.address)
	})
}

// WriteWhole makes a file that only its owner can read, and that is on the disk in full before it has its name.
func WriteWhole(path string, write func(io.Writer) error) error {
	return draftThenName(path, func(draft *os.File) error { return write(draft) })
}

func draftThenName(path string, write func(draft *os.File) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; name one", path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), draftPrefix+"*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if err := cmp.Or(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

const draftPrefix = ".planboard-unfinished-"
