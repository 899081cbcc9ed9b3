package api_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func openDatabase(t *testing.T, server *webtest.Server) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), server.DatabaseURL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { database.Close() })
	return database
}

// rowsRead stops the server, since a backend reports what it read as it exits.
func rowsRead(t *testing.T, server *webtest.Server) (rows int) {
	t.Helper()
	server.Stop()
	database := openDatabase(t, server)
	for deadline := time.Now().Add(webtest.Patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		gone, err := database.Find(t.Context(), &rows, `
			SELECT (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes) + (SELECT sum(seq_tup_read) FROM pg_stat_user_tables WHERE relname <> 'plans')
			WHERE (SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend') = 1`)
		if err != nil {
			t.Fatal(err)
		}
		if gone && rows > 0 {
			var most []string
			_ = database.Select(t.Context(), &most, `
				SELECT format('%s: %s in %s scans', indexrelname, idx_tup_read, idx_scan) FROM pg_stat_user_indexes ORDER BY idx_tup_read DESC LIMIT 4`)
			t.Log(most)
			return rows
		}
	}
	t.Fatal("the server's connections did not end")
	return 0
}

// Each statement is planned while the plan is tiny, which is when Postgres is likeliest to choose a scan.
func TestNoTaskWriteReadsTheWholePlan(t *testing.T) {
	t.Run("with no statistics", func(t *testing.T) { checkRowsRead(t, `SELECT 1`) })
	t.Run("with old statistics", func(t *testing.T) { checkRowsRead(t, `VACUUM ANALYZE`) })
}

func checkRowsRead(t *testing.T, maintenance string) {
	t.Parallel()
	server := webtest.Start(t)
	c := server.Admin
	plan := c.Plan("release")
	everyWrite := func() {
		a := c.Task(plan.ID, "a", "todo")
		b := c.Task(plan.ID, "b", "todo", a.ID)
		d := c.Task(plan.ID, "d", "todo")
		c.Patch(d.ID, `{"title": "e", "status": "backlog", "parent_id": "`+a.ID+`", "deps": ["`+b.ID+`"]}`)
		c.Move(a.ID, wire.Move{Status: "done"})
		c.Move(a.ID, wire.Move{After: b.ID})
		c.Move(a.ID, wire.Move{Before: b.ID})
		webtest.OK[wire.Comment](c.Do("POST /tasks/"+a.ID+"/comments", `{"body": "x"}`, "Idempotency-Key", a.ID))
		c.Do("POST /plans/"+plan.ID+"/claim", asLander)
		c.Do("POST /plans/"+plan.ID+"/retry", nil)
		run := webtest.OK[wire.Claimed](c.Do("POST /plans/"+plan.ID+"/claim", nil)).Run
		webtest.OK[wire.Run](c.Do("POST /runs/"+run.ID+"/heartbeat", `{"note": "x"}`))
		webtest.OK[wire.Run](c.Do("POST /runs/"+run.ID+"/complete", nil))
		webtest.OK[wire.Task](c.Do("DELETE /tasks/"+a.ID, nil))
		webtest.OK[wire.Task](c.Do("POST /tasks/"+a.ID+"/restore", nil))
	}
	const rounds, batches = 60, 3 // enough that filling the search index, which reads each card a few times, does not count
	ready := strings.Repeat(`,{"title": "t", "status": "todo", "priority": -1}`, 100)[1:]
	webtest.OK[wire.List[wire.Task]](c.Do("POST /plans/"+plan.ID+"/tasks/batch", `{"tasks": [`+ready+`]}`))
	everyWrite()
	database := openDatabase(t, server)
	if err := errors.Join(database.Exec(t.Context(), maintenance), database.Close()); err != nil {
		t.Fatal(err)
	}
	for range 8 {
		everyWrite()
	}
	for range batches {
		tasks := []string{`{"key": "0", "title": "t"}`}
		for i := 1; i < 1000; i++ {
			tasks = append(tasks, fmt.Sprintf(`{"key": "%d", "title": "t", "status": "todo", "deps": ["%d"]}`, i, i-1))
		}
		webtest.OK[wire.List[wire.Task]](c.Do("POST /plans/"+plan.ID+"/tasks/batch", `{"tasks": [`+strings.Join(tasks, ",")+`]}`))
	}
	for range rounds {
		everyWrite()
	}
	// One statement that scanned the plan in each round would pass this by itself.
	if rows, bound := rowsRead(t, server), rounds*batches*1000/2; rows > bound {
		t.Fatalf("the writes read %d rows, want at most %d", rows, bound)
	}
}
