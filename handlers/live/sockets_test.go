package live_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestAPanicEndsItsSocketAndNoOther(t *testing.T) {
	logged := make(lines, 10)
	w := apptest.New(t, func(s *app.Settings) {
		s.Log = slog.New(slog.NewTextHandler(logged, &slog.HandlerOptions{Level: slog.LevelError}))
	})
	sockets := live.New(w.App, gate.New(w.App, nil, 0))
	routes := http.NewServeMux()
	routes.HandleFunc("/sound", func(rw http.ResponseWriter, r *http.Request) {
		_ = sockets.Events(rw, r, w.Admin, w.Plan.ID) // the dial fails too
	})
	routes.HandleFunc("/faulty", func(rw http.ResponseWriter, r *http.Request) {
		follower := apptest.Try(w.Feed.Follow(w.Ctx, w.Admin, w.Plan.ID, feed.Position{})).OK(t)
		_ = sockets.Serve(rw, r, w.Admin, follower, func(ctx context.Context, _ func([]byte) error) error {
			_, err := follower.NextRendered(ctx, "", func(context.Context, *feed.Batch) ([]byte, error) { panic("a bad card") })
			return err
		})
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	c := webtest.NewClient(t, server.URL, "").Under(server.URL)
	sound, faulty := c.Dial("/sound"), c.Dial("/faulty")
	defer sound.Close()
	defer faulty.Close()

	first := w.Card("first")
	faulty.ClosedWith(websocket.CloseAbnormalClosure)
	expect.Contains(t, <-logged, "a socket panicked", "a bad card")
	expect.Equal(t, "followers", w.Feed.Followers(), 1)
	second := w.Card("second")
	expect.Equal(t, "the other socket's events", []string{sound.Next().TaskID, sound.Next().TaskID}, []string{first.ID, second.ID})
}
