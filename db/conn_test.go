package db_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func openWith(t *testing.T, setup string) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), dbtest.EmptyURL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { database.Close() })
	if err := database.Exec(t.Context(), setup); err != nil {
		t.Fatal(err)
	}
	return database
}

func TestStuckQueriesLeaveConnectionsForOthersAndEndWithTheirRequests(t *testing.T) {
	database := openWith(t, `CREATE TABLE comments (n integer)`)
	read := func(ctx context.Context, q db.Querier) error {
		return q.Select(ctx, new([]int), `SELECT n FROM comments WHERE n > $1`, 0)
	}
	for name, request := range map[string]func(context.Context) error{
		"alone": func(ctx context.Context) error { return read(ctx, database.Querier) },
		"in a snapshot": func(ctx context.Context) error {
			return database.Snapshot(ctx, func(q db.Querier) error { return read(ctx, q) })
		},
	} {
		awaitStuck := func(want int) {
			expect.Eventually(t, name+": queries that wait for the lock", func() bool {
				var stuck int
				_, err := database.Find(t.Context(), &stuck, `SELECT count(*) FROM pg_locks WHERE NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
				return err == nil && stuck == want
			})
		}
		for range 2 { // the second time, some connections have the statement prepared
			var requests sync.WaitGroup
			err := database.Write(t.Context(), func(q db.Querier) error {
				err := q.Exec(t.Context(), `LOCK TABLE comments`)
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				for range 40 {
					requests.Go(func() {
						if request(ctx) == nil {
							t.Errorf("%s: a read got past the lock", name)
						}
					})
				}
				awaitStuck(12)
				cancel()
				requests.Wait()
				awaitStuck(0)
				return err
			})
			for range 12 {
				requests.Go(func() { _ = request(t.Context()) })
			}
			if requests.Wait(); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestPostgresEndsAStatementByItselfBehindAPoolerToo(t *testing.T) {
	url := dbtest.EmptyURL(t)
	for _, url := range []string{url, url + "&binary_parameters=yes"} {
		database, err := db.Open(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		var timeout string
		err = database.Write(t.Context(), func(q db.Querier) error {
			_, err := q.Find(t.Context(), &timeout, `SHOW statement_timeout`)
			return err
		})
		if database.Close(); err != nil || timeout != "10s" {
			t.Errorf("pooled %v: the timeout is %q; %v", database.Pooled(), timeout, err)
		}
	}
}

func TestPlansAreMadeAgainAsRowsAreAdded(t *testing.T) {
	database := openWith(t, `
		CREATE TABLE notes (n integer);
		CREATE SEQUENCE plannings;
		CREATE FUNCTION planned() RETURNS bigint IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RETURN nextval('plannings'); END $$`)
	var seen []int
	err := database.Write(t.Context(), func(q db.Querier) error {
		err := q.Exec(t.Context(), `SELECT `+db.ByKeys)
		for _, added := range []int{0, 99, 1, 99, 1, 199, 1} {
			q.NoteGrowth(added)
			if err == nil {
				err = q.Select(t.Context(), &seen, `SELECT planned() + $1`, 0)
			}
		}
		return err
	})
	if err != nil || seen[0] != 4 {
		t.Fatalf("planned %v times, want 4: at first, and at 100, 200 and 400 rows; %v", seen, err)
	}
}

func TestStatementsThatRunTogetherKeepTheirOwnArguments(t *testing.T) {
	database := openWith(t, `CREATE TABLE words (word text)`)
	var statements []db.Statement
	for word := range strings.FieldsSeq(`a $1 ' d e f`) {
		statements = append(statements, db.Statement{SQL: `INSERT INTO words VALUES ($2::text || $1 || $2)`, Args: []any{word, "-"}})
	}
	var words string
	err := database.ExecTogether(t.Context(), statements...)
	if err == nil {
		_, err = database.Find(t.Context(), &words, `SELECT string_agg(word, '' ORDER BY word COLLATE "C") FROM words`)
	}
	if want := `-$1--'--a--d--e--f-`; err != nil || words != want {
		t.Fatalf("got %q, want %q; %v", words, want, err)
	}
}
