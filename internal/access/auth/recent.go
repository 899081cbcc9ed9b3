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
	lookUps map[string]func() (Actor, error) // by the hash of their secret; each runs once
	expires time.Time
}

// get returns the actor for a hash, calling lookUp unless it was looked up in this period. Callers that come during a
// look-up share it.
func (r *recent) get(hash []byte, lookUp func() (Actor, error)) (Actor, error) {
	r.mu.Lock()
	if now := time.Now(); now.After(r.expires) {
		r.lookUps, r.expires = map[string]func() (Actor, error){}, now.Add(trustFor)
	}
	// Kept across the look-up, so that one from before a revocation stays in a map that is gone.
	lookUps := r.lookUps
	once, shared := lookUps[string(hash)]
	if !shared {
		once = sync.OnceValues(lookUp)
		lookUps[string(hash)] = once
	}
	r.mu.Unlock()

	actor, err := once()
	if err != nil && !shared {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(lookUps, string(hash))
	}
	expired := actor.ExpiresAt != nil && !actor.ExpiresAt.After(time.Now())
	if shared && (err != nil || expired) { // the first caller may only have gone away
		return lookUp()
	}
	return actor, err
}

func (r *recent) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expires = time.Time{}
}
