package auth

import (
	"sync"
	"time"
)

// trustFor is how long a token's actor is reused without asking the database. Revoking clears it at
// once, and by notification on the other servers; this bounds the wait if that is lost.
const trustFor = time.Second

// recent holds the actors of the tokens that were looked up within one period of trust.
type recent struct {
	mu      sync.Mutex
	actors  map[string]Actor // by the hash of their secret
	expires time.Time
}

// get returns the actor for a hash, calling lookUp unless it was looked up in this period.
func (r *recent) get(hash []byte, lookUp func() (Actor, error)) (Actor, error) {
	r.mu.Lock()
	if now := time.Now(); now.After(r.expires) {
		r.actors, r.expires = map[string]Actor{}, now.Add(trustFor)
	}
	// Kept across the look-up, so that an answer from before a revocation goes into a map that is gone.
	actors := r.actors
	actor, ok := actors[string(hash)]
	r.mu.Unlock()
	if ok && (actor.ExpiresAt == nil || actor.ExpiresAt.After(time.Now())) {
		return actor, nil
	}
	actor, err := lookUp()
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		actors[string(hash)] = actor
	}
	return actor, err
}

func (r *recent) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expires = time.Time{}
}
