package repos

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/threeway"
	"github.com/planboard-dev/planboard/wire"
)

// takeEdit merges an issue's text into its task. What clashes with the board's own edits waits for a person. So does all of
// an outsider's edit once the task has left the backlog, since a person has then accepted the text that it had.
func takeEdit(tx *journal.Tx, issue *issueRow, task wire.Task, insider bool) (wire.Task, error) {
	follow := board.FollowIssue{Title: task.Title, Description: task.Description}
	if insider || task.State == wire.StateBacklog {
		if title, clash := threeway.Value(issue.BaseTitle, task.Title, issue.Title); clash == nil {
			follow.Title, issue.BaseTitle = title, issue.Title
		}
		if text, clash := threeway.Text(issue.BaseBody, task.Description, issue.Body); clash == nil && len(text) <= board.MaxTextBytes {
			follow.Description, issue.BaseBody = text, issue.Body
		}
	}
	follow.EditWaits = issue.BaseTitle != issue.Title || issue.BaseBody != issue.Body
	return tasks.Apply(tx, task, follow)
}

// waitingEdit returns the issue of a task, and what a person who takes its edit would get.
func waitingEdit(q db.Reader, task wire.Task) (issue issueRow, edit wire.OriginEdit, err error) {
	found, err := q.Find(&issue, `SELECT * FROM forge_issues WHERE task_id = $1`, task.ID)
	if !found || task.Origin == nil || !task.Origin.EditWaits {
		return issue, edit, cmp.Or[error](err, fault.Conflict("no_edit", "no edit of task #%d's issue waits; someone may have dealt with it", task.Number))
	}
	title, titleClash := threeway.Value(issue.BaseTitle, task.Title, issue.Title)
	if titleClash != nil {
		title = titleClash.Overruled
	}
	text, textClash := threeway.Text(issue.BaseBody, task.Description, issue.Body)
	if textClash != nil {
		text = textClash.Overruled
	}
	if len(text) > board.MaxTextBytes {
		text = say.Cut(text, maxIssueChars)
	}
	id := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{title, text, task.Title, task.Description})))
	return issue, wire.OriginEdit{ID: id, Title: title, Description: text, Clashes: titleClash != nil || textClash != nil}, nil
}

// Edit returns the edit of a task's issue that waits for a person. An agent may not read it.
func (s *Service) Edit(ctx context.Context, by auth.Actor, taskID string) (wire.OriginEdit, error) {
	task, err := store.Get(s.db.With(ctx), by, taskID)
	if err != nil {
		return wire.OriginEdit{}, err
	}
	if err := cmp.Or(by.Can(wire.RoleMember, task.PlanID), checkTrusted(by.On(task.PlanID))); err != nil {
		return wire.OriginEdit{}, err
	}
	_, edit, err := waitingEdit(s.db.With(ctx), task)
	return edit, err
}

func checkTrusted(by auth.Actor) error {
	if !by.Trusted() {
		return fault.Forbidden("forbidden", "only people and admin tokens may read, take or leave an edit from outside the team; ask one")
	}
	return nil
}

// AnswerEdit takes the edit that a person has read, or leaves it. Later edits are then merged from there.
func (s *Service) AnswerEdit(ctx context.Context, by auth.Actor, taskID string, in wire.OriginEditAnswer) (none wire.Task, err error) {
	planID, err := store.PlanOf(s.db.With(ctx), by, taskID)
	if err != nil {
		return none, err
	}
	return journal.Write(ctx, s.journal, journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}, func(tx *journal.Tx) (wire.Task, error) {
		task, err := tasks.LoadNamed(tx, "id", taskID)
		if err := cmp.Or(err, checkTrusted(tx.By), board.CheckLive(task)); err != nil {
			return none, err
		}
		issue, edit, err := waitingEdit(tx, task)
		if err != nil {
			return none, err
		}
		if in.ID != edit.ID {
			return none, fault.Conflict("edit_changed", "the issue or the card has been edited again; read the edit as it is now, and decide on that")
		}
		follow := board.FollowIssue{Title: task.Title, Description: task.Description}
		if in.Accept {
			follow.Title, follow.Description = edit.Title, edit.Description
		}
		issue.BaseTitle, issue.BaseBody = issue.Title, issue.Body
		if err := issue.store(tx); err != nil {
			return none, err
		}
		return tasks.Apply(tx, task, follow)
	})
}
