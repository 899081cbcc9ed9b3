package preset

import (
	"cmp"
	"regexp"

	"github.com/planboard-dev/planboard/wire"
)

// session is what a Transcript knows across the turns of one session. Each turn is a start of the program.
type session struct {
	id string
	// earlierTurns is what this run's other turns used.
	earlierTurns wire.Usage
	// total is what the whole session had used when this turn began, for a program that counts that way.
	total wire.Usage
	// begun is called once the program has started on its prompt, which due says.
	begun func(id string)
	due   bool
}

// sessionID keeps what a program prints from becoming one of its flags.
var sessionID = regexp.MustCompile(`^\w[\w-]{0,199}$`)

// Resume names the session of an earlier run, and what it had used.
func (t *Transcript) Resume(id string, used wire.Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.session.id, t.session.total = id, used
}

// StartTurn readies the Transcript for a start of the program. begun gets the session's id, or "".
func (t *Transcript) StartTurn(begun func(id string)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &t.session
	s.earlierTurns, s.total, s.begun = sum(s.earlierTurns, t.usage), sum(s.total, t.usage), begun
	t.usage, t.failure = wire.Usage{}, Failure{}
}

// Session returns the session's id, or "" if the program has given none.
func (t *Transcript) Session() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.session.id
}

// SessionUsage returns what a later run must pass to Resume.
func (t *Transcript) SessionUsage() wire.Usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	return sum(t.session.total, t.usage)
}

func (t *Transcript) begin(id string) {
	if t.session.due = t.session.begun != nil; t.session.due && sessionID.MatchString(id) {
		t.session.id = id
	}
}

// announce calls begun with no lock held, since that waits for the server.
func (t *Transcript) announce() {
	t.mu.Lock()
	s := t.session
	if s.due {
		t.session.begun, t.session.due = nil, false
	}
	t.mu.Unlock()
	if s.due {
		s.begun(s.id)
	}
}

// thisTurn returns what is left of a figure for the whole session. One that has fallen was counted afresh.
func thisTurn[N int64 | float64](whole, earlier N) N {
	if whole < earlier {
		return whole
	}
	return whole - earlier
}

func sum(a, b wire.Usage) wire.Usage {
	a.InputTokens += b.InputTokens
	a.OutputTokens += b.OutputTokens
	if b.CostUSD != nil {
		a.CostUSD = new(*b.CostUSD + *cmp.Or(a.CostUSD, new(0.0)))
	}
	return a
}
