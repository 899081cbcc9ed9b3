package api_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnEventCarriesOnlyWhatChanged(t *testing.T) {
	c, plan := start(t)
	task := c.Task(plan.ID, "a", "todo")
	socket := c.Dial("/plans/" + plan.ID + "/live")
	defer socket.Close()
	c.Move(task.ID, wire.Move{Status: "done"})
	event := socket.Next()
	expect.Equal(t, "event", fmt.Sprint(event.Seq, " ", event.Type, " ", event.TaskID), "3 task.moved "+task.ID)
	expect.Equal(t, "fields", slices.Sorted(maps.Keys(event.Set)), []string{"column_id", "state", "status", "updated_at", "version"})
	expect.Equal(t, "change", fmt.Sprintf("%s %s", event.Was["state"], event.Set["state"]), `"ready" "done"`)
}

func TestEveryViewerOfTwoServersSeesOneOrder(t *testing.T) {
	t.Parallel()
	first := webtest.Start(t)
	clients := []*webtest.Client{first.Admin, webtest.Start(t, webtest.Beside(first)).Admin}
	plan := clients[0].Plan("release")
	path := "/plans/" + plan.ID + "/live?since="
	steady := []*webtest.Socket{clients[0].Dial(path + "0"), clients[1].Dial(path + "0")}

	const writers, each = 8, 25
	var writing sync.WaitGroup
	for w := range writers {
		writing.Go(func() {
			for range each {
				// Refusals are mixed in, since they share transactions with the writes that succeed.
				bad, _ := clients[w%2].Try("POST /plans/"+plan.ID+"/tasks", `{"title": "x", "status": "nope"}`)
				good, err := clients[w%2].Try("POST /plans/"+plan.ID+"/tasks", `{"title": "x"}`)
				if bad.Status != 422 || good.Status != 201 {
					t.Errorf("got %d and %d, %v", bad.Status, good.Status, err)
				}
			}
		})
	}
	// This viewer hangs up every few events, and resumes on the other server.
	var resumed []wire.Event
	for turn := 0; len(resumed) < 1+writers*each; turn++ {
		socket := clients[turn%2].Dial(fmt.Sprint(path, len(resumed)))
		for range min(7, 1+writers*each-len(resumed)) {
			resumed = append(resumed, socket.Next())
		}
		socket.Close()
	}
	writing.Wait()

	log := clients[0].Events(plan.ID)
	expect.Equal(t, "resumed", resumed, log)
	for _, socket := range steady {
		for _, event := range log {
			expect.Equal(t, "event", socket.Next(), event)
		}
		socket.Close()
	}
	checkLogFoldsToBoard(t, clients[1], plan.ID)
}

func TestAViewerThatDoesNotReadHoldsUpNobody(t *testing.T) {
	c, plan := start(t)
	id := c.Task(plan.ID, "a", "").ID
	path := "/plans/" + plan.ID + "/live?since=2"
	stalled, reading := c.Dial(path), c.Dial(path)
	defer stalled.Close()
	defer reading.Close()
	// Far more than a socket's buffers hold, or the server keeps in memory.
	for i := range 40 {
		c.Patch(id, wire.TaskFields{Description: wire.Set(strings.Repeat(fmt.Sprint(i%10), 250_000))})
		expect.Equal(t, "seq", reading.Next().Seq, int64(3+i))
	}
	late := c.Dial(path)
	defer late.Close()
	for i := range 40 {
		expect.Equal(t, "seq", late.Next().Seq, int64(3+i))
	}
}

// poll starts a long poll, and returns a function that waits for its answer.
func poll(c *webtest.Client, path string) func() webtest.Response {
	answer := make(chan webtest.Response, 1)
	go func() {
		res, _ := c.Try("GET "+path, nil)
		answer <- res
	}()
	return func() webtest.Response { return <-answer }
}

func TestALongPollWaitsForAnEventFromAnyServer(t *testing.T) {
	t.Parallel()
	first := webtest.Start(t)
	c, other := first.Admin, webtest.Start(t, webtest.Beside(first)).Admin
	plan := c.Plan("release")
	events := "/plans/" + plan.ID + "/events?since=1&wait_s="
	answer := poll(c, events+"25")
	expect.Equal(t, "when nothing happens", string(c.Do("GET "+events+"0.2", nil).Body), "{\"items\":[]}\n")
	task := other.Task(plan.ID, "a", "")
	expect.Equal(t, "event", webtest.OK[wire.List[wire.Event]](answer()).Items[0].TaskID, task.ID)
}

func TestMoreFollowersThanMayWaitForTheDatabaseResumeTogether(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	plan := server.Admin.Plan("release")
	task := server.Admin.Task(plan.ID, "a", "")
	resume := func() error {
		follower, err := server.App.Feed.Follow(t.Context(), auth.Server, plan.ID, feed.Position{Since: wire.Set(plan.Seq)})
		if err != nil {
			return err
		}
		defer follower.Close()
		batch, err := follower.Next(t.Context())
		if err == nil && batch.After(plan.Seq)[0].TaskID != task.ID {
			err = errors.New("a follower missed the new task")
		}
		return err
	}
	for _, table := range []string{"plans", "events"} {
		var following errgroup.Group
		err := openDatabase(t, server).Write(t.Context(), func(q db.Querier) error {
			err := q.Exec(t.Context(), `LOCK TABLE `+table)
			for range 3000 {
				started := make(chan struct{})
				following.Go(func() error { close(started); return resume() })
				<-started
			}
			return err
		})
		if err := errors.Join(err, following.Wait()); err != nil {
			t.Errorf("while %s was slow to read: %v", table, err)
		}
	}
}

func TestAReaderFromBeforeARestoreIsReset(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	c := server.Admin
	plan := "/plans/" + c.Plan("release").ID
	c.Do("GET "+plan+"/events?since=2", nil).Refused(409, "log_reset")
	socket := c.Dial(plan + "/live?since=1&epoch=1")
	defer socket.Close()

	database := openDatabase(t, server)
	if err := database.Exec(t.Context(), `UPDATE plans SET epoch = 2`); err != nil {
		t.Fatal(err)
	}
	socket.ClosedWith(live.CloseLogReset)
	c.Do("GET "+plan+"/events?epoch=1", nil).Refused(409, "log_reset")
	_, refusal := c.TryDial(plan + "/live?epoch=1")
	refusal.Refused(409, "log_reset")
}

func TestRevokingATokenClosesItsSocketsOnEveryServer(t *testing.T) {
	t.Parallel()
	first := webtest.Start(t)
	second := webtest.Start(t, webtest.Beside(first))
	plan := "/plans/" + first.Admin.Plan("release").ID
	viewer, token := first.Admin.NewToken(wire.NewToken{Name: "wall", Role: wire.RoleViewer})
	answer := poll(second.Admin.As(token.Token), plan+"/events?since=1&wait_s=25")
	sockets := []*webtest.Socket{viewer.Dial(plan + "/live"), second.Admin.As(token.Token).Dial(plan + "/live")}
	expect.Equal(t, "status", first.Admin.Do("DELETE /tokens/"+token.ID, nil).Status, 204)
	for _, socket := range sockets {
		socket.ClosedWith(live.CloseUnauthenticated)
		socket.Close()
	}
	answer().Refused(401, "unauthenticated")
}

func TestAStoppingServerTellsItsSockets(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	socket := server.Admin.Dial("/plans/" + server.Admin.Plan("release").ID + "/live")
	defer socket.Close()
	server.Stop()
	socket.ClosedWith(websocket.CloseGoingAway)
}
