package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gorilla/websocket"
)

const boardViewers = 1000

// tenFilters has filters of each kind, and two boards with lanes.
var tenFilters = []string{
	"q=number", "q=card+7", "assignee=-", "label=-", "label=bug", "state=ready", "priority=1", "due=overdue",
	"lanes=assignee", "lanes=priority&state=done",
}

func filteredViewers(ctx context.Context, r *rig, p plan) (result, error) {
	b, _, signedIn, err := r.audiences(ctx)
	if err != nil {
		return result{}, err
	}
	random := rand.New(rand.NewPCG(7, 1))
	moving := p.medianOf(func() error { return r.move(ctx, b, random) })
	watched := func(filters []string) func() (float64, error) {
		return func() (float64, error) { return whileWatched(ctx, signedIn, filters, moving) }
	}
	what := "a write with 1,000 filtered viewers on 10 filters"
	return p.atMost(1.5, what, watched(tenFilters), "with as many unfiltered", watched([]string{""}))
}

// whileWatched measures while browsers' sockets follow a board, each with one of the filters. It fails if any loses its
// socket, as one that falls far behind does, since that viewer would cost nothing.
func whileWatched(ctx context.Context, a audience, filters []string, measure func() (float64, error)) (float64, error) {
	var reading sync.WaitGroup
	defer reading.Wait()
	var dropped atomic.Int32
	for i := range boardViewers {
		socket, err := dialBoard(ctx, a.page+"/live?"+filters[i%len(filters)], a.header)
		if err != nil {
			return 0, err
		}
		defer socket.Close()
		reading.Go(func() {
			defer dropped.Add(1)
			for err := error(nil); err == nil; {
				_, _, err = socket.NextReader()
			}
		})
	}
	figure, err := measure()
	if err == nil && dropped.Load() > 0 {
		err = fmt.Errorf("%d of the viewers lost their sockets", dropped.Load())
	}
	return figure, err
}

// dialBoard returns a board's socket once that is current.
func dialBoard(ctx context.Context, url string, header http.Header) (*websocket.Conn, error) {
	socket, res, err := websocket.DefaultDialer.DialContext(ctx, "ws"+strings.TrimPrefix(url, "http"), header)
	if err != nil {
		return nil, err
	}
	_ = res.Body.Close()
	if _, _, err := socket.ReadMessage(); err != nil {
		_ = socket.Close()
		return nil, err
	}
	return socket, nil
}
