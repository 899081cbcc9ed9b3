package repos

import (
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// linkRow is a row of pull_requests, whose migration says what each column is for.
type linkRow struct {
	PlanID      string         `db:"plan_id"`
	Repo        string         `db:"repo"`
	Number      int            `db:"number"`
	TaskID      string         `db:"task_id"`
	Ours        bool           `db:"ours"`
	Open        bool           `db:"open"`
	Posted      string         `db:"posted"`
	Commit      string         `db:"commit_id"`
	CommitSince time.Time      `db:"commit_since"`
	Rejected    string         `db:"rejected"`
	Refused     string         `db:"refused"`
	Heard       pq.StringArray `db:"heard"`
}

// A link is a task and one of its pull requests, each as it was last read.
type link struct {
	linkRow
	task wire.Task
	pull forge.Pull
}

func (r *round) newLink(task wire.Task, pull forge.Pull) *link {
	row := linkRow{PlanID: task.PlanID, Repo: r.repo.Name, Number: pull.Number, TaskID: task.ID, Ours: markedFor(pull) == task.ID, Heard: []string{}}
	return &link{linkRow: row, task: task, pull: pull}
}

// linkKey tells a repository's links apart. One pull request may have several tasks.
type linkKey struct {
	number int
	taskID string
}

func (l linkRow) key() linkKey { return linkKey{l.Number, l.TaskID} }

// otherTasks returns the tasks besides the link's own that a merge of its pull request would finish.
func (l linkRow) otherTasks(q db.Reader) ([]wire.Task, error) {
	linked, err := store.Select(q, store.BriefFields, `
		t.id IN (SELECT task_id FROM pull_requests WHERE plan_id = $1 AND repo = $2 AND number = $3 AND task_id <> $4)
		AND NOT t.archived AND t.state <> 'done' ORDER BY t.number`, l.PlanID, l.Repo, l.Number, l.TaskID)
	return slices.DeleteFunc(linked, func(task wire.Task) bool { return !l.isCurrent(task) || !board.HoldsWork(task) }), err
}

// isCurrent reports whether the pull request is the one that a task shows.
func (l linkRow) isCurrent(task wire.Task) bool {
	return task.PullRequest != nil && task.PullRequest.Repo == l.Repo && task.PullRequest.Number == l.Number
}

func (l linkRow) store(tx *journal.Tx) error {
	err := tx.NamedExec(`
		INSERT INTO pull_requests VALUES (
			:plan_id, :repo, :number, :task_id, :ours, :open, :posted, :commit_id, :commit_since, :rejected, :refused, :heard)
		ON CONFLICT (plan_id, repo, number, task_id) DO UPDATE
		SET (open, posted, commit_id, commit_since, rejected, refused, heard) = (
			excluded.open, excluded.posted, excluded.commit_id, excluded.commit_since, excluded.rejected, excluded.refused, excluded.heard)`, l)
	return fault.While("storing what was done about the pull request", err)
}

// update stores a link's row together with what change does to its task, and then has both as they are stored. change
// gets the task as it is under the plan's lock.
func (r *round) update(l *link, change func(tx *journal.Tx, row *linkRow, task wire.Task) error) error {
	return r.updateAs(r.repo.Forge, l, change)
}

func (r *round) updateAs(name string, l *link, change func(tx *journal.Tx, row *linkRow, task wire.Task) error) error {
	var row linkRow
	var after wire.Task
	err := r.withTask(name, l.TaskID, func(tx *journal.Tx, task wire.Task) (err error) {
		row = l.linkRow
		if err := change(tx, &row, task); err != nil {
			return err
		}
		if after, err = tasks.Load(tx, task.ID); err != nil {
			return err
		}
		return row.store(tx)
	})
	if err != nil {
		return err
	}
	if l.task = after; after.ID != "" {
		l.linkRow = row
	}
	return nil
}
