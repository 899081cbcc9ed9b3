package auth

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/wire"
)

const accessChannel = "planboard_access"

// watcher is one long-lived request.
type watcher struct {
	actor  Actor // only Run changes it
	plans  []string
	role   wire.Role // the least that it needs on each
	cancel context.CancelCauseFunc
}

// lacks returns why a later reading of the actor is not enough for the request, if it is not.
func (w *watcher) lacks(now Actor) error {
	for _, id := range w.plans {
		if err := now.Can(w.role, id); err != nil {
			return err
		}
	}
	return nil
}

type watchers struct {
	mu   sync.Mutex
	open map[*watcher]struct{}
	wake chan struct{}
}

// Watch returns a context that ends when the actor loses access. If its credential has ended, or it no
// longer sees one of the plans, the cause is a fault. With no plans named, any loss cancels the context, so
// that the caller asks again. Call stop when the request is over.
func (s *Service) Watch(ctx context.Context, actor Actor, plans ...string) (watched context.Context, stop func()) {
	return s.watch(ctx, actor, wire.RoleViewer, plans)
}

// WatchRole is Watch for a request that also ends, as forbidden, once the actor has less than a role on the plan.
func (s *Service) WatchRole(ctx context.Context, actor Actor, role wire.Role, planID string) (watched context.Context, stop func()) {
	return s.watch(ctx, actor, role, []string{planID})
}

func (s *Service) watch(ctx context.Context, actor Actor, role wire.Role, plans []string) (watched context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if actor.reach == nil {
		return ctx, func() { cancel(nil) }
	}
	w := &watcher{actor: actor, plans: plans, role: role, cancel: cancel}
	s.watchers.mu.Lock()
	defer s.watchers.mu.Unlock()
	s.watchers.open[w] = struct{}{}
	return ctx, func() {
		cancel(nil)
		s.watchers.mu.Lock()
		defer s.watchers.mu.Unlock()
		delete(s.watchers.open, w)
	}
}

// Changed makes a change of access that has just committed take effect, on every server.
func (s *Service) Changed(ctx context.Context) {
	s.heard("")
	_ = s.db.Notify(context.WithoutCancel(ctx), accessChannel, "") // the others also poll
}

func (s *Service) heard(string) {
	s.recent.forget()
	select {
	case s.watchers.wake <- struct{}{}:
	default:
	}
}

// Run keeps watch over access that changes or expires, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	listen := func(ctx context.Context) { s.db.Listen(ctx, accessChannel, s.heard) }
	panics.Together(ctx, listen, s.keepReviewing)
}

func (s *Service) keepReviewing(ctx context.Context) {
	for tick := time.Tick(s.db.PollInterval()); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		case <-s.watchers.wake:
		}
		s.review(ctx)
	}
}

// review ends the requests that have lost access. After an error, the next tick asks again.
func (s *Service) review(ctx context.Context) {
	byCredential := map[string][]*watcher{}
	s.watchers.mu.Lock()
	for w := range s.watchers.open {
		byCredential[w.actor.CredentialID] = append(byCredential[w.actor.CredentialID], w)
	}
	s.watchers.mu.Unlock()
	if len(byCredential) == 0 {
		return
	}
	var version string
	if _, err := s.db.Find(ctx, &version, `SELECT version FROM access_version`); err != nil {
		return
	}
	var lapsed []string
	err := s.db.Select(ctx, &lapsed, `
		SELECT watched FROM unnest($1::text[]) AS watched
		WHERE length(watched) = 12 -- a longer one has no row
		  AND NOT EXISTS (SELECT FROM tokens t WHERE id = watched AND `+TokenWorks+`)
		  AND NOT EXISTS (SELECT FROM shares s WHERE id = watched AND `+ShareWorks+`)
		  AND NOT EXISTS (SELECT FROM runs WHERE id = watched AND outcome IS NULL)
		  AND NOT EXISTS (SELECT FROM sessions WHERE id = watched AND expires_at > now())`, slices.Collect(maps.Keys(byCredential)))
	if err != nil {
		return
	}
	for _, id := range lapsed {
		for _, w := range byCredential[id] {
			w.cancel(fault.Unauthenticated("unauthenticated", "the token or share was revoked or has expired, or its session or run has ended"))
		}
		delete(byCredential, id)
	}
	for _, group := range byCredential {
		if slices.ContainsFunc(group, func(w *watcher) bool { return w.actor.reach.version != version }) {
			s.reread(ctx, group)
		}
	}
}

// reread looks up the credential of some watchers again.
func (s *Service) reread(ctx context.Context, group []*watcher) {
	now, err := group[0].actor.lookUp(s, ctx, group[0].actor.secret)
	for _, w := range group {
		switch {
		case fault.Is(err, fault.KindUnauthenticated):
			w.cancel(err)
		case err != nil:
		case w.lacks(now) != nil:
			w.cancel(w.lacks(now))
		case len(w.plans) == 0 && w.actor.lostAny(now):
			w.cancel(nil)
		default:
			w.actor = now
		}
	}
}
