package changes

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// MergeAt returns, in the form of an attempt, the whole that a task keeps and whose merge is a commit. It is the zero
// Attempt if there is none.
func MergeAt(q db.Reader, taskID, commit string) (merge Attempt, _ error) {
	if len(commit) < minCommitDigits {
		return merge, nil
	}
	found, err := q.Find(&merge, `
		SELECT r.id, r.commit_id, r.base_commit, r.outcome, r.ended_at, coalesce(diff.id, '') AS diff_id,
		       concat(r.id, ' ', diff.xmin, ' ', c.xmin) AS revision
		FROM runs r
		LEFT JOIN artifacts diff ON diff.run_id = r.id AND diff.name = $3
		LEFT JOIN run_contents c ON c.run_id = r.id
		WHERE r.task_id = $1 AND r.kind = 'whole' AND r.outcome IS NOT NULL AND starts_with(r.commit_id, $2)
		ORDER BY r.ordinal DESC LIMIT 1`, taskID, input.Storable(commit), wire.DiffArtifact)
	merge.Unchanged = found && merge.DiffID == ""
	return merge, fault.While("looking for the merge of a feature", err)
}
