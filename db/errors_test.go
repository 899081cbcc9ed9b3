package db_test

import (
	"context"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/fault"
)

func TestAStatementThatIsBrokenOffGivesTheReasonAndDoesNotBlameTheDatabase(t *testing.T) {
	database, err := db.Open(t.Context(), dbtest.EmptyURL(t))
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(fault.NotFound("plan"))
	for _, err := range []error{database.Exec(ctx, `SELECT 1`), database.Write(ctx, func(db.Querier) error { return nil })} {
		if code := fault.From(err).Code; code != "not_found" {
			t.Errorf("got %s: %v", code, err)
		}
	}
}
