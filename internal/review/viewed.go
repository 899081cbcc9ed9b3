package review

import (
	"context"
	"regexp"
	"strconv"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// maxMarks is how many marks one person keeps on one task. Past it, the oldest go.
const maxMarks = 2 * patch.MaxFiles

var fileHash = regexp.MustCompile(`^[0-9a-f]{` + strconv.Itoa(patch.HashChars) + `}$`)

// MarkViewed marks a file as viewed by the caller, or takes the mark off. A mark is on the file's hash, so it holds
// until the file's change differs.
func (s *Service) MarkViewed(ctx context.Context, by auth.Actor, taskID string, in wire.ViewedFile) (wire.ViewedFile, error) {
	planID, err := store.PlanOf(s.db.With(ctx), by, taskID)
	if err != nil {
		return in, err
	}
	if by.RunID != "" {
		return in, by.Has(wire.RoleMember)
	}
	if in.Hash == "" {
		file, err := s.File(ctx, by, taskID, wire.DiffQuery{Path: in.Path})
		if err != nil {
			return in, err
		}
		in.Hash = file.Hash
	}
	if !fileHash.MatchString(in.Hash) {
		return in, fault.Invalid("hash", "invalid_value", "is not a file's hash; give the one that the diff has, or leave it out")
	}
	return in, journal.Do(ctx, s.journal, by, func(tx *journal.Tx) error {
		if !in.Viewed {
			return tx.Exec(`DELETE FROM viewed_files WHERE task_id = $1 AND viewer_id = $2 AND hash = $3`, taskID, by.ID, in.Hash)
		}
		return tx.Exec(`
			WITH oldest AS (
				DELETE FROM viewed_files WHERE task_id = $2 AND viewer_id = $3 AND hash <> $4 AND hash = ANY (ARRAY(
					SELECT hash FROM viewed_files WHERE task_id = $2 AND viewer_id = $3 ORDER BY viewed_at DESC OFFSET $5)))
			INSERT INTO viewed_files (plan_id, task_id, viewer_id, hash) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			planID, taskID, by.ID, in.Hash, maxMarks-1)
	})
}

func viewedHashes(q db.Reader, by auth.Actor, taskID string) (map[string]bool, error) {
	var hashes []string
	err := q.Select(&hashes, `SELECT hash FROM viewed_files WHERE task_id = $1 AND viewer_id = $2`, taskID, by.ID)
	viewed := make(map[string]bool, len(hashes))
	for _, hash := range hashes {
		viewed[hash] = true
	}
	return viewed, fault.While("reading which files were viewed", err)
}

func isViewed(q db.Reader, by auth.Actor, taskID, hash string) (viewed bool, err error) {
	_, err = q.Find(&viewed, `SELECT true FROM viewed_files WHERE task_id = $1 AND viewer_id = $2 AND hash = $3`, taskID, by.ID, hash)
	return viewed, fault.While("reading whether the file was viewed", err)
}
