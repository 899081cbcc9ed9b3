package process_test

import (
	"net/http"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/e2e/link"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
)

func status(t *testing.T, url string) int {
	t.Helper()
	res, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	res.Body.Close()
	return res.StatusCode
}

func TestWhileTheDatabaseIsAwayTheServerSays503AndThenCatchesUp(t *testing.T) {
	for name, outage := range map[string]link.State{"cut": link.Cut, "silent": link.Stalled} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			other := webtest.Start(t)
			l := link.New(t)
			m.env = append(m.env, "DATABASE_URL="+l.PointAtPostgres(t, other.DatabaseURL))
			s := m.serve()
			plan := s.admin.Plan("release")
			socket := s.admin.Dial("/plans/" + plan.ID + "/live")
			defer socket.Close()

			l.Set(outage)
			res := s.admin.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "refused"}`)
			res.Refused(http.StatusServiceUnavailable, "database_unavailable")
			if wait, live, ready := res.Header.Get("Retry-After"), status(t, s.url+"/healthz"), status(t, s.url+"/readyz"); wait == "" || live != 200 || ready != 503 {
				t.Fatalf("Retry-After %q, healthz %d, readyz %d", wait, live, ready)
			}
			missed := other.Admin.Task(plan.ID, "missed", "")

			l.Set(link.Cut)
			l.Set(link.Up)
			if event := socket.Next(); event.TaskID != missed.ID {
				t.Fatalf("the socket got %+v", event)
			}
			expect.Eventually(t, "it is ready", func() bool { return status(t, s.url+"/readyz") == 200 })
			expect.Eventually(t, "it reads", func() bool { return s.admin.Do("GET /plans/"+plan.ID, nil).Status == 200 })
		})
	}
}

func TestWithoutNotificationsOrPreparedStatementsServersStillAgree(t *testing.T) {
	m := newMachine(t)
	pooled := dbtest.URL(t) + "&binary_parameters=yes"
	first, second := m.serve("--database-url", pooled, "--demo"), m.serve("--database-url", pooled)
	plan := first.admin.Plan("release")
	socket := second.admin.Dial("/plans/" + plan.ID + "/live")
	defer socket.Close()
	first.admin.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "a", "labels": ["b"], "metadata": {"c": 1}}`, "Idempotency-Key", "k")
	if event := socket.Next(); string(event.Set["metadata"]) != `{"c":1}` {
		t.Fatalf("the socket got %+v", event)
	}
}

func TestAFullDiskIsNamedToProgramsAndInPages(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	task := s.Admin.Task(s.Admin.Plan("release").ID, "a", "")
	// e2e/faults fills a real disk, which takes root.
	s.SQL(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$`)
	s.SQL(`CREATE TRIGGER no_room BEFORE INSERT ON comments EXECUTE FUNCTION no_room()`)
	comments := "POST /tasks/" + task.ID + "/comments"
	s.Admin.Do(comments, `{"body": "x"}`).Refused(http.StatusServiceUnavailable, "disk_full")
	page := s.Admin.Under(s.URL).Do(comments, "body=x", "Content-Type", "application/x-www-form-urlencoded")
	expect.Contains(t, string(page.Body), "disk is full")
}
