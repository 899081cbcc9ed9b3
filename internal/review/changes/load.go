package changes

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/wire"
)

// Whole returns all that an attempt changes.
func Whole(q db.Reader, a Attempt) (*patch.Patch, error) {
	if a.DiffID == "" {
		return patch.Read("", nil), nil
	}
	return kept.get(a.Revision, func() (*patch.Patch, int, error) {
		var stored struct {
			Diff    string `db:"diff"`
			Archive []byte `db:"archive"`
		}
		_, err := q.Find(&stored, `
			SELECT content AS diff, (SELECT content FROM run_contents WHERE run_id = $2) AS archive FROM artifacts WHERE id = $1`, a.DiffID, a.RunID)
		contents, _ := patch.ReadContents(stored.Archive) // without any, the diff stands alone
		return patch.Read(stored.Diff, contents), len(stored.Diff) + len(stored.Archive), fault.While("reading the diff", err)
	})
}

// Since returns what is new in an attempt since another.
func (all Attempts) Since(q db.Reader, earlier, later Attempt) (*patch.Patch, error) {
	if earlier.Commit != "" && earlier.Commit == later.Commit {
		return patch.Read("", nil), nil
	}
	whole, err := Whole(q, later)
	if err != nil {
		return nil, err
	}
	return kept.get(later.Revision+" since "+earlier.Revision, func() (*patch.Patch, int, error) {
		// What is new shares its contents with the whole, and keeps them from being freed.
		bytes := kept.sizeOf(later.Revision)
		if all.HasRound(earlier, later) {
			var diff string
			_, err := q.Find(&diff, `SELECT content FROM artifacts WHERE id = $1`, later.RoundID)
			return patch.ReadRound(diff, whole), bytes + len(diff), fault.While("reading the diff of what is new", err)
		}
		before, err := Whole(q, earlier)
		if err != nil {
			return nil, 0, err
		}
		return patch.Since(before, whole, earlier.BaseCommit == later.BaseCommit), bytes + kept.sizeOf(earlier.Revision), nil
	})
}

// HasRound reports whether the later attempt's runner has stored what is new since the earlier one. A runner compares
// with the last attempt that completed.
func (all Attempts) HasRound(earlier, later Attempt) bool {
	return later.RoundID != "" && all.CompletedBefore(later).Commit == earlier.Commit
}

// CompletedBefore returns the last attempt or update that completed before one.
func (all Attempts) CompletedBefore(later Attempt) Attempt {
	return all.Last(func(a Attempt) bool { return a.Place < later.Place && a.Outcome == wire.Completed })
}
