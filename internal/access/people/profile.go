package people

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Profile returns the actor's own account.
func (s *Service) Profile(ctx context.Context, by auth.Actor) (wire.Account, error) {
	if err := by.OwnsAccount(); err != nil {
		return wire.Account{}, err
	}
	var r row
	_, err := s.db.Find(ctx, &r, selectPeople+` WHERE id = $1`, by.ID)
	return r.account(), err
}

// UpdateProfile edits the actor's own account.
func (s *Service) UpdateProfile(ctx context.Context, by auth.Actor, patch wire.ProfilePatch) (wire.Account, error) {
	profile, err := s.Profile(ctx, by)
	if err != nil {
		return profile, err
	}
	name, err := input.CleanName("name", patch.Name.Or(profile.Name))
	if err != nil || name == profile.Name {
		return profile, err
	}
	defer s.auth.Changed(ctx)
	act := auth.Act{Action: "person.renamed", Subject: profile.Email, Detail: "to " + name}
	profile.Name = name
	return profile, journal.Do(ctx, s.journal, by, func(tx *journal.Tx) error {
		if err := auth.CheckPersonName(tx, by.ID, profile.Role, name); err != nil {
			return err
		}
		if err := tx.Exec(`UPDATE people SET name = $2, shared_name = '' WHERE id = $1`, by.ID, name); err != nil {
			return err
		}
		return auth.Record(tx.Exec, by, act)
	})
}

type session struct {
	ID        string    `db:"id"`
	Address   string    `db:"address"`
	Browser   string    `db:"browser"`
	Current   bool      `db:"current"`
	CreatedAt time.Time `db:"created_at"`
	ExpiresAt time.Time `db:"expires_at"`
}

// Sessions returns a page of the actor's own sessions, oldest first.
func (s *Service) Sessions(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.Session], err error) {
	if err := by.OwnsAccount(); err != nil {
		return list, err
	}
	var after pager.AgePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	var rows []session
	err = s.db.Select(ctx, &rows, `
		SELECT id, address, browser, id = $2 AS current, created_at, expires_at FROM sessions
		WHERE person_id = $1 AND expires_at > now() AND (created_at, id) > ($3, $4)
		ORDER BY created_at, id LIMIT $5`, by.ID, by.CredentialID, after.Time(), after.ID, limit+1)
	return pager.PageOf(rows, limit,
		func(r session) wire.Session {
			r.CreatedAt, r.ExpiresAt = r.CreatedAt.UTC(), r.ExpiresAt.UTC()
			return wire.Session(r)
		},
		func(r session) pager.AgePosition { return pager.MadeAt(r.CreatedAt, r.ID) }), err
}
