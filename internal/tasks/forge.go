package tasks

import (
	"cmp"
	"fmt"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// recordPullEnding keeps what became of a task's pull request as a landing that is over. So the next attempt, the task's
// dependents, the inbox and the digest learn of it as they do of a lander's. A task that no agent has worked on gets none.
func recordPullEnding(tx *journal.Tx, task wire.Task, end board.Ending) error {
	pull := task.PullRequest
	event := wire.RunEvent{
		RunID: ident.New(), Agent: tx.By.Name, Kind: wire.RunLand, Outcome: end.Outcome, GaveUp: end.GaveUp,
		Error: say.Cut(end.Error, board.MaxNoteChars), PullRequest: pull.Number,
	}
	var summary string
	var check *wire.CheckResult
	switch end.Outcome {
	case wire.Completed:
		summary, event.Commit = "Merged into "+pull.Base+".", cmp.Or(pull.MergeCommit, pull.Commit)
	case wire.CheckFailed:
		check = &wire.CheckResult{Command: "the forge's checks", Output: end.Output}
	default:
	}
	err := tx.ExecReturning(&event.Attempt, `
		INSERT INTO runs (
			id, plan_id, task_id, agent, claimer_id, secret_hash, supervised, lease_s, max_runtime_s, claimer_seq, worker_seq,
			started_at, lease_expires_at, cutoff_at, ended_at, kind, repo, ordinal, attempt,
			outcome, gave_up, error, summary, metadata, check_result, branch, commit_id)
		SELECT $1, $2, $3, $4, $5, $6, false, 0, 0, $7, $7, $8, $8, $8, $8, 'land', $9, max(ordinal) + 1, max(attempt),
			$10, $11, $12, $13, $14, $15, $16, $17
		FROM runs WHERE task_id = $3 HAVING count(*) > 0
		RETURNING attempt`,
		event.RunID, task.PlanID, task.ID, tx.By.Name, tx.By.ID, auth.HashSecret(auth.NewRunSecret()), tx.Plan.Seq, tx.Now, pull.Repo,
		end.Outcome, end.GaveUp, end.Error, summary, fmt.Sprintf(`{"pull_request":%d}`, pull.Number),
		db.JSON[*wire.CheckResult]{V: check}, pull.Branch, event.Commit)
	if err != nil || event.Attempt == 0 {
		return fault.While("recording what became of the pull request", err)
	}
	return tx.EmitData(wire.RunEnded, task.ID, event)
}

// FollowJoins is for a plan whose joined repositories have changed. parted is as in board.FollowJoins.
func FollowJoins(tx *journal.Tx, parted string) error {
	concerned, err := store.Select(tx, store.BriefFields, `
		t.plan_id = $1 AND (t.landing ->> 'commit' IS NOT NULL OR t.pull_request ->> 'state' = 'open' OR t.work ->> 'no_pull' IS NOT NULL)
		ORDER BY t.number`, tx.Plan.ID)
	if err != nil {
		return err
	}
	if _, err := applyToAll(tx, concerned, Ends{}, board.FollowJoins{Parted: parted}); err != nil {
		return err
	}
	return FollowStacks(tx)
}

// CreateFromOutside adds a task that came from outside the team to the plan's backlog.
func CreateFromOutside(tx *journal.Tx, origin wire.Origin, fields wire.TaskFields) (wire.Task, error) {
	backlog, found := tx.Plan.Columns.Backlog()
	if !found {
		return wire.Task{}, ErrNoBacklog
	}
	return CreateIn(tx, backlog, &origin, fields)
}

// ErrNoBacklog is the fault of a plan in which work from outside would be open to agents at once.
var ErrNoBacklog = fault.Conflict("no_column", "the plan has no backlog column that agents leave alone, so work from outside cannot wait there for a person; add one, and a ready column")

// Reopen returns a task whose issue is open again to the backlog, from the archive or from being done.
func Reopen(tx *journal.Tx, task wire.Task) (wire.Task, error) {
	backlog, found := tx.Plan.Columns.Backlog()
	if !found {
		return task, ErrNoBacklog
	}
	return changeTask(tx, task, func(c *change) error {
		if err := c.restore(); err != nil || c.task.State == wire.StateReview && c.task.Landing == nil {
			return err
		}
		return c.apply(board.Move{To: backlog})
	})
}
