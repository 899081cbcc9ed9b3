package faults_test

import (
	"math/rand/v2"
	"syscall"
	"time"

	"github.com/planboard-dev/planboard/e2e/link"
)

// A fault breaks something, and returns once it has been mended.
type fault struct {
	name    string
	inflict func(*trial, *rand.Rand)
}

var faults = []fault{
	{"kill a server", func(t *trial, random *rand.Rand) { t.restart(t.anyServer(random), syscall.SIGKILL) }},
	{"restart the servers one by one", func(t *trial, _ *rand.Rand) {
		for _, s := range t.servers {
			t.restart(s, syscall.SIGTERM)
		}
	}},
	{"crash Postgres", crashPostgres},
	{"cut the clients off", func(t *trial, random *rand.Rand) { t.upset(t.entry, link.Cut, random) }},
	{"cut a server from nginx", func(t *trial, random *rand.Rand) { t.upset(t.anyServer(random).front, link.Cut, random) }},
	{"stall a server's link to nginx", func(t *trial, random *rand.Rand) { t.upset(t.anyServer(random).front, link.Stalled, random) }},
	{"cut a server from Postgres", func(t *trial, random *rand.Rand) { t.upset(t.anyServer(random).back, link.Cut, random) }},
	{"stall a server's link to Postgres", func(t *trial, random *rand.Rand) { t.upset(t.anyServer(random).back, link.Stalled, random) }},
	{"hold a plan's lock", holdAPlansLock},
	{"hold a table's lock", holdATablesLock},
	{"slow a query", slowAQuery},
	{"pause a runner past its lease", func(t *trial, random *rand.Rand) {
		runner := t.runners[random.IntN(len(t.runners))].Process
		_ = runner.Signal(syscall.SIGSTOP)
		time.Sleep(runnerLease + time.Second)
		_ = runner.Signal(syscall.SIGCONT)
	}},
}

// crashPostgres ends it with no checkpoint: its main process alone, or every process at once.
func crashPostgres(t *trial, random *rand.Rand) {
	crashed := t.postgres.pid()
	t.postgres.signal([]syscall.Signal{syscall.SIGKILL, syscall.SIGQUIT}[random.IntN(2)])
	eventually(t.t, "Postgres is back", func() bool { return t.postgres.pid() != crashed && ready(t.url()) })
}

func (c *cluster) anyServer(random *rand.Rand) *server { return c.servers[random.IntN(len(c.servers))] }

func (t *trial) upset(l *link.Link, state link.State, random *rand.Rand) {
	l.Set(state)
	time.Sleep(t.outage(random))
	l.Set(link.Up)
}

// outage returns how long a fault lasts.
func (t *trial) outage(random *rand.Rand) time.Duration {
	return time.Duration((0.1 + 0.9*random.Float64()) * float64(t.longestOutage))
}

// torment inflicts every fault in a random order, and again, until the time is up.
func (t *trial) torment(faults []fault) (inflicted int) {
	random := t.random(0)
	for end := time.Now().Add(t.length); inflicted == 0 || time.Now().Before(end); {
		for _, i := range random.Perm(len(faults)) {
			time.Sleep(time.Duration(random.Float64() * float64(t.longestOutage) / 2)) // work goes on between faults
			faults[i].inflict(t, random)
			inflicted++
		}
	}
	return inflicted
}
