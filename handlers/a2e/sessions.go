package a2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	handshakeWait = time.Minute
	// recheck is how long a server believes what it has read of a session.
	recheck = time.Minute

	// What one server keeps in memory. Past each limit it forgets the least used.
	maxWaiting   = 1000
	maxKnown     = 10_000
	maxHeldBytes = 64 << 20
)

var (
	waitingRoom = room{replies: 16, bytes: 16 << 10}
	knownRoom   = room{replies: 1024, bytes: 4 << 20}
)

// A new session is only its id, which says when it was made. So it costs nothing to store, and its
// handshake may reach another server than the one that gave it out.
func newSessionID(now time.Time) string {
	return fmt.Sprintf("%s-%d", strings.ToLower(rand.Text()), now.Unix())
}

var sessionID = regexp.MustCompile(`^[a-z2-7]{26,52}-(\d{10})$`)

func mayShakeHands(id string) bool {
	made, _ := strconv.ParseInt(sessionID.FindStringSubmatch(id)[1], 10, 64)
	return time.Since(time.Unix(made, 0)).Abs() < handshakeWait
}

// session is this server's part of a session: its replies, and a copy of its handshake.
type session struct {
	id      string
	outbox  outbox
	shown   atomic.Pointer[auth.Handshake]
	checked atomic.Int64 // when shown was read, in Unix seconds
}

// handshake is nil until there has been one.
func (s *session) handshake() *auth.Handshake { return s.shown.Load() }

type sessions struct {
	auth *auth.Service
	held atomic.Int64

	mu sync.Mutex
	// They are kept apart so that strangers cannot push out those who have shaken hands.
	waiting, known *simplelru.LRU[string, *session]
}

func newSessions(a *auth.Service) *sessions {
	all := &sessions{auth: a}
	all.waiting, _ = simplelru.NewLRU(maxWaiting, func(_ string, s *session) { // fails only for a size below 1
		if s.handshake() == nil {
			s.outbox.close()
		}
	})
	all.known, _ = simplelru.NewLRU(maxKnown, func(_ string, s *session) { s.outbox.close() })
	return all
}

func noSession() error {
	missing := fault.NotFound("session")
	missing.Detail = "no such session, or it has ended; POST /session for a new one, send its id as " + sessionHeader + ", and shake hands within a minute"
	return missing
}

// find returns the session with that id, which this server may not have met.
func (all *sessions) find(ctx context.Context, id string) (*session, error) {
	if id == "" {
		return nil, fault.Unreadable("required", "the header %s is required; POST /session gives one", sessionHeader)
	}
	if !sessionID.MatchString(id) {
		return nil, noSession()
	}
	all.mu.Lock()
	s, _ := all.known.Get(id)
	all.mu.Unlock()
	if s != nil && time.Since(time.Unix(s.checked.Load(), 0)) < recheck {
		return s, nil
	}
	shown, err := all.auth.Handshake(ctx, id)
	switch {
	case err != nil && s != nil:
		return s, nil // the message itself will say that the database is away
	case err != nil:
		return nil, err
	case shown != nil && shown.Ended, shown == nil && (s != nil || !mayShakeHands(id)):
		all.forget(id)
		return nil, noSession()
	}
	return all.keep(id, shown), nil
}

// keep returns the session with that id, having noted its handshake if it has one.
func (all *sessions) keep(id string, shown *auth.Handshake) *session {
	all.mu.Lock()
	defer all.mu.Unlock()
	s, isKnown := all.known.Get(id)
	if !isKnown {
		if s, _ = all.waiting.Get(id); s == nil {
			s = &session{id: strings.Clone(id), outbox: outbox{held: &all.held}}
		}
	}
	switch {
	case shown != nil:
		s.shown.Store(shown)
		s.checked.Store(time.Now().Unix())
		all.waiting.Remove(id)
		all.known.Add(s.id, s)
	case !isKnown:
		all.waiting.Add(s.id, s)
	}
	return s
}

func (all *sessions) forget(id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.waiting.Remove(id)
	all.known.Remove(id)
}

// alive is find for a session whose stream is open.
func (all *sessions) alive(ctx context.Context, s *session) bool {
	found, _ := all.find(ctx, s.id)
	return found == s
}

// post queues a reply. If the server then holds too much, the least used sessions lose what they have not read.
func (all *sessions) post(s *session, event []byte) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if current, _ := all.known.Peek(s.id); current == s {
		s.outbox.put(event, knownRoom)
	} else if current, _ := all.waiting.Peek(s.id); current == s {
		s.outbox.put(event, waitingRoom)
	}
	if all.held.Load() <= maxHeldBytes {
		return
	}
	for _, other := range all.known.Values() {
		if other != s && all.held.Load() > maxHeldBytes*3/4 {
			other.outbox.clear()
		}
	}
}
