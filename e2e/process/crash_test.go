package process_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func (m machine) postgresPID() (pid int) {
	m.t.Helper()
	content, err := os.ReadFile(m.dataFile("postgres", "postmaster.pid"))
	if _, scanErr := fmt.Sscan(string(content), &pid); err != nil || scanErr != nil {
		m.t.Fatalf("read the private Postgres's pid: %v, %v", err, scanErr)
	}
	return pid
}

func TestEverythingAcknowledgedSurvivesKill9(t *testing.T) {
	for name, withPostgres := range map[string]bool{"of the server": false, "of the server and its Postgres": true} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			first := m.serve()
			plan := first.admin.Plan("release")
			add := func(c *webtest.Client, title string) (webtest.Response, error) {
				return c.Try("POST /plans/"+plan.ID+"/tasks", `{"title": "`+title+`"}`, "Idempotency-Key", title)
			}

			var answers sync.Map // each title that was sent, to its answer or ""
			var acknowledged atomic.Int32
			var writing sync.WaitGroup
			for w := range 8 {
				writing.Go(func() {
					for i := range 10_000 {
						title := fmt.Sprint(w, "-", i)
						res, err := add(first.admin, title)
						if err != nil || res.Status != http.StatusCreated {
							answers.Store(title, "")
							return
						}
						answers.Store(title, string(res.Body))
						acknowledged.Add(1)
					}
				})
			}
			expect.Eventually(t, "200 writes are acknowledged", func() bool { return acknowledged.Load() >= 200 })
			postgres := m.postgresPID()
			_, _ = first.Process.Kill(), first.wait()
			if withPostgres {
				_ = syscall.Kill(postgres, syscall.SIGKILL)
			}
			writing.Wait()

			// Every request is sent again. Had an acknowledged one been lost, it would get a new id.
			second, sent := m.serve(), 0
			for title, before := range answers.Range {
				res, err := add(second.admin, title.(string))
				if sent++; err != nil || res.Status != http.StatusCreated || before != "" && before != string(res.Body) {
					t.Fatalf("%s: got %d %s, %v; before the kill: %s", title, res.Status, res.Body, err, before)
				}
			}
			if board := second.admin.Board(plan.ID); board.Plan.Total != sent || board.Seq != int64(sent+1) {
				t.Fatalf("%d requests left %d tasks, at seq %d", sent, board.Plan.Total, board.Seq)
			}
		})
	}
}

func TestSIGTERMDrainsAndStopsThePrivatePostgres(t *testing.T) {
	m := newMachine(t)
	s := m.serve()
	plan := s.admin.Plan("release")
	socket := s.admin.Dial("/plans/" + plan.ID + "/live")
	defer socket.Close()
	postgres := m.postgresPID()

	// A write is in flight: the server has asked for its body, which comes only after the signal.
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	const body = `{"title": "late"}`
	fmt.Fprintf(conn, "POST /api/v1/plans/%s/tasks HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\n"+
		"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n", plan.ID, s.admin.Token, len(body))
	answer := bufio.NewReader(conn)
	if line, err := answer.ReadString('\n'); !strings.Contains(line, "100 Continue") {
		t.Fatalf("got %q, %v", line, err)
	}
	_ = s.Process.Signal(syscall.SIGTERM)
	socket.ClosedWith(websocket.CloseGoingAway)
	fmt.Fprint(conn, body)
	if rest, _ := io.ReadAll(answer); !strings.Contains(string(rest), "201 Created") {
		t.Fatalf("the write in flight got %q", rest)
	}

	if err := s.wait(); err != nil {
		t.Fatalf("the server ended with %v", err)
	}
	if syscall.Kill(postgres, 0) == nil {
		t.Fatal("Postgres is still running")
	}
	if got := m.serve().admin.Picture(plan.ID); got != "backlog: late" {
		t.Fatalf("after a restart the board is %q", got)
	}
}

func TestThePrivatePostgresComesBackAfterACrash(t *testing.T) {
	m := newMachine(t)
	s := m.serve()
	plan := s.admin.Plan("release")
	socket := s.admin.Dial("/plans/" + plan.ID + "/live")
	defer socket.Close()
	crashed := m.postgresPID()
	_ = syscall.Kill(crashed, syscall.SIGKILL)
	expect.Eventually(t, "another Postgres starts", func() bool {
		pid, _ := os.ReadFile(m.dataFile("postgres", "postmaster.pid"))
		return len(pid) > 0 && !strings.HasPrefix(string(pid), fmt.Sprintln(crashed))
	})
	expect.Eventually(t, "a write succeeds", func() bool {
		res := s.admin.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "a"}`, "Idempotency-Key", "a")
		if res.Status != http.StatusCreated {
			res.Refused(http.StatusServiceUnavailable, "database_unavailable")
		}
		return res.Status == http.StatusCreated
	})
	if event := socket.Next(); event.Type != wire.TaskCreated || event.Seq != 2 {
		t.Fatalf("the socket got %+v", event)
	}
}
