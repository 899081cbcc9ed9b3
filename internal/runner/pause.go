package runner

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

const (
	// failuresToPause is how many different cards must fail in a row for the runner to suspect itself.
	failuresToPause = 3
	longestPause    = 30 * time.Minute
)

// pause keeps a runner that fails whatever the card from spending the whole queue's retries. After a pause it
// tries one card at a time, and until one succeeds, each failure pauses it for twice as long.
type pause struct {
	first time.Duration // 0 never pauses

	mu     sync.Mutex
	failed map[string]bool // the cards that have failed since the last success
	last   time.Duration   // the last pause since the last success, or 0
	until  time.Time
	why    string
}

// allows returns how many of its slots the runner may use now.
func (p *pause) allows(slots int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case time.Now().Before(p.until):
		return 0
	case p.last > 0:
		return 1
	}
	return slots
}

// reason returns why the runner is paused, or "".
func (p *pause) reason() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().Before(p.until) {
		return p.why
	}
	return ""
}

// record takes note of how a card's run ended, and returns the pause that this starts, if any.
func (p *pause) record(card string, end ending, now time.Time) (length time.Duration, why string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case end.outcome == wire.Completed:
		p.failed, p.last = nil, 0
		return 0, ""
	case p.first == 0, now.Before(p.until), !end.refused && (end.outcome == wire.Cancelled || end.outcome == wire.Blocked):
		return 0, ""
	case end.refused:
		p.why = end.reason
	default:
		if p.failed == nil {
			p.failed = map[string]bool{}
		}
		if p.failed[card] = true; len(p.failed) < failuresToPause {
			return 0, ""
		}
		// Without the error, since people who may not see that card's plan will read this.
		p.why = fmt.Sprintf("%d different cards failed in a row, the last with the outcome %s; their runs say why", len(p.failed), end.outcome)
	}
	p.last = max(p.first, min(2*p.last, longestPause))
	p.until = now.Add(p.last)
	return p.last, p.why
}

// considerPausing comes before the report, so that the card which that frees is not claimed again at once.
func (r *run) considerPausing(end ending) {
	length, why := r.pause.record(r.Task.ID, end, time.Now())
	if length == 0 {
		return
	}
	why = r.secrets.Text(why, 1000)
	r.console.Printf("pausing for %v: %s", length, OneLine(why))
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.reporting), partingWait)
	defer cancel()
	if _, err := r.client.PauseAgent(ctx, r.Agent, wire.NewAgentPause{Reason: why, ForS: int(math.Ceil(length.Seconds()))}); err != nil {
		r.console.Printf("the server was not told of the pause: %v", err)
	}
}
