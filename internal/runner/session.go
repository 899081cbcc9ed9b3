package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// keepSessionsFor is how long after its last run a card's session is still resumed.
const keepSessionsFor = 30 * 24 * time.Hour

// heldSession is what this machine remembers of a card's last session. The server says which session to resume, and
// this says that it is here.
type heldSession struct {
	ID string
	// Model is the one that it was last told to use, if any.
	Model string
	// Usage is the whole session's, as the agent counts it.
	Usage wire.Usage
}

func (r *runner) sessions(name ...string) string {
	return filepath.Join(r.StateDir, "sessions", filepath.Join(name...))
}

func (r *run) sessionFile() string { return r.sessions(filepath.Base(r.Task.ID) + ".json") }

// earlierSession returns the session to resume. If there is one that cannot be, it notes why, and returns none.
func (r *run) earlierSession() heldSession {
	offered := r.Context.Session
	if offered == nil {
		return heldSession{}
	}
	var held heldSession
	content, _ := os.ReadFile(r.sessionFile())
	_ = json.Unmarshal(content, &held) // one that cannot be read is not held
	switch {
	case offered.Agent != r.Agent:
		r.session.Note = "it belongs to " + offered.Agent
	case offered.Program != r.preset.Name:
		r.session.Note = "another program has it: " + offered.Program
	case offered.ID != held.ID:
		r.session.Note = "this runner has no record of it; it was on " + cmp.Or(offered.Machine, "another machine")
	case held.Model != "" && r.model() == "": // it would keep that model, and there is no name to put in its place
		r.session.Note = "it has the model " + held.Model + ", which is no longer asked for"
	default:
		return held
	}
	return heldSession{}
}

// startSession tells the server of a new session. Its id is "" if it cannot be resumed.
func (r *run) startSession(id string) {
	if r.hasEarlierWork() {
		r.session.Note = r.secrets.Text(cmp.Or(r.session.Note, "the agent's program left none that it can resume"), maxKeptBytes/4)
		r.note("The agent starts from the card's context. Its earlier session is not resumed: %s.", r.session.Note)
	}
	r.announceSession(id, false)
}

// hasEarlierWork reports whether the run follows an attempt that it could have gone on from.
func (r *run) hasEarlierWork() bool {
	return r.Run.Kind != wire.RunReview && slices.ContainsFunc(r.Context.Attempts, func(a wire.Attempt) bool {
		return a.Kind == wire.RunWork && a.Attempt >= r.Task.FreshFrom && a.Outcome != wire.SpawnFailed
	})
}

func (r *run) resumeSession(id string) {
	r.note("The agent goes on with its earlier session.")
	r.announceSession(id, true)
}

func (r *run) announceSession(id string, resumed bool) {
	r.session.ID, r.session.Resumed, r.session.Program = id, resumed, r.preset.Name
	r.session.Machine, _ = os.Hostname()
	r.rememberSession()
	if _, err := r.client.SetSession(r.working, r.Run.ID, r.session); err != nil && r.working.Err() == nil {
		r.note("The server was not told of the agent's session, so it will not be resumed: %v", err)
	}
}

// rememberSession is called again after each turn, for the usage. An answer in a new session leaves the work's in place.
func (r *run) rememberSession() {
	if r.session.ID == "" || r.Run.Kind != wire.RunWork && !r.session.Resumed {
		return
	}
	held := heldSession{ID: r.session.ID, Model: r.model(), Usage: r.meter.Session()}
	if r.transcript != nil {
		held.Usage = r.transcript.SessionUsage()
	}
	content, err := json.Marshal(held)
	if err := errors.Join(err, os.MkdirAll(r.sessions(), 0o700), os.WriteFile(r.sessionFile(), content, 0o600)); err != nil {
		r.note("The agent's session could not be put on disk, so it will not be resumed: %v", err)
	}
}

func (r *run) forgetSession() { _ = os.Remove(r.sessionFile()) }

func (r *runner) sweepSessions() {
	entries, _ := os.ReadDir(r.sessions())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepSessionsFor {
			_ = os.Remove(r.sessions(entry.Name()))
		}
	}
}
