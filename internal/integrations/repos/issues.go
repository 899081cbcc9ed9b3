package repos

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// maxIssueChars keeps any text within a description's limit in bytes.
const maxIssueChars = board.MaxTextBytes / 4

// issueRow is a row of forge_issues, whose migration says what each column is for.
type issueRow struct {
	PlanID    string    `db:"plan_id"`
	RepoURL   string    `db:"repo_url"`
	Number    int       `db:"number"`
	TaskID    *string   `db:"task_id"`
	BaseTitle string    `db:"base_title"`
	BaseBody  string    `db:"base_body"`
	Title     string    `db:"title"`
	Body      string    `db:"body"`
	Closed    bool      `db:"closed"`
	Finished  bool      `db:"finished"`
	UpdatedAt time.Time `db:"updated_at"`
}

func (i issueRow) store(tx *journal.Tx) error {
	err := tx.NamedExec(`
		INSERT INTO forge_issues VALUES (:plan_id, :repo_url, :number, :task_id, :base_title, :base_body, :title, :body, :closed, :finished, :updated_at)
		ON CONFLICT (plan_id, repo_url, number) DO UPDATE SET (base_title, base_body, title, body, closed, finished, updated_at) = (
			excluded.base_title, excluded.base_body, excluded.title, excluded.body, excluded.closed, excluded.finished, excluded.updated_at)`, i)
	return fault.While("storing the issue", err)
}

// listIssues returns the labelled issues that may have changed, in the order of their numbers.
func (r *round) listIssues() ([]forge.Issue, error) {
	if r.repo.IssueLabel == "" || !r.repo.PollDue {
		return nil, nil
	}
	var since time.Time
	if r.repo.IssuesSince != nil {
		since = r.repo.IssuesSince.Add(-overlap)
	}
	issues, err := r.remote.Issues(r.ctx, r.repo.IssueLabel, since)
	slices.SortFunc(issues, func(a, b forge.Issue) int { return a.Number - b.Number })
	return issues, err
}

// followIssues brings the tasks in step with some issues, and then closes the issues of tasks that are done or closed.
func (r *round) followIssues(issues []forge.Issue) error {
	for _, issue := range issues {
		if r.repo.IssuesSince == nil || issue.UpdatedAt.After(*r.repo.IssuesSince) {
			r.repo.IssuesSince = &issue.UpdatedAt
		}
		if err := r.goOn(r.followIssue(issue)); err != nil {
			return err
		}
	}
	return r.closeFinished()
}

const selectIssue = `SELECT * FROM forge_issues WHERE plan_id = $1 AND repo_url = $2 AND number = $3`

func (r *round) followIssue(issue forge.Issue) error {
	var row issueRow
	known, err := r.db.Find(r.ctx, &row, selectIssue, r.repo.PlanID, r.repo.URL, issue.Number)
	if err != nil {
		return fault.While("reading the issue", err)
	}
	if known && row.Closed != issue.Closed { // a list may lag behind the server's own closing of it
		if issue, err = r.remote.Issue(r.ctx, issue.Number); err != nil {
			return err
		}
	}
	issue.Title = cmp.Or(short(issue.Title), fmt.Sprint("Issue ", issue.Number))
	issue.Body = say.Cut(input.Storable(strings.ReplaceAll(issue.Body, "\r\n", "\n")), maxIssueChars)
	edited := row.Title != issue.Title || row.Body != issue.Body
	switch {
	case !known && !issue.Closed:
		return r.write(func(tx *journal.Tx) error { return r.addIssue(tx, issue) })
	case row.TaskID == nil, issue.UpdatedAt.Before(row.UpdatedAt), !edited && row.Closed == issue.Closed:
		return nil
	}
	// Only its author and those who may push can edit an issue, and no forge's list says which of them did.
	insider := false
	if edited {
		if insider, err = r.canWrite(issue.Author); err != nil {
			return err
		}
	}
	return r.withTask(r.repo.Forge, *row.TaskID, func(tx *journal.Tx, task wire.Task) (err error) {
		var row issueRow
		if _, err := tx.Find(&row, selectIssue, r.repo.PlanID, r.repo.URL, issue.Number); err != nil {
			return fault.While("reading the issue", err)
		}
		turned := row.Closed != issue.Closed
		row.Title, row.Body, row.Closed, row.UpdatedAt = issue.Title, issue.Body, issue.Closed, issue.UpdatedAt
		if edited {
			task, err = takeEdit(tx, &row, task, insider)
		}
		if turned && err == nil {
			err = followClosing(tx, task, issue.Closed)
		}
		if err != nil {
			return err
		}
		return row.store(tx)
	})
}

// addIssue makes a task of an issue. A task that came with the plan's export, and names the issue, is taken instead.
func (r *round) addIssue(tx *journal.Tx, issue forge.Issue) error {
	origin := wire.Origin{URL: issue.URL, Key: fmt.Sprintf("%s#%d", r.repo.Path, issue.Number)}
	if board.CheckLink("url", origin.URL) != nil || origin.URL == "" {
		origin.URL = r.repo.URL
	}
	var id string
	found, err := tx.Find(&id, `SELECT id FROM tasks WHERE plan_id = $1 AND origin ->> 'url' = $2 AND origin ->> 'key' = $3 LIMIT 1`, tx.Plan.ID, origin.URL, origin.Key)
	if err != nil {
		return fault.While("looking for the issue's task", err)
	}
	if !found {
		fields := wire.TaskFields{Title: wire.Set(issue.Title), Description: wire.Set(issue.Body), Workspace: wire.Set(wire.RepoWorkspace + r.repo.Name)}
		task, err := tasks.CreateFromOutside(tx, origin, fields)
		if err != nil {
			return err
		}
		id = task.ID
	}
	return issueRow{
		PlanID: tx.Plan.ID, RepoURL: r.repo.URL, Number: issue.Number, TaskID: &id,
		BaseTitle: issue.Title, BaseBody: issue.Body, Title: issue.Title, Body: issue.Body, UpdatedAt: issue.UpdatedAt,
	}.store(tx)
}

// followClosing cancels a task whose issue is closed, and brings it back with the issue. It does not make it done:
// whoever wrote an issue can close it, and only a review or a merge says that work is finished.
func followClosing(tx *journal.Tx, task wire.Task, closed bool) (err error) {
	over := task.Archived || task.State == wire.StateDone
	switch {
	case closed && !over:
		if err := tasks.Remark(tx, task.ID, "Its issue was closed, so this card is cancelled."); err != nil {
			return err
		}
		_, err = tasks.Apply(tx, task, board.Close{As: wire.ClosedAsCancelled})
	case !closed && over:
		if _, err := tasks.Reopen(tx, task); err != nil {
			return err
		}
		err = tasks.Remark(tx, task.ID, "Its issue was opened again.")
	}
	return err
}

// closeFinished closes the issue of each task that has become done or closed, once for each time.
func (r *round) closeFinished() error {
	var rows []struct {
		Number  int  `db:"number"`
		Closed  bool `db:"closed"`
		Done    bool `db:"done"`
		Dropped bool `db:"dropped"`
	}
	err := r.db.Select(r.ctx, &rows, `
		SELECT i.number, i.closed, t.state = 'done' AS done, t.closed_as <> '' AS dropped FROM forge_issues i JOIN tasks t ON t.id = i.task_id
		WHERE i.plan_id = $1 AND i.repo_url = $2 AND i.finished <> (t.state = 'done' OR t.closed_as <> '') ORDER BY i.number`, r.repo.PlanID, r.repo.URL)
	if err != nil {
		return fault.While("finding the issues of finished tasks", err)
	}
	for _, row := range rows {
		switch {
		case row.Closed:
		case row.Done:
			err = r.remote.CloseIssue(r.ctx, row.Number)
		case row.Dropped:
			err = r.remote.DropIssue(r.ctx, row.Number)
		}
		if err == nil || forge.CauseOf(err) == forge.NotFound { // it has been deleted
			err = r.db.Exec(r.ctx, `UPDATE forge_issues SET finished = $4, closed = closed OR $4 WHERE plan_id = $1 AND repo_url = $2 AND number = $3`,
				r.repo.PlanID, r.repo.URL, row.Number, row.Done || row.Dropped)
		}
		if err = r.goOn(err); err != nil {
			return err
		}
	}
	return nil
}
