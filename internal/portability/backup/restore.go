package backup

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/db"
)

// ErrHasData refuses a restore that would replace plans or people.
var ErrHasData = errors.New("the database has plans or people in it, and a restore would replace them; take a backup, and then add --force")

// The copy goes between these, in one transaction. An epoch must be one that no viewer has had, even of another
// database that was restored from the same copy, so it also goes by the clock.
const (
	before = `
BEGIN;
SET client_min_messages = error;
CREATE TEMPORARY TABLE replaced (epoch integer) ON COMMIT DROP;
SET LOCAL statement_timeout = %[4]d;
DO $$ DECLARE t regclass; BEGIN
	FOR t IN SELECT to_regclass(name) FROM unnest('{%[2]s}'::text[]) name WHERE to_regclass(name) IS NOT NULL LOOP
		EXECUTE 'LOCK ' || t;
	END LOOP;
END $$;
SET LOCAL statement_timeout = 0;
DO $$ BEGIN
	IF to_regclass('plans') IS NOT NULL THEN
		IF NOT %[1]t AND (EXISTS (SELECT FROM plans) OR EXISTS (SELECT FROM people)) THEN RAISE 'planboard has data'; END IF;
		INSERT INTO replaced SELECT max(epoch) FROM plans;
	END IF;
END $$;
DROP TABLE IF EXISTS %[2]s CASCADE;
DROP FUNCTION IF EXISTS %[3]s;
`
	after = `
RESET search_path;
DO $$ BEGIN
	IF (SELECT max(version_id) FROM planboard_migrations) > %d THEN RAISE 'a newer planboard took this backup; upgrade planboard'; END IF;
END $$;
UPDATE plans SET epoch = 1 + greatest(epoch, (SELECT epoch FROM replaced), extract(epoch FROM now() - timestamptz '2026-01-01Z')::integer);
UPDATE access_version SET version = gen_random_uuid();
COMMIT;
ANALYZE;
`
)

var lostLocks = regexp.MustCompile(`deadlock detected|statement timeout`)

// CheckFile returns nil if a file starts as a backup does.
func CheckFile(path string) error {
	const magic = "PGDMP"
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if start, _ := io.ReadAll(io.LimitReader(file, int64(len(magic)))); string(start) != magic {
		return fmt.Errorf("%s is not a backup; `planboard backup` takes one, and `planboard import` reads one plan's export", path)
	}
	return nil
}

// Restore replaces planboard's tables with those of a copy, all or nothing, and migrates them. Servers may go on
// running: their viewers are told to read the board again.
func (d Database) Restore(ctx context.Context, path string, force bool) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if err := CheckFile(path); err != nil {
		return err
	}
	t, err := d.readerOf(ctx, path)
	if err != nil {
		return err
	}
	// A running server's work can take the tables' locks in another order. So the first tries give way before Postgres
	// would end that work for a deadlock, which takes a second. The later ones outwait a long reader.
	const briefTries, tries = 10, 15
	for try := range tries {
		lockWait := 700 * time.Millisecond
		if try >= briefTries {
			lockWait = 0
		}
		if err = t.restore(ctx, path, force, lockWait); err == nil || !lostLocks.MatchString(err.Error()) {
			break
		}
	}
	switch {
	case err == nil:
		return db.Migrate(ctx, d.URL)
	case strings.Contains(err.Error(), "planboard has data"):
		return ErrHasData
	}
	return fmt.Errorf("nothing was restored: %w", err)
}

// readerOf returns programs that can read a copy.
func (d Database) readerOf(ctx context.Context, path string) (tools, error) {
	found, err := d.find(ctx)
	for _, t := range found {
		var contents bytes.Buffer
		if err = t.run(ctx, nil, &contents, "pg_restore", "--list", path); err != nil {
			err = fmt.Errorf("%s is not a whole backup, or is from a newer Postgres than any here (%w)", path, err)
			continue
		}
		if !strings.Contains(contents.String(), " planboard_migrations ") {
			return t, fmt.Errorf("%s is a copy of some other database than planboard's", path)
		}
		return t, nil
	}
	return tools{}, err
}

// restore sends COMMIT only once pg_restore has read the copy to its end. A lockWait of 0 has no limit.
func (t tools) restore(ctx context.Context, path string, force bool, lockWait time.Duration) error {
	schema := db.KnownSchema()
	script, scriptIn := io.Pipe()
	unread := make(chan error, 1)
	go func() {
		err := t.run(ctx, nil, scriptIn, "pg_restore", "--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces", "--file=-", path)
		unread <- err
		if err == nil {
			_, _ = fmt.Fprintf(scriptIn, after, schema.Version)
		}
		_ = scriptIn.Close()
	}()
	rest := bufio.NewReader(script)
	start := fmt.Sprintf(before, force, strings.Join(schema.Tables, ", "), strings.Join(schema.Functions, ", "), lockWait.Milliseconds()) + preamble(rest)
	err := t.run(ctx, io.MultiReader(strings.NewReader(start), rest), io.Discard,
		"psql", "--no-psqlrc", "--quiet", "--no-password", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse", "--dbname="+t.address)
	_ = script.Close()
	readErr := <-unread
	if readErr != nil && (err == nil || !strings.Contains(readErr.Error(), "pipe")) {
		return errors.Join(readErr, err)
	}
	return err
}

// preamble reads a script up to its first table, and fits it to any server: an older one lacks a setting that newer
// programs write, and a schema of planboard's own is there already.
func preamble(script *bufio.Reader) string {
	var text strings.Builder
	for {
		line, err := script.ReadString('\n')
		if rest, ok := strings.CutPrefix(line, "CREATE SCHEMA "); ok {
			line = "CREATE SCHEMA IF NOT EXISTS " + rest
		}
		if !strings.HasPrefix(line, "SET transaction_timeout") {
			text.WriteString(line)
		}
		if err != nil || strings.HasPrefix(line, "CREATE TABLE") {
			return text.String()
		}
	}
}
