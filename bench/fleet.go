package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

const (
	cardsPerAgent    = 20
	agentsPerBrowser = 10
	fleetLeaseS      = 15
	fleetMemoryMB    = 300
	fleetPatience    = 30 * time.Minute
)

// A fleet is agents that work through one plan of dependent cards.
type fleet struct {
	planID string
	// deps holds what each card waits for.
	deps map[string][]string
	// allDone is called when the last card is done.
	allDone func()

	mu   sync.Mutex
	held map[string]time.Time // when an agent had the answer to its claim
	done map[string]time.Time // the timestamp of the completion
}

// fleetOfAgents fails if a card runs twice, or if a lease runs out.
func fleetOfAgents(ctx context.Context, r *rig, p plan) (result, error) {
	second := exec.Command(r.server.Path, r.server.Args[1:]...)
	secondURL, stop, err := r.launch(second)
	if err != nil {
		return result{}, err
	}
	defer stop()
	urls := []string{r.url, secondURL}
	f, err := r.newFleet(ctx, p.agents)
	if err != nil {
		return result{}, err
	}
	agents, err := r.enlist(ctx, urls, p.agents)
	if err != nil {
		return result{}, err
	}
	session, err := r.newPerson(ctx)
	if err != nil {
		return result{}, err
	}

	working, allDone := context.WithTimeout(ctx, fleetPatience)
	defer allDone()
	f.allDone = allDone
	everyone, working := errgroup.WithContext(working)
	untilDone := func(work func() error) {
		everyone.Go(func() error {
			if err := work(); working.Err() == nil {
				return err
			}
			return nil
		})
	}
	var peaks [2]float64
	for i, server := range []*exec.Cmd{r.server, second} {
		untilDone(func() error { return watchMemory(working, server.Process.Pid, &peaks[i]) })
	}
	browsers := make([]browser, max(1, p.agents/agentsPerBrowser))
	for i := range browsers {
		browsers[i] = browser{page: urls[i%2] + "/plans/" + f.planID, session: session, http: r.http}
		untilDone(func() error { return browsers[i].watch(working) })
	}
	for _, agent := range agents {
		untilDone(func() error { return f.work(working, agent) })
	}
	time.Sleep(3 * time.Second) // for the browsers to load, and the agents to start waiting
	resumed, err := r.importer().UpdatePlan(ctx, f.planID, wire.PlanPatch{Paused: wire.Set(false)})
	if err != nil {
		allDone()
	}
	if err := errors.Join(err, everyone.Wait()); err != nil {
		return result{}, err
	}
	if err := errors.Join(r.checkRuns(ctx, f), checkBrowsers(browsers)); err != nil {
		return result{}, err
	}

	rate, waits := f.figures(resumed.UpdatedAt)
	return result{
		what: fmt.Sprintf("%d agents, %d cards, %d browsers, 2 servers", p.agents, len(f.deps), len(browsers)),
		figure: fmt.Sprintf("%.0f cards/s; ready to claimed %.0f ms p50, %.0f ms p99; %.0f and %.0f MB",
			rate, median(waits), quantile(0.99, waits), peaks[0], peaks[1]),
		baseline: "-", ratio: "-", target: fmt.Sprintf("under %d MB each", fleetMemoryMB), met: max(peaks[0], peaks[1]) < fleetMemoryMB,
	}, nil
}

// newFleet makes a paused plan, in layers. A card waits for two of the layer above. A layer has fewer cards than there are
// agents, so that some agents always wait.
func (r *rig) newFleet(ctx context.Context, agents int) (*fleet, error) {
	admin := r.importer()
	plan, err := admin.CreatePlan(ctx, wire.NewPlan{Name: "fleet", Template: "agents"})
	if err != nil {
		return nil, err
	}
	if _, err := admin.UpdatePlan(ctx, plan.ID, wire.PlanPatch{Paused: wire.Set(true)}); err != nil {
		return nil, err
	}
	f := &fleet{planID: plan.ID, deps: map[string][]string{}, held: map[string]time.Time{}, done: map[string]time.Time{}}
	cards, width := agents*cardsPerAgent, agents*4/5
	for above := []wire.Task{}; len(f.deps) < cards; {
		var layer wire.Batch
		for i := range min(width, cards-len(f.deps)) {
			card := wire.TaskFields{Title: wire.Set(fmt.Sprint("Card number ", len(f.deps)+i+1)), Status: wire.Set("todo")}
			if len(above) > 0 {
				card.Deps = wire.Set([]string{above[i].ID, above[(i+1)%width].ID})
			}
			layer.Tasks = append(layer.Tasks, wire.BatchTask{TaskFields: card})
		}
		if above, err = admin.CreateTasks(ctx, plan.ID, layer); err != nil {
			return nil, err
		}
		for _, card := range above {
			f.deps[card.ID] = card.Deps
		}
	}
	return f, errors.Join(r.indexed(ctx), r.settle(ctx))
}

// enlist gives each agent a token and a connection of its own, to one of the servers.
func (r *rig) enlist(ctx context.Context, urls []string, count int) (agents []*client.Client, err error) {
	for i := range count {
		token, err := r.importer().CreateToken(ctx, wire.NewToken{Name: fmt.Sprint("fleet-", i)})
		if err != nil {
			return nil, err
		}
		own := &http.Client{Transport: new(http.Transport)}
		agents = append(agents, client.New(urls[i%len(urls)], token.Token, client.WithHTTPClient(own)))
	}
	return agents, nil
}

// work is the life of one agent.
func (f *fleet) work(ctx context.Context, agent *client.Client) error {
	for {
		claimed, err := agent.Claim(ctx, f.planID, wire.Claim{WaitS: 30, LeaseS: wire.Set(fleetLeaseS)})
		if err == nil && claimed != nil {
			err = f.run(ctx, agent, claimed)
		}
		if err != nil {
			return err
		}
	}
}

// run works on a card for about a second.
func (f *fleet) run(ctx context.Context, agent *client.Client, claimed *wire.Claimed) error {
	f.note(f.held, claimed.Task.ID, time.Now())
	id := claimed.Run.ID
	time.Sleep(rand.N(time.Second))
	if _, err := agent.Heartbeat(ctx, id, wire.Heartbeat{Note: "Running the tests"}); err != nil {
		return fmt.Errorf("heartbeat: %w", err)
	}
	if err := agent.AppendLog(ctx, id, wire.LogChunk{Text: strings.Repeat("a line of output, of the length that a build prints\n", 20)}); err != nil {
		return fmt.Errorf("log: %w", err)
	}
	time.Sleep(rand.N(time.Second))
	run, err := agent.Complete(ctx, id, wire.Completion{Handoff: wire.Handoff{Summary: "It is done, and its tests pass."}})
	if err != nil {
		return fmt.Errorf("complete: %w", err)
	}
	if f.note(f.done, claimed.Task.ID, *run.EndedAt) == len(f.deps) {
		f.allDone()
	}
	return nil
}

// note records a card's time, and returns how many cards have one.
func (f *fleet) note(times map[string]time.Time, card string, at time.Time) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	times[card] = at
	return len(times)
}

// figures returns the cards a second, and each card's wait in milliseconds. A wait starts at the timestamp of the write
// that made the card ready. That is before its commit, so it errs on the long side.
func (f *fleet) figures(began time.Time) (rate float64, waits []float64) {
	ended := began
	for card, deps := range f.deps {
		ready := began
		for _, dep := range deps {
			ready = later(ready, f.done[dep])
		}
		waits = append(waits, f.held[card].Sub(ready).Seconds()*1000)
		ended = later(ended, f.done[card])
	}
	return float64(len(f.deps)) / ended.Sub(began).Seconds(), waits
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// checkRuns asks the database, which also knows of any run whose claim was never answered.
func (r *rig) checkRuns(ctx context.Context, f *fleet) error {
	var runs struct {
		All       int `db:"runs"`
		Expired   int `db:"expired"`
		Completed int `db:"completed"`
	}
	_, err := r.db.Find(ctx, &runs, `
		SELECT count(*) AS runs, count(*) FILTER (WHERE outcome = 'expired') AS expired,
		       count(DISTINCT task_id) FILTER (WHERE outcome = 'completed') AS completed
		FROM runs WHERE plan_id = $1`, f.planID)
	if cards := len(f.deps); err == nil && (runs.All != cards || runs.Completed != cards) {
		return fmt.Errorf("of %d cards, %d were completed, in %d runs, of which %d expired", cards, runs.Completed, runs.All, runs.Expired)
	}
	return err
}
