package shares

import (
	"context"
	"slices"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Get returns a share, without its URL, to an admin of any of its plans.
func (s *Service) Get(ctx context.Context, by auth.Actor, id string) (wire.Share, error) {
	var r row
	if _, err := s.db.Find(ctx, &r, selectShares+` WHERE id = $1 AND `+auth.ShareWorks, input.Storable(id)); err != nil {
		return wire.Share{}, fault.While("reading the share", err)
	}
	if err := checkAdminOfAny(by, r); err != nil {
		return wire.Share{}, err
	}
	return r.share(), nil
}

func checkAdminOfAny(by auth.Actor, r row) error {
	if slices.ContainsFunc(r.PlanIDs, func(id string) bool { return by.Can(wire.RoleAdmin, id) == nil }) {
		return nil
	}
	if i := slices.IndexFunc(r.PlanIDs, by.Sees); i >= 0 {
		return by.Can(wire.RoleAdmin, r.PlanIDs[i])
	}
	return fault.NotFound("share")
}

// Update changes what a share shows, and keeps its link. That may show more, so it takes an admin of all its plans.
func (s *Service) Update(ctx context.Context, by auth.Actor, id string, patch wire.SharePatch) (wire.Share, error) {
	var share wire.Share
	err := journal.Do(ctx, s.journal, by, func(tx *journal.Tx) (err error) {
		var r row
		if _, err := tx.Find(&r, selectShares+` WHERE id = $1 AND `+auth.ShareWorks+` FOR UPDATE`, input.Storable(id)); err != nil {
			return fault.While("reading the share", err)
		}
		if err := checkAdminOfAny(by, r); err != nil {
			return err
		}
		if slices.ContainsFunc(r.PlanIDs, func(id string) bool { return by.Can(wire.RoleAdmin, id) != nil }) {
			return fault.Forbidden("forbidden", "this share covers a plan of which you are not an admin; revoke it, and make another")
		}
		if share, err = patched(by, r.share(), patch); err != nil {
			return err
		}
		if patch.Filter.Given {
			if share.Filter.Milestones, err = milestoneIDs(tx, share); err != nil {
				return err
			}
		}
		err = tx.Exec(`UPDATE shares SET name = $2, origins = $3, filter = $4, fields = $5, expires_at = $6 WHERE id = $1`, id, share.Name,
			pq.StringArray(share.Origins), db.JSON[wire.ShareFilter]{V: share.Filter}, db.JSON[[]wire.ShareField]{V: share.Fields}, share.ExpiresAt)
		if err != nil {
			return fault.While("changing the share", err)
		}
		return record(tx, "share.changed", share)
	})
	if err == nil {
		s.auth.Changed(ctx)
	}
	return share, err
}

func patched(by auth.Actor, was wire.Share, patch wire.SharePatch) (wire.Share, error) {
	in := wire.NewShare{
		Name: orKept(patch.Name, was.Name), Origins: orKept(patch.Origins, was.Origins),
		Filter: orKept(patch.Filter, was.Filter), Fields: orKept(patch.Fields, was.Fields), ExpiresAt: was.ExpiresAt,
	}
	if patch.ExpiresAt.Given {
		if in.ExpiresAt = &patch.ExpiresAt.Value; patch.ExpiresAt.Null {
			in.ExpiresAt = nil
		}
	}
	share, err := cleanSettings(by, in)
	share.ID, share.PlanIDs, share.CreatedAt, share.Stopped = was.ID, was.PlanIDs, was.CreatedAt, was.Stopped
	// A token that expires cannot leave anything on show for longer than it lasts, but it may rename a share.
	if !patch.ExpiresAt.Given && (Opened{Share: share}).Settings() == (Opened{Share: was}).Settings() {
		share.ExpiresAt = was.ExpiresAt
	}
	return share, err
}

// orKept returns a patch's value, which null empties, or else the one that is kept.
func orKept[T any](field wire.Optional[T], kept T) (value T) {
	if !field.Given {
		return kept
	}
	return field.Or(value)
}

// Outdated reports whether a share has been changed since it was opened.
func (s *Service) Outdated(ctx context.Context, o Opened) (bool, error) {
	var r row
	found, err := s.db.Find(ctx, &r, selectShares+` WHERE id = $1`, o.ID)
	return found && (Opened{Share: r.share()}).Settings() != o.Settings(), fault.While("reading the share", err)
}

// Settings stands for all that decides what a share shows, and to whom.
func (o Opened) Settings() string {
	encoded, _ := wire.Encode([]any{o.Origins, o.Filter, o.Fields}) // strings always encode
	return string(encoded)
}
