package faults_test

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	_ "github.com/lib/pq" // the driver

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// connect reaches Postgres as someone with psql would, past every link.
func (p postgres) connect(t *testing.T) *sql.DB {
	t.Helper()
	pool := must(sql.Open("postgres", p.URL()))(t)
	t.Cleanup(func() { _ = pool.Close() })
	return pool
}

// hold runs a statement, and keeps its locks until release is called.
func (p postgres) hold(t *testing.T, statement string, args ...any) (release func()) {
	t.Helper()
	pool := p.connect(t)
	tx := must(pool.BeginTx(t.Context(), nil))(t)
	must(tx.Exec(statement, args...))(t)
	return func() { _, _ = tx.Rollback(), pool.Close() }
}

const lockPlan, lockComments = `SELECT FROM plans WHERE id = $1 FOR UPDATE`, `LOCK TABLE comments`

func holdAPlansLock(t *trial, random *rand.Rand) {
	plan := []wire.Plan{t.board, t.work}[random.IntN(2)]
	defer t.postgres.hold(t.t, lockPlan, plan.ID)()
	time.Sleep(t.outage(random))
}

func holdATablesLock(t *trial, random *rand.Rand) {
	defer t.postgres.hold(t.t, lockComments)()
	time.Sleep(t.outage(random))
}

// slowAQuery has each statement that stores a comment take until the outage is over, with its plan locked.
func slowAQuery(t *trial, random *rand.Rand) {
	pool, outage := t.postgres.connect(t.t), t.outage(random)
	defer pool.Close()
	must(pool.Exec(fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep_until('%s'); RETURN NULL; END $$;
		CREATE OR REPLACE TRIGGER dawdle AFTER INSERT ON comments EXECUTE FUNCTION dawdle()`, time.Now().Add(outage).Format(time.RFC3339Nano))))(t.t)
	time.Sleep(outage)
}

// startOne starts one server, and returns a client of it that repeats nothing.
func startOne(t *testing.T) (postgres, *client.Client) {
	t.Helper()
	c := &cluster{t: t, binary: webtest.Install(t), log: logFile(t)}
	t.Parallel()
	database := startPostgres(t, t.TempDir())
	s := &server{databaseURL: database.URL()}
	c.launch(s)
	return database, client.New(s.after("is running at "), adminToken, client.WithRetryFor(0))
}

func newCard(title string) wire.NewTask {
	return wire.NewTask{TaskFields: wire.TaskFields{Title: wire.Set(title), Status: wire.Set("todo")}}
}

// blamesALock reports whether a request was refused with a lock as the reason.
func blamesALock(err error) bool {
	return client.Code(err) == "database_unavailable" && strings.Contains(err.Error(), "lock")
}

func TestOtherPlansDoNotNoticeALockedOne(t *testing.T) {
	database, c := startOne(t)
	ctx := t.Context()
	startRun := func(plan wire.Plan) wire.Run {
		must(c.CreateTask(ctx, plan.ID, newCard("job")))(t)
		return must(c.Claim(ctx, plan.ID, wire.Claim{Agent: "silent", LeaseS: wire.Set(2)}))(t).Run
	}
	expired := func(run wire.Run) func() bool {
		return func() bool { return must(c.Run(ctx, run.ID))(t).Outcome != nil }
	}
	locked, free := must(c.CreatePlan(ctx, wire.NewPlan{Name: "locked"}))(t), must(c.CreatePlan(ctx, wire.NewPlan{Name: "free"}))(t)
	stuck := startRun(locked)
	release := database.hold(t, lockPlan, locked.ID)
	const writers = 32 // more than the pool has connections
	refusals := make(chan error, writers)
	for range writers {
		go func() {
			_, err := c.CreateTask(ctx, locked.ID, newCard("waits"))
			refusals <- err
		}()
	}

	run := startRun(free)
	eventually(t, "the other plan's lease expires", expired(run))
	if len(refusals) > 0 {
		t.Error("the other plan went on only once the locked plan's writes had given up")
	}
	t.Logf("its run ended %s after its lease did", must(c.Run(ctx, run.ID))(t).EndedAt.Sub(run.LeaseExpiresAt).Round(time.Millisecond))
	must(c.Board(ctx, locked.ID, 10))(t)
	for range writers {
		if err := <-refusals; !blamesALock(err) {
			t.Errorf("a write to the locked plan got: %v", err)
		}
	}

	release()
	eventually(t, "the locked plan's lease expires", expired(stuck))
}

func TestQueriesBehindALockedTableEndWithTheirRequests(t *testing.T) {
	const readers, statedConnections = 16, 22
	database, c := startOne(t)
	plan := must(c.CreatePlan(t.Context(), wire.NewPlan{Name: "board"}))(t)
	task := must(c.CreateTask(t.Context(), plan.ID, newCard("talked about")))(t)
	observer := database.connect(t)
	// waiting counts the server's queries that wait for a lock, and checks its connections as it does.
	waiting := func() (queries int) {
		var connections int
		row := observer.QueryRow(`SELECT count(*), count(*) FILTER (WHERE wait_event_type = 'Lock' AND query LIKE '%FROM comments WHERE task_id = $1%')
			FROM pg_stat_activity WHERE application_name = 'planboard'`)
		if err := row.Scan(&connections, &queries); err != nil || connections > statedConnections {
			t.Fatalf("the server has %d connections, %v", connections, err)
		}
		return queries
	}
	read := func(ctx context.Context) <-chan error {
		failures := make(chan error, readers)
		for range readers {
			go func() {
				_, err := client.Collect(c.Comments(ctx, task.ID))
				failures <- err
			}()
		}
		eventually(t, "the readers wait for the lock", func() bool { return waiting() >= readers/2 })
		return failures
	}
	release := database.hold(t, lockComments)

	// This query waits throughout. While it does, no later one can have run out of time, so those ended with their requests.
	first := make(chan error, 1)
	go func() {
		_, err := client.Collect(c.Comments(t.Context(), task.ID))
		first <- err
	}()
	eventually(t, "the first reader waits", func() bool { return waiting() == 1 })
	for range 3 {
		impatient, leave := context.WithCancel(t.Context())
		read(impatient)
		must(c.Plan(t.Context(), plan.ID))(t) // what needs no comments goes on
		leave()
		eventually(t, "the queries of those who left have ended", func() bool { return waiting() <= 1 })
	}
	if len(first) > 0 {
		t.Error("queries outlived their requests, until they ran out of time")
	}

	failures := read(t.Context())
	eventually(t, "the patient readers are refused", func() bool { return waiting() == 0 && len(failures) == readers })
	if err := <-first; !blamesALock(err) {
		t.Errorf("the first reader got: %v", err)
	}
	for range readers {
		// One whose time runs out just as it connects cannot know why.
		if err := <-failures; client.Code(err) != "database_unavailable" {
			t.Errorf("a reader got: %v", err)
		}
	}
	release()
	must(client.Collect(c.Comments(t.Context(), task.ID)))(t)
}
