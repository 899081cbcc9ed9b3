//go:build faults

package faults_test

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/e2e/link"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// metric reads one of a server's Prometheus figures.
func (s *server) metric(t *testing.T, name string) float64 {
	t.Helper()
	req := must(http.NewRequest(http.MethodGet, s.url+"/metrics", nil))(t)
	req.Header.Set("Authorization", "Bearer "+metricsToken)
	res := must(http.DefaultClient.Do(req))(t) //nolint:bodyclose // it is, below
	defer res.Body.Close()
	for lines := bufio.NewScanner(res.Body); lines.Scan(); {
		if value, ok := strings.CutPrefix(lines.Text(), name+" "); ok {
			return must(strconv.ParseFloat(value, 64))(t)
		}
	}
	t.Fatalf("there is no metric %s", name)
	return 0
}

func TestFiveThousandSocketsReconnectAtOnce(t *testing.T) {
	const sockets, missed = 5000, 10
	trial := newTrial(t, webtest.Install(t), 0)
	// Straight to one server, so that it takes them all.
	s, plan := trial.servers[0], trial.board
	direct := client.New("http://"+s.front.Addr, adminToken, client.WithRetryFor(patience))
	var received atomic.Int64
	var following sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer following.Wait()
	defer stop()
	for range sockets {
		following.Go(func() {
			seq := plan.Seq
			for event, err := range direct.Follow(ctx, plan.ID, client.After(plan)) {
				if seq++; ctx.Err() == nil && (err != nil || event.Seq != seq) {
					t.Errorf("a socket got event %d in place of %d, %v", event.Seq, seq, err)
					return
				}
				received.Add(1)
			}
		})
	}
	eventually(t, "all are connected", func() bool { return s.metric(t, "planboard_followers") == sockets })

	s.front.Set(link.Cut)
	other := client.New(trial.servers[1].url, adminToken)
	for i := range missed {
		must(other.CreateTask(ctx, plan.ID, wire.NewTask{TaskFields: wire.TaskFields{Title: wire.Set(fmt.Sprint(i))}}))(t)
	}
	began := time.Now()
	s.front.Set(link.Up)
	eventually(t, "all have caught up", func() bool { return received.Load() >= sockets*missed })
	t.Logf("all had caught up after %s, and the server holds %.0f MB",
		time.Since(began).Round(100*time.Millisecond), s.metric(t, "process_resident_memory_bytes")/1e6)
	eventually(t, "the old sockets are forgotten", func() bool { return s.metric(t, "planboard_followers") == sockets })
}

// TestSoak keeps the usual load on, with viewers who come and go, and compares the least that each server
// held in the second quarter of the time with the least in the last.
func TestSoak(t *testing.T) {
	// The slack in the heap is for caches, which are bounded but take hours to fill.
	slack := map[string]float64{"go_goroutines": 20, "process_open_fds": 20, "go_memstats_heap_alloc_bytes": 8e6}
	soak := fault{"none", func(trial *trial, random *rand.Rand) {
		type reading struct {
			name            string
			server, quarter int
		}
		least := map[reading]float64{}
		for began := time.Now(); time.Since(began) < *length; {
			trial.visit(random)
			for i, s := range trial.servers {
				for name := range slack {
					at, value := reading{name, i, int(4 * time.Since(began) / *length)}, s.metric(t, name)
					if known, ok := least[at]; !ok || value < known {
						least[at] = value
					}
				}
			}
		}
		for i := range trial.servers {
			for name, allowed := range slack {
				early, late := least[reading{name, i, 1}], least[reading{name, i, 3}]
				if t.Logf("server %d, %s: %.0f, then %.0f", i, name, early, late); late == 0 || late > early+allowed {
					t.Errorf("%s of server %d is not level", name, i)
				}
			}
		}
	}}
	newTrial(t, webtest.Install(t), 0).passes([]fault{soak})
}

// visit has a few viewers follow the board for a moment, and vanish.
func (t *trial) visit(random *rand.Rand) {
	plan := must(t.client.Board(t.t.Context(), t.board.ID, 50))(t.t).Plan
	ctx, leave := context.WithTimeout(t.t.Context(), time.Duration(100+random.IntN(400))*time.Millisecond)
	defer leave()
	var visitors sync.WaitGroup
	for range 10 {
		visitors.Go(func() {
			for range t.client.Follow(ctx, plan.ID, client.After(plan)) { //nolint:revive // the other viewers check what comes
			}
		})
		visitors.Go(func() { _, _ = t.client.Events(ctx, t.work.ID, client.Position{Seq: t.work.Seq}, time.Minute) })
	}
	visitors.Wait()
}
