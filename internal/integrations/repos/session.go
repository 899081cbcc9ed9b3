package repos

import (
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

const (
	inspectInterval = time.Hour
	// strangerPolls is how many polls' time an account that cannot push is not asked about again.
	strangerPolls = 20
	// longestPause is the most polls between two tries at something that the forge has refused.
	longestPause = 32
	idleTime     = 2 * longestRest
)

// A session is what one server remembers of a repository between rounds. None of it need outlast the server.
type session struct {
	sync.Mutex // held for a round
	made       string
	used       time.Time

	remote        forge.Repository
	defaultBranch string
	inspected     time.Time
	// looked is when each link's checks were last read, and reviewed how it stood when its reviews were.
	looked   map[linkKey]time.Time
	reviewed map[linkKey]reading
	// strangers is when each account was found unable to push.
	strangers map[string]time.Time
	pauses    map[string]pause
	// inDoubt is since when each link has been seen waiting for the answer to a merge.
	inDoubt map[linkKey]time.Time
}

// reading says when a pull request's reviews were first and last read, while it had one UpdatedAt.
type reading struct{ updatedAt, first, last time.Time }

type pause struct {
	polls int
	until time.Time
}

// openSession returns the repository's session, locked. A new token or path gets a new one.
func (r *round) openSession(f forgeRow) (*session, error) {
	stored, _ := r.sessions.LoadOrStore(r.repo.repoKey, &session{})
	s, _ := stored.(*session)
	s.Lock()
	s.used = time.Now()
	if made := fmt.Sprint(f.Name, f.UpdatedAt, r.repo.Path); s.made != made {
		remote, err := r.open(f, r.repo.Path)
		if err != nil {
			s.Unlock()
			return nil, err
		}
		s.made, s.remote, s.inspected, s.inDoubt = made, remote, time.Time{}, map[linkKey]time.Time{}
		s.looked, s.reviewed, s.strangers, s.pauses = map[linkKey]time.Time{}, map[linkKey]reading{}, map[string]time.Time{}, map[string]pause{}
	}
	maps.DeleteFunc(s.strangers, func(_ string, at time.Time) bool { return time.Since(at) > strangerPolls*r.poll })
	maps.DeleteFunc(s.pauses, func(_ string, p pause) bool { return time.Since(p.until) > idleTime })
	return s, nil
}

// forgetIdle drops the sessions of repositories that are gone, with their caches.
func (s *Service) forgetIdle() {
	for key, stored := range s.sessions.Range {
		if idle, _ := stored.(*session); idle.TryLock() {
			if time.Since(idle.used) > max(idleTime, 2*s.poll) {
				s.sessions.Delete(key)
			}
			idle.Unlock()
		}
	}
}

// canWrite reports whether an account may push. Only a no is remembered, so that strangers cannot use up the rate limit.
func (r *round) canWrite(who forge.Account) (bool, error) {
	if _, known := r.session.strangers[who.Login]; known || who.Login == "" {
		return false, nil
	}
	can, err := r.remote.CanWrite(r.ctx, who)
	if err == nil && !can {
		r.session.strangers[who.Login] = time.Now()
	}
	return can, err
}

// paused reports whether it is too soon to try something again that the forge has refused.
func (r *round) paused(what string) bool { return time.Now().Before(r.session.pauses[what].until) }

// pause puts the next try off, for twice as long each time.
func (r *round) pause(what string) {
	polls := min(max(1, 2*r.session.pauses[what].polls), longestPause)
	r.session.pauses[what] = pause{polls, time.Now().Add(time.Duration(polls)*r.poll - r.poll/2)}
}
