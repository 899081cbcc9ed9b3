package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/wire"
)

const (
	viewers = 500
	// moveEvery is slow enough that a share sends each move by itself, and gains nothing by gathering them.
	moveEvery = 300 * time.Millisecond
)

// audience is one way to watch a board.
type audience struct {
	page   string
	header http.Header
}

// audiences returns a board of 200 cards, a share of it, and a person who is signed in to it.
func (r *rig) audiences(ctx context.Context) (b board, shared, signedIn audience, err error) {
	var share wire.Share
	if b, err = r.newBoard(ctx, 200); err == nil {
		err = r.post(ctx, "/plans/"+b.id+"/shares", struct{}{}, &share)
	}
	if err != nil {
		return b, shared, signedIn, err
	}
	session, err := r.newPerson(ctx)
	if err != nil {
		return b, shared, signedIn, err
	}
	cookie := session.Name + "=" + session.Value
	return b, audience{share.URL, http.Header{}}, audience{r.url + "/plans/" + b.id, http.Header{"Cookie": {cookie}}}, nil
}

func (r *rig) load(ctx context.Context, a audience) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, a.page, nil)
	if err != nil {
		return err
	}
	req.Header = a.header
	res, err := r.http.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if _, err = io.Copy(io.Discard, res.Body); res.StatusCode != http.StatusOK || res.Request.URL.String() != a.page {
		return fmt.Errorf("GET %s: %s", res.Request.URL.Path, res.Status)
	}
	return err
}

func sharePage(ctx context.Context, r *rig, p plan) (result, error) {
	_, shared, signedIn, err := r.audiences(ctx)
	if err != nil {
		return result{}, err
	}
	loading := func(a audience) func() (float64, error) {
		return p.medianTime(func() (time.Duration, error) { return timed(func() error { return r.load(ctx, a) }) })
	}
	return p.atMost(1, "a share's page of 200 cards", loading(shared), "signed in", loading(signedIn))
}

func shareViewers(ctx context.Context, r *rig, p plan) (result, error) {
	b, shared, signedIn, err := r.audiences(ctx)
	if err != nil {
		return result{}, err
	}
	watching := func(a audience) func() (float64, error) {
		return func() (float64, error) { return r.watch(ctx, b, a, p.turn) }
	}
	return p.atMost(1, fmt.Sprintf("server CPU for a move, with %d viewers of a share", viewers), watching(shared), "signed in", watching(signedIn))
}

// watch returns the milliseconds of the server's CPU that a move takes while an audience has its sockets open.
func (r *rig) watch(ctx context.Context, b board, a audience, turn time.Duration) (float64, error) {
	for range viewers {
		socket, res, err := websocket.DefaultDialer.DialContext(ctx, "ws"+strings.TrimPrefix(a.page, "http")+"/live", a.header)
		if err != nil {
			return 0, err
		}
		res.Body.Close()
		defer socket.Close()
		go func() {
			for err := error(nil); err == nil; {
				_, _, err = socket.NextReader()
			}
		}()
	}
	time.Sleep(time.Second) // for their first messages
	random, moves := rand.New(rand.NewPCG(1, uint64(time.Now().UnixNano()))), int(turn/moveEvery)
	before, err := cpuTime(r.server.Process.Pid)
	for i := 0; i < moves && err == nil; i++ {
		err = r.move(ctx, b, random)
		time.Sleep(moveEvery)
	}
	after, failed := cpuTime(r.server.Process.Pid)
	return (after - before).Seconds() * 1000 / float64(moves), errors.Join(err, failed)
}

// cpuTime sums the time that a process's threads have run.
func cpuTime(pid int) (total time.Duration, err error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	if len(threads) == 0 {
		return 0, errors.New("measuring CPU time needs Linux; leave this row out with -only")
	}
	for _, thread := range threads {
		stats, _ := os.ReadFile(thread) // one that has just ended counts for nothing
		ran, _, _ := strings.Cut(string(stats), " ")
		nanoseconds, _ := strconv.ParseInt(ran, 10, 64)
		total += time.Duration(nanoseconds)
	}
	return total, nil
}
