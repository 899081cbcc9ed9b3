package client_test

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// ending reads events, calling each for every one, and returns the error that ends them.
func ending(events iter.Seq2[wire.Event, error], each func()) error {
	for _, err := range events {
		if err != nil {
			return err
		}
		each()
	}
	return nil
}

func TestFollowingAcrossACutLinkMissesNothing(t *testing.T) {
	server, admin, plan := start(t)
	var dials atomic.Int32
	l := newLink(t, server.URL, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Header.Get("Upgrade") != "" && dials.Add(1)%2 == 0 { // as a proxy answers while its server restarts
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		server.ServeHTTP(w, r)
	})
	ok(admin.CreateTask(t.Context(), plan.ID, ready("first")))

	const events = 12
	seen := int64(0)
	for event, err := range client.New(l.URL, webtest.AdminToken).Follow(t.Context(), plan.ID, client.After(plan)) {
		if seen++; ok(event, err).Seq != plan.Seq+seen {
			t.Fatalf("got event %d, want %d", event.Seq, plan.Seq+seen)
		}
		if seen == events {
			break
		}
		if seen%3 == 0 {
			l.cut()
		}
		ok(admin.CreateTask(t.Context(), plan.ID, ready("next")))
	}
	if seen != events || dials.Load() < 7 {
		t.Fatalf("saw %d events in %d dials", seen, dials.Load())
	}
}

func TestFollowingBehindAProxyThatDropsUpgradesMissesNothing(t *testing.T) {
	server, admin, plan := start(t)
	l := newLink(t, server.URL, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		r.Header.Del("Upgrade")
		r.Header.Del("Connection")
		server.ServeHTTP(w, r)
	})
	ok(admin.CreateTask(t.Context(), plan.ID, ready("first")))

	want := plan.Seq
	for event, err := range client.New(l.URL, webtest.AdminToken).Follow(t.Context(), plan.ID, client.After(plan)) {
		if want++; ok(event, err).Seq != want {
			t.Fatalf("got event %d, want %d", event.Seq, want)
		}
		if want == plan.Seq+5 {
			return
		}
		ok(admin.CreateTask(t.Context(), plan.ID, ready("next")))
	}
	t.Fatal("the events ended")
}

func TestFollowingReportsALogThatWasReset(t *testing.T) {
	_, admin, plan := start(t)
	for _, from := range []client.Position{{Seq: plan.Seq + 5}, {Epoch: plan.Epoch + 1}} {
		if err := ending(admin.Follow(t.Context(), plan.ID, from), func() { t.Fatal("an event came") }); client.Code(err) != "log_reset" {
			t.Fatalf("from %+v: got %v", from, err)
		}
	}
}

func TestFollowingReportsARevokedToken(t *testing.T) {
	_, admin, plan := start(t)
	token := ok(admin.CreateToken(t.Context(), wire.NewToken{Name: "reader"}))
	err := ending(admin.WithToken(token.Token).Follow(t.Context(), plan.ID, client.Position{}), func() {
		ok(0, admin.RevokeToken(t.Context(), token.ID))
	})
	if client.Code(err) != "unauthenticated" {
		t.Fatalf("got %v", err)
	}
}

func TestFollowingEndsWithItsContext(t *testing.T) {
	_, admin, plan := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := ending(admin.Follow(ctx, plan.ID, client.Position{}), cancel); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}
