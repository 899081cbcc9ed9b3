package queries_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnEncodedListIsTheListWhoeverChangesItsRows(t *testing.T) {
	w, first := furnished(t)
	compare := func(when string) {
		for _, filter := range []wire.TaskFilter{{}, {Status: "todo"}, {Sort: "-title"}} {
			paging := wire.Paging{Limit: 1}
			list := apptest.Try(w.Queries.List(w.Ctx, w.Admin, w.Plan.ID, filter, paging)).OK(t)
			encoded := apptest.Try(w.Queries.ListEncoded(w.Ctx, w.Admin, w.Plan.ID, filter, paging)).OK(t)
			expect.Equal(t, when, string(apptest.Try(wire.Encode(encoded)).OK(t)), string(apptest.Try(wire.Encode(list)).OK(t)))
		}
	}
	compare("at first")
	compare("again")
	w.Beside().Edit(first.ID, `"title": "wax"`)
	compare("after an edit on another server")
	database := apptest.Try(db.Open(w.Ctx, w.DatabaseURL)).OK(t)
	defer database.Close()
	expect.Equal(t, "an edit by hand", database.Exec(w.Ctx, `UPDATE tasks SET title = 'zinc' WHERE id = $1`, first.ID), nil)
	compare("after an edit by hand")
}

func TestAnEncodedListHoldsNoTaskThatFailsItsFilter(t *testing.T) {
	w, first := furnished(t)
	var flipping sync.WaitGroup
	done := make(chan struct{})
	flipping.Go(func() {
		defer close(done)
		for i := range 100 {
			fields := wire.TaskFields{Assignee: wire.Set([]string{"dev", "ops"}[i%2])}
			if _, err := w.Tasks.Update(w.Ctx, w.Admin, tasks.Ref{ID: first.ID}, wire.TaskPatch{TaskFields: fields}); err != nil {
				t.Error(err)
			}
		}
	})
	defer flipping.Wait()
	for {
		for _, item := range apptest.Try(w.Queries.ListEncoded(w.Ctx, w.Admin, w.Plan.ID, wire.TaskFilter{Assignee: "ops"}, wire.Paging{})).OK(t).Items {
			if !strings.Contains(string(item), `"assignee":"ops"`) {
				t.Fatalf("the list of ops holds %q", item)
			}
		}
		select {
		case <-done:
			return
		default:
		}
	}
}
