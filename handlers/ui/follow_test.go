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
	return followAs(t, s, fmt.Sprintf("%s/live?since=%d", planID, since), "")
}

func followAs(t *testing.T, s *webtest.Server, path, cookie string) (next func() string) {
	t.Helper()
	url := "ws" + strings.TrimPrefix(s.URL, "http") + "/plans/" + path
	conn, res, err := websocket.DefaultDialer.Dial(url, http.Header{"Authorization": {"Bearer " + webtest.AdminToken}, "Cookie": {cookie}})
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
	v.request(http.MethodGet, "/plans/"+plan.ID+"/live?since=1", "", "HX-Request", "true").is(http.StatusOK)
	v.request(http.MethodGet, "/plans/"+plan.ID+"/live?since=9999", "", "HX-Request", "true").is(http.StatusConflict)
}

func TestViewersShareFramesOnlyIfTheirFiltersMeanTheSame(t *testing.T) {
	s, _ := start(t)
	plan := s.Admin.Plan("Launch")
	task := s.Admin.Task(plan.ID, "a", "")
	// These two clocks are 26 hours apart, so they never have the same date.
	const east, west = 14 * 60, -12 * 60
	watch := func(query string, utcOffset int) func() string {
		next := followAs(t, s, plan.ID+"/live?"+query, fmt.Sprint("planboard_utc_offset=", utcOffset))
		expect.Same(t, next(), kanban.FrameCurrent)
		return next
	}
	viewers := []struct {
		next  func() string
		shown bool
	}{
		{watch("", east), true}, {watch("label=bug", east), true}, {watch("label=bug", west), true}, {watch("label=idea", east), false},
		{watch("due=overdue", east), true}, {watch("due=overdue", west), false},
	}
	inLanes := watch("lanes=label", east)
	dayInTheWest := time.Now().UTC().Add((west + 1) * time.Minute).Format(time.DateOnly)
	s.Admin.Patch(task.ID, `{"labels": ["bug"], "due": "`+dayInTheWest+`"}`)
	for i, viewer := range viewers {
		frame := viewer.next()
		expect.Contains(t, frame, task.ID, `data-lane=""`)
		expect.Equal(t, fmt.Sprint("viewer ", i, " is shown the card"), !strings.Contains(frame, "data-archived"), viewer.shown)
	}
	expect.Contains(t, inLanes(), `data-lane="bug"`)
}

func TestAPollIsRefusedARoleThatItsReaderLacks(t *testing.T) {
	s, _ := start(t)
	plan := s.Admin.Plan("Launch")
	_, token := s.Admin.NewToken(wire.NewToken{Name: "reader", Role: wire.RoleViewer})
	reader := newVisitor(t, s, token.Token)
	reader.request(http.MethodGet, "/plans/"+plan.ID+"/live?role=viewer", "", "HX-Request", "true").is(http.StatusOK)
	reader.request(http.MethodGet, "/plans/"+plan.ID+"/live?role=member", "", "HX-Request", "true").is(http.StatusForbidden)
}
