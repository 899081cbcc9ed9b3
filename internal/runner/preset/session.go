package preset

import (
	"regexp"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// session is what a Transcript knows across the turns of one session. Each turn is a start of the program.
type session struct {
	id string
	// earlierTurns is what this run's other turns used.
	earlierTurns wire.Usage
	// total is what the whole session had used when this turn began, for a program that counts that way.
	total wire.Usage
	// reported is the program's own figure for the whole session, if it has given one in this turn.
	reported *wire.Usage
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
	s := &t.session
	s.earlierTurns = sum(s.earlierTurns, t.turnUsage())
	s.id, s.total, s.reported, t.usage, t.unsettled = id, used, nil, wire.Usage{}, false
}

// StartTurn readies the Transcript for a start of the program. begun gets the session's id, or "".
func (t *Transcript) StartTurn(begun func(id string)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &t.session
	s.earlierTurns, s.total, s.begun = sum(s.earlierTurns, t.turnUsage()), t.sessionUsage(), begun
	t.usage, t.failure, s.reported = wire.Usage{}, Failure{}, nil
	t.unsettled, t.heard, t.tools = false, time.Now(), 0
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
	return t.sessionUsage()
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
