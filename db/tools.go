package db

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Schema is what this binary's migrations make.
type Schema struct {
	Version           int
	Tables, Functions []string
}

var created = regexp.MustCompile(`(?m)^CREATE (?:UNLOGGED )?(TABLE|FUNCTION) (\w+)`)

// KnownSchema reads the migrations.
func KnownSchema() Schema {
	schema := Schema{Tables: []string{"planboard_migrations"}}
	names, _ := fs.Glob(migrations, "migrations/*.sql") // embedded files always read
	for _, name := range names {
		number, _, _ := strings.Cut(strings.TrimPrefix(name, "migrations/"), "_")
		schema.Version, _ = strconv.Atoi(number)
		text, _ := migrations.ReadFile(name)
		for _, match := range created.FindAllStringSubmatch(string(text), -1) {
			if match[1] == "TABLE" {
				schema.Tables = append(schema.Tables, match[2])
			} else {
				schema.Functions = append(schema.Functions, match[2])
			}
		}
	}
	return schema
}

// SchemaVersion returns the last migration that the database has had, or 0.
func (d *DB) SchemaVersion(ctx context.Context) (version int, err error) {
	found, err := d.Find(ctx, &version, `SELECT 0 WHERE to_regclass('planboard_migrations') IS NOT NULL`)
	if found {
		_, err = d.Find(ctx, &version, `SELECT coalesce(max(version_id), 0) FROM planboard_migrations`)
	}
	return version, err
}

// driverOnly are the settings that lib/pq has and libpq lacks.
var driverOnly = []string{"binary_parameters", "disable_prepared_binary_result", "krbspn", "sslinline", "datestyle", "tz", "geqo"}

var escapeOption = strings.NewReplacer(`\`, `\\`, " ", `\ `).Replace

// ForTools returns an address as Postgres's own programs take it, and variables to add to their environment. The
// password is among those, since ps shows arguments.
func ForTools(url string) (address string, environment []string, err error) {
	_, cfg, err := parseURL(url)
	if err != nil {
		return "", nil, err
	}
	if cfg.SSLInline {
		return "", nil, errors.New("pg_dump and psql cannot honour sslinline in the database URL; put the certificates and the key in files")
	}
	k, _ := readKeywords(url) // parseURL has read it
	variables := setVariablesAside()
	k.useModernNames(variables)
	for _, name := range driverOnly {
		delete(k, name)
	}
	// lib/pq hands a setting that it does not know, such as search_path, to Postgres. libpq takes those as options.
	for _, name := range slices.Sorted(maps.Keys(cfg.Runtime)) {
		k.fallBack("options", cfg.Options)
		k["options"] += " -c " + escapeOption(name+"="+k.take(name))
	}
	// In another encoding, a copy could not hold every text.
	k["client_encoding"] = "UTF8"
	delete(k, "password")
	variables["PGPASSWORD"] = cfg.Password
	for name, value := range variables {
		if value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	return k.text(), environment, nil
}
