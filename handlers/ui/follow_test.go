package ui_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/views/kanban"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// follow opens a board's socket, and returns a function that waits for its next frame.
func follow(t *testing.T, s *webtest.Server, planID string, since int64) (next func() string) {
	t.Helper()
	url := fmt.Sprintf("ws%s/plans/%s/live?since=%d", strings.TrimPrefix(s.URL, "http"), planID, since)
	conn, res, err := websocket.DefaultDialer.Dial(url, http.Header{"Authorization": {"Bearer " + webtest.AdminToken}})
	if err != nil {
		t.Fatal(err)
	}
	res.Body.Close()
	t.Cleanup(func() { conn.Close() })
	return func() string {
		t.Helper()
		_ = conn.SetReadDeadline(time.Now().Add(webtest.Patience))
		_, frame, err := conn.ReadMessage()
		if err != nil {
			t.Fatal(err)
		}
		return string(frame)
	}
}

func TestAViewerIsToldThatItIsCurrentOnlyOnceItHasCaughtUp(t *testing.T) {
	s, _ := start(t)
	plan := s.Admin.Plan("Launch")
	task := s.Admin.Task(plan.ID, "a", "")
	next := follow(t, s, plan.ID, plan.Seq)
	expect.Same(t, strings.Contains(next(), task.ID), true)
	expect.Same(t, next(), kanban.FrameCurrent)
}

func TestAQuietSocketHasAHeartbeat(t *testing.T) {
	s, _ := start(t)
	plan := s.Admin.Plan("Launch")
	next := follow(t, s, plan.ID, plan.Seq)
	expect.Same(t, next(), kanban.FrameCurrent)
	expect.Same(t, next(), kanban.FrameCurrent)
}

func TestAFrameRedrawsTheParentThatACardHasLeft(t *testing.T) {
	s, _ := start(t)
	plan := s.Admin.Plan("Launch")
	parent, child := s.Admin.Task(plan.ID, "parent", ""), s.Admin.Task(plan.ID, "child", "")
	s.Admin.Patch(child.ID, wire.TaskFields{ParentID: wire.Set(parent.ID)})
	next := follow(t, s, plan.ID, s.Admin.Board(plan.ID).Seq)
	expect.Same(t, next(), kanban.FrameCurrent)
	s.Admin.Patch(child.ID, `{"parent_id": null}`)
	expect.Same(t, strings.Contains(next(), `data-task-id="`+parent.ID), true)
}

func TestAViewerThatIsFarBehindOrAheadMustFetchTheBoard(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	batch := `{"tasks": [` + strings.Repeat(`{"title": "a"},`, 699) + `{"title": "a"}]}`
	for range 3 {
		webtest.OK[wire.List[wire.Task]](s.Admin.Do("POST /plans/"+plan.ID+"/tasks/batch", batch))
	}
	expect.Same(t, follow(t, s, plan.ID, plan.Seq)(), kanban.FrameRefresh)
	v.request(http.MethodGet, "/plans/"+plan.ID+"/live?since=1", "", "HX-Request", "true").is(http.StatusNoContent)
	v.request(http.MethodGet, "/plans/"+plan.ID+"/live?since=9999", "", "HX-Request", "true").is(http.StatusConflict)
}
