// Package changes finds the diffs that a task's attempts have stored, and keeps those that it has read.
package changes

import (
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// minCommitDigits is the shortest form of a commit that is taken.
const minCommitDigits = 7

// Attempt is a run of work that has reported a commit or stored a diff, or an update of one. The zero Attempt has changed nothing.
type Attempt struct {
	RunID  string `db:"id"`
	Number int    `db:"attempt"`
	// Place counts a task's attempts and their updates from 1.
	Place      int          `db:"-"`
	Commit     string       `db:"commit_id"`
	BaseCommit string       `db:"base_commit"`
	Outcome    wire.Outcome `db:"outcome"`
	EndedAt    time.Time    `db:"ended_at"`
	// Unchanged means that its runner found no file changed, so that it had no diff to store.
	Unchanged bool `db:"-"`
	// DiffID and RoundID are those of its two diff artifacts, or empty.
	DiffID  string `db:"diff_id"`
	RoundID string `db:"round_id"`
	// Revision changes whenever one of those does, or its contents.
	Revision string `db:"revision"`
}

// Attempts are a task's, oldest first.
type Attempts []Attempt

// AttemptsOf reads a task's attempts, without their diffs.
func AttemptsOf(q db.Reader, taskID string) (Attempts, error) {
	var rows []struct {
		Attempt
		Metadata []byte `db:"metadata"`
	}
	err := q.Select(&rows, `
		SELECT r.id, r.attempt, r.commit_id, r.base_commit, r.outcome, r.ended_at,
		       CASE WHEN whole.id IS NULL THEN r.metadata END AS metadata,
		       coalesce(whole.id, '') AS diff_id, coalesce(round.id, '') AS round_id,
		       concat(r.id, ' ', whole.xmin, ' ', round.xmin, ' ', c.xmin) AS revision
		FROM runs r
		LEFT JOIN artifacts whole ON whole.run_id = r.id AND whole.name = $2
		LEFT JOIN artifacts round ON round.run_id = r.id AND round.name = $3
		LEFT JOIN run_contents c ON c.run_id = r.id
		WHERE r.task_id = $1 AND (r.kind = 'work' AND r.outcome IS NOT NULL OR r.kind = 'update' AND r.outcome = 'completed')
		  AND (r.commit_id <> '' OR whole.id IS NOT NULL)
		ORDER BY r.attempt, r.ordinal`, taskID, wire.DiffArtifact, wire.RoundDiffArtifact)
	attempts := make(Attempts, len(rows))
	for i, r := range rows {
		attempts[i] = r.Attempt
		attempts[i].Place = i + 1
		attempts[i].Unchanged = wire.Run{Metadata: r.Metadata}.NothingChanged()
	}
	return attempts, fault.While("reading the task's attempts", err)
}

// Reviewed returns the attempt whose work the task shows. For a task with no commit, that is the latest with a diff.
func (all Attempts) Reviewed(task wire.Task) Attempt {
	if task.ReviewedCommit() == "" {
		return all.Last(func(a Attempt) bool { return a.Commit == "" && a.Number >= task.FreshFrom })
	}
	runs := make([]wire.Run, len(all))
	for i, a := range all {
		runs[i] = wire.Run{Kind: wire.RunWork, Attempt: a.Number, Commit: a.Commit}
	}
	if run := board.ReviewedRun(task, runs); run != nil {
		return all.withDiff(all.Of(run.Attempt, run.Commit))
	}
	return Attempt{Commit: task.ReviewedCommit()} // an edited export can lack the run
}

// At returns the attempt that reported a commit, which a field of the request names. For "", it is the reviewed one.
func (all Attempts) At(task wire.Task, field, commit string) (Attempt, error) {
	reviewed := all.Reviewed(task)
	named := func(a Attempt) bool {
		return a.Commit == commit || len(commit) >= minCommitDigits && strings.HasPrefix(a.Commit, commit)
	}
	if commit == "" || named(reviewed) || commit == wire.NoCommit && reviewed.Commit == "" {
		return reviewed, nil
	}
	if a := all.Last(named); a.RunID != "" {
		return all.withDiff(a), nil
	}
	return Attempt{}, fault.Invalid(field, "invalid_value", "cannot be %s; give %d or more hex digits of a commit that an attempt at task #%d has reported", say.Quote(commit), minCommitDigits, task.Number)
}

// withDiff lends an attempt that stored no diff that of an earlier one with the same commit.
func (all Attempts) withDiff(a Attempt) Attempt {
	earlier := all.Last(func(other Attempt) bool { return other.Commit == a.Commit && other.DiffID != "" })
	if a.DiffID == "" && !a.Unchanged && earlier.RunID != "" {
		return earlier
	}
	return a
}

// Of returns an attempt by its number, as it was at a commit.
func (all Attempts) Of(number int, commit string) Attempt {
	return all.Last(func(a Attempt) bool { return a.Number == number && (a.Commit == commit || commit == "") })
}

// Last returns the latest attempt that fits, or the zero Attempt.
func (all Attempts) Last(fits func(Attempt) bool) Attempt {
	for _, a := range slices.Backward(all) {
		if fits(a) {
			return a
		}
	}
	return Attempt{}
}

// HasDiff reports whether the server knows what the attempt changes.
func (a Attempt) HasDiff() bool { return a.DiffID != "" || a.Unchanged }
