package process

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// AbandonedGrace is how long a group has to end by itself once its runner is gone.
const AbandonedGrace = time.Second

// Watchdog is a second process, which ends the runner's groups if the runner cannot: when it has been killed,
// or is suspended while a lease runs out.
type Watchdog struct {
	orders io.WriteCloser
	exited chan struct{}
}

// watchdogArgs make this program a watchdog.
var watchdogArgs = []string{"work", "watchdog"}

// A watchdog takes over before the rest of the program is initialised, which would give it several times the memory.
func init() {
	if slices.Equal(os.Args[1:], watchdogArgs) {
		obey(os.Stdin)
		os.Exit(0)
	}
}

// StartWatchdog starts this program again, as a watchdog.
func StartWatchdog() (*Watchdog, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("start the watchdog: %w", err)
	}
	cmd := exec.Command(program, watchdogArgs...)
	Detach(cmd)
	orders, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start the watchdog: %w", err)
	}
	w := &Watchdog{orders: orders, exited: make(chan struct{})}
	go func() {
		defer close(w.exited)
		_ = cmd.Wait()
	}()
	return w, nil
}

// Exited is closed once the watchdog is gone.
func (w *Watchdog) Exited() <-chan struct{} { return w.exited }

// Close dismisses the watchdog.
func (w *Watchdog) Close() {
	_ = w.orders.Close()
	<-w.exited
}

// Guard runs one command at a time under the watchdog.
type Guard struct {
	watchdog *Watchdog
	mu       sync.Mutex
	pid      int
	deadline time.Time
}

// Guard returns a Guard. Call Allow before Run.
func (w *Watchdog) Guard() *Guard { return &Guard{watchdog: w} }

// Allow sets the time at which the watchdog starts to end the guard's command.
func (g *Guard) Allow(deadline time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.deadline = deadline
	g.order(max(time.Until(g.deadline), 0))
}

// watch puts a group in place of the one being watched. 0 is none.
func (g *Guard) watch(pid int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.order(-1)
	g.pid = pid
	g.order(max(time.Until(g.deadline), 0))
}

// order tells the watchdog how long the group has left, or with a negative time to forget it.
func (g *Guard) order(left time.Duration) {
	if g.pid != 0 {
		fmt.Fprintln(g.watchdog.orders, g.pid, int64(left))
	}
}

// obey is the watchdog's whole life. Only the runner holds the other end of orders, so they end when it does.
func obey(orders io.Reader) {
	timers := map[int]*time.Timer{}
	for {
		var pid int
		var left time.Duration
		if _, err := fmt.Fscanln(orders, &pid, &left); err != nil || pid <= 1 {
			break
		}
		if timer := timers[pid]; timer != nil {
			timer.Stop()
			delete(timers, pid)
		}
		if left >= 0 {
			timers[pid] = time.AfterFunc(left, func() { endAbandoned(pid) })
		}
	}
	var ending sync.WaitGroup
	for pid := range timers {
		ending.Go(func() { endAbandoned(pid) })
	}
	ending.Wait()
}
