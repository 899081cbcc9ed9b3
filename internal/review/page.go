package review

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/review/changes"
	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/review/threads"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Rows returns about how many lines each file of a diff has, by path, so that a page can keep room for it.
func (s *Service) Rows(ctx context.Context, by auth.Actor, taskID string, query wire.DiffQuery) (map[string]int, error) {
	v, err := s.open(ctx, by, taskID, query)
	if err != nil {
		return nil, err
	}
	rows := make(map[string]int, len(v.patch.Files))
	for _, f := range v.patch.Files {
		rows[f.Path] = f.Rows()
	}
	return rows, nil
}

// Text is a changed file, with its hunks and all else that is known of its lines.
type Text struct {
	wire.DiffFile
	Known patch.Lines
	// Sides are those whose numbers a comment can name. The old side of what is new since a review is not the base's,
	// and a file that the work has put back as it was is no part of the whole change.
	Sides []wire.Side
}

// Text returns the file that the query's Path names.
func (s *Service) Text(ctx context.Context, by auth.Actor, taskID string, query wire.DiffQuery) (Text, error) {
	v, err := s.open(ctx, by, taskID, query)
	if err != nil {
		return Text{}, err
	}
	f, err := v.file(query.Path)
	if err != nil {
		return Text{}, err
	}
	text := Text{DiffFile: f.DiffFile, Known: f.Lines()}
	text.Hunks = f.Hunks(patch.UsualContext)
	if v.since.RunID == "" {
		text.Sides = wire.Sides
		return text, nil
	}
	whole, err := changes.Whole(v.q, v.shown)
	if err == nil && whole.File(f.Path) != nil {
		text.Sides = []wire.Side{wire.SideNew}
	}
	return text, err
}

// Follow returns where some lines of one run's work are in another's, as a thread on them would be placed. It gives nil
// for those that have changed.
func (s *Service) Follow(ctx context.Context, by auth.Actor, taskID, fromRun, toRun string, places []patch.Place) ([]*patch.Place, error) {
	q := s.db.With(ctx)
	if _, err := store.PlanOf(q, by, taskID); err != nil {
		return nil, err
	}
	attempts, err := changes.AttemptsOf(q, taskID)
	if err != nil {
		return nil, err
	}
	before, errBefore := changes.Whole(q, attempts.Last(func(a changes.Attempt) bool { return a.RunID == fromRun }))
	after, errAfter := changes.Whole(q, attempts.Last(func(a changes.Attempt) bool { return a.RunID == toRun }))
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return nil, err
	}
	follower, found := patch.NewFollower(before, after), make([]*patch.Place, len(places))
	for i, place := range places {
		if place.First < 1 || place.First > place.Last || place.Last-place.First >= threads.MaxRangeLines {
			continue
		}
		if now, there := follower.Follow(place); there {
			found[i] = &now
		}
	}
	return found, nil
}
