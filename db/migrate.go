package db

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"github.com/lib/pq"
	"github.com/pressly/goose/v3"

	"github.com/planboard-dev/planboard/db/embedded"
)

//go:embed migrations/*.sql
var migrations embed.FS

// SchemaVersion returns the number of the last migration. They count from 1, with no gap.
func SchemaVersion() int {
	files, _ := migrations.ReadDir("migrations") // they are embedded
	return len(files)
}

// migrationLock is the advisory lock that servers take turns on: "planbord" in ASCII.
const migrationLock = 0x706c616e626f7264

// Migrate brings the database at url up to this binary's schema. Any number of servers may call it at
// once. It refuses a database that a newer planboard has migrated.
func Migrate(ctx context.Context, url string) error {
	_, cfg, err := parseURL(url)
	if err != nil {
		return err
	}
	// A plain connection, since a migration may take long; unprepared, since it may be a pooler's.
	cfg.BinaryParameters = true
	plain, err := pq.NewConnectorConfig(cfg.Config)
	if err != nil {
		return err
	}
	pool := sql.OpenDB(plain)
	defer pool.Close()

	if err := checkSuitable(ctx, pool, cfg); err != nil {
		return err
	}
	unlock, err := lockMigrations(ctx, pool)
	if err == nil {
		defer unlock()
		err = migrate(ctx, pool)
	}
	if err != nil {
		return fmt.Errorf("cannot prepare database %q: %w", cfg.Database, err)
	}
	return nil
}

// checkSuitable refuses a Postgres that is too old, and a database that cannot hold every text.
func checkSuitable(ctx context.Context, pool *sql.DB, cfg linkConfig) error {
	var major int
	var encoding string
	row := pool.QueryRowContext(ctx, `SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding')`)
	if err := row.Scan(&major, &encoding); err != nil {
		return unreachable(cfg, err)
	}
	if major < embedded.OldestVersion {
		return fmt.Errorf("database %q is on Postgres %d, and planboard needs %d or newer; upgrade Postgres, or give another --database-url",
			cfg.Database, major, embedded.OldestVersion)
	}
	if encoding != "UTF8" {
		return fmt.Errorf("database %q has encoding %s; create one with ENCODING 'UTF8' TEMPLATE template0", cfg.Database, encoding)
	}
	return nil
}

// lockMigrations holds the lock in a transaction of its own. Goose's locker uses the session, which a
// transaction pooler does not keep.
func lockMigrations(ctx context.Context, pool *sql.DB) (unlock func(), err error) {
	for {
		tx, err := pool.BeginTx(ctx, nil)
		if err != nil {
			return nil, err
		}
		unlock = func() { _ = tx.Rollback() }
		var locked bool
		err = tx.QueryRowContext(ctx, `SELECT pg_try_advisory_xact_lock($1)`, migrationLock).Scan(&locked)
		if err == nil && locked {
			return unlock, nil
		}
		unlock()
		if err != nil {
			return nil, err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func migrate(ctx context.Context, pool *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, pool, files, goose.WithTableName("planboard_migrations"))
	if err != nil {
		return err
	}
	have, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if have > known {
		return fmt.Errorf("its schema is version %d, newer than this planboard's %d; upgrade planboard", have, known)
	}
	_, err = provider.Up(ctx)
	return err
}
