// Package team keeps several runners going in one process, and says what each is doing.
package team

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/runner"
	"github.com/planboard-dev/planboard/internal/runner/process"
)

const (
	firstRest   = time.Second
	longestRest = time.Minute
)

// Agent is one member of a team.
type Agent struct {
	Name string
	// About is a few words on how it is set up.
	About string
	// Settings differs whenever anything that Work uses does.
	Settings string
	// Work is runner.Work for it. out takes its lines.
	Work func(ctx context.Context, supervision runner.Supervision, out io.Writer) error
}

// Team runs agents until its context ends or they are all told to stop.
type Team struct {
	ctx      context.Context
	stopping <-chan struct{}
	screen   *Screen
	// startWatchdog starts the one that they all share, which saves a process for each.
	startWatchdog func() (*process.Watchdog, error)
	changed       chan struct{}

	mu       sync.Mutex
	members  []*member
	watchdog *process.Watchdog
}

// member is an agent, through all its settings and restarts.
type member struct {
	Agent
	tally runner.Tally
	// retire is nil once the agent has left the team.
	retire func()
	// keepers counts the goroutines that run it: one, and one more for each of its old settings that still has runs.
	keepers int
	trouble string
}

// New returns a team with no agents. Once stopping is closed, none is started again.
func New(ctx context.Context, stopping <-chan struct{}, screen *Screen, startWatchdog func() (*process.Watchdog, error)) *Team {
	return &Team{ctx: ctx, stopping: stopping, screen: screen, startWatchdog: startWatchdog, changed: make(chan struct{}, 1)}
}

// Set makes these the team's agents. One that is left out, or has other settings, finishes the runs that it has.
func (t *Team) Set(agents []Agent) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, m := range t.members {
		stays := slices.ContainsFunc(agents, func(a Agent) bool { return a.Name == m.Name && a.Settings == m.Settings })
		if !stays && m.retire != nil {
			m.retire()
			m.retire = nil
		}
	}
	for _, agent := range agents {
		i := slices.IndexFunc(t.members, func(m *member) bool { return m.Name == agent.Name })
		if i < 0 {
			i, t.members = len(t.members), append(t.members, &member{})
		}
		if m := t.members[i]; m.retire == nil {
			retiring := make(chan struct{})
			m.Agent, m.trouble, m.retire = agent, "", func() { close(retiring) }
			m.keepers++
			go t.keep(m, agent, retiring)
		}
	}
}

// keep runs an agent, and starts it again if it fails: soon the first time, and less eagerly if that goes on.
func (t *Team) keep(m *member, agent Agent, retiring <-chan struct{}) {
	defer t.leave(m)
	supervision := runner.Supervision{Retiring: retiring, Tally: &m.tally}
	supervision.HasSuccessor = func() bool { return supervision.Retired() && t.stays(m) }
	for rest := firstRest; ; rest = min(2*rest, longestRest) {
		began := time.Now()
		err := t.work(agent, supervision)
		if err == nil || t.ctx.Err() != nil {
			return
		}
		if time.Since(began) > longestRest {
			rest = firstRest
		}
		t.screen.Say(agent.Name, fmt.Sprintf("stopped: %v", err))
		if supervision.Retired() {
			return
		}
		t.setTrouble(m, fmt.Sprintf("starts again at %s: %v", time.Now().Add(rest).Format(time.TimeOnly), err))
		select {
		case <-time.After(rest):
		case <-retiring:
			return
		case <-t.stopping:
			return
		case <-t.ctx.Done():
			return
		}
		t.setTrouble(m, "")
	}
}

func (t *Team) work(agent Agent, supervision runner.Supervision) (err error) {
	if supervision.Watchdog, err = t.liveWatchdog(); err != nil {
		return err
	}
	return agent.Work(t.ctx, supervision, t.screen.LinesOf(agent.Name))
}

// stays reports whether an agent is to go on taking cards.
func (t *Team) stays(m *member) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return m.retire != nil && !t.isStopping()
}

func (t *Team) liveWatchdog() (_ *process.Watchdog, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.watchdog != nil {
		select {
		case <-t.watchdog.Exited():
			t.watchdog.Close()
		default:
			return t.watchdog, nil
		}
	}
	t.watchdog, err = t.startWatchdog()
	return t.watchdog, err
}

func (t *Team) setTrouble(m *member, trouble string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	m.trouble = trouble
}

func (t *Team) leave(m *member) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if m.keepers--; m.keepers == 0 {
		t.members = slices.DeleteFunc(t.members, func(other *member) bool { return other == m })
	}
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// showEvery is how soon a change shows in an agent's status line.
const showEvery = 250 * time.Millisecond

// Run shows the agents' status until none is left. It calls reload for each signal, unless the team is stopping.
func (t *Team) Run(signals <-chan os.Signal, reload func()) {
	for tick := time.Tick(showEvery); ; {
		rows := t.status()
		if t.screen.Show(rows); len(rows) == 0 {
			break
		}
		select {
		case <-tick:
		case <-t.changed:
		case <-signals:
			if !t.isStopping() {
				reload()
			}
		}
	}
	if t.watchdog != nil {
		t.watchdog.Close()
	}
}

func (t *Team) isStopping() bool {
	select {
	case <-t.stopping:
		return true
	default:
		return t.ctx.Err() != nil
	}
}

func (t *Team) status() (rows []Row) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, m := range t.members {
		doing := m.tally.Doing()
		switch leaving := m.retire == nil || t.isStopping(); {
		case leaving && (doing == "" || doing == "idle"):
			doing = "stopping"
		case leaving:
			doing += ", then stops"
		case doing == "" && m.trouble != "":
			doing = m.trouble
		case doing == "":
			doing = "starting"
		}
		rows = append(rows, Row{Name: m.Name, About: m.About, Doing: doing})
	}
	return rows
}
