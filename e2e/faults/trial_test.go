// Package faults_test breaks real processes under load, and then checks that nothing was lost, repeated or
// seen wrongly. docs/internals/reliability.md describes it.
package faults_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

var seed = flag.Uint64("seed", 1, "decides the faults, their order and lengths, and what each client asks for")

func TestEveryFaultOnce(t *testing.T) {
	newTrial(t, webtest.Install(t), 0).passes(faults)
}

// check names one of the things that must hold.
type check string

const (
	answered     check = "every call gets a proper answer"
	keptOnce     check = "every acknowledged write is there once"
	folds        check = "every viewer's events fold to the board"
	oneRun       check = "no card has two open runs, or is done twice"
	linearizable check = "moves and claims are linearizable"
)

// trial is a cluster under load.
type trial struct {
	*cluster
	length        time.Duration // faults go on for at least this long, and each happens at least once
	longestOutage time.Duration
	board, work   wire.Plan // one for the clients, and one for the runners
	runners       []*process

	mu       sync.Mutex
	breaches map[check][]string
}

func newTrial(t *testing.T, binary string, length time.Duration) *trial {
	t.Helper()
	database := startPostgres(t, t.TempDir())
	return trialOn(newCluster(t, binary, database, database.URL()), length)
}

func trialOn(c *cluster, length time.Duration) *trial {
	t := &trial{cluster: c, length: length, longestOutage: time.Second, breaches: map[check][]string{}}
	if length >= 5*time.Minute {
		t.longestOutage = 15 * time.Second // past the time that a server waits for Postgres, and Postgres for it
	}
	t.board = must(c.client.CreatePlan(c.t.Context(), wire.NewPlan{Name: "board"}))(c.t)
	t.work = must(c.client.CreatePlan(c.t.Context(), wire.NewPlan{Name: "work"}))(c.t)
	return t
}

func (t *trial) random(stream int) *rand.Rand { return rand.New(rand.NewPCG(*seed, uint64(stream))) }

func (t *trial) breach(of check, format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.breaches[of] = append(t.breaches[of], fmt.Sprintf(format, args...))
}

// passes runs the trial, and fails the test with what did not hold.
func (t *trial) passes(faults []fault) {
	t.t.Helper()
	for check, breaches := range t.run(faults) {
		t.t.Errorf("with -seed %d it is not so that %s: %d breaches, the first: %s", *seed, check, len(breaches), breaches[0])
	}
}

func (t *trial) run(faults []fault) map[check][]string {
	watching, stopWatching := context.WithCancel(t.t.Context())
	var clients, watchers sync.WaitGroup
	defer watchers.Wait()
	defer stopWatching()
	viewers := t.startViewers(watching, &watchers)

	// Calls in flight when the load stops are still carried to their answers.
	load, stopLoad := context.WithCancel(t.t.Context())
	defer stopLoad()
	history := t.startMovers(load, &clients) // first, since even a broken build can make its cards while nobody else writes
	writes := t.startWriters(load, &clients)
	t.startRunners(load, &clients)

	inflicted := t.torment(faults)
	stopLoad()
	clients.Wait()
	t.awaitRunners()

	t.checkWrites(writes)
	t.checkHistory(history)
	runs, expired := t.checkRuns()
	events := t.checkViewers(viewers)
	t.t.Logf("%d faults; %d writes; %d moves, claims and reads; %d runs, of which %d expired; %d events for each of %d viewers",
		inflicted, len(writes.acknowledged), len(history.operations), runs, expired, events, len(viewers)/2)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.breaches
}

// paced calls step, with a random pause of about that length before each call, until ctx ends.
func paced(ctx context.Context, random *rand.Rand, pause time.Duration, step func(n int)) {
	for n := 0; ; n++ {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Duration(random.Float64() * 2 * float64(pause))):
			step(n)
		}
	}
}
