package imports

import (
	"encoding/json"
	"slices"

	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// posted is a comment that a task has, or once had.
type posted struct {
	wire.Comment
	// texts holds every body that it has had, but for those that an undo took back.
	texts   []string
	deleted bool
}

// changed reports whether it has been edited or deleted.
func (p posted) changed() bool {
	return p.deleted || slices.ContainsFunc(p.texts, func(text string) bool { return text != p.Body })
}

func (p posted) hadDigest(hash uint32) bool {
	return slices.ContainsFunc(p.texts, func(text string) bool { return proposal.Digest(text) == hash })
}

// resembles reports whether a body shares half of its words with one that the comment has had.
func (p posted) resembles(body string) bool {
	return slices.ContainsFunc(p.texts, func(text string) bool { return proposal.Overlap(body, text) >= 0.5 })
}

// postedOn returns a task's comments, and then those that were deleted from it.
func postedOn(tx *journal.Tx, taskID string) ([]posted, error) {
	live, err := tasks.CommentsOf(tx, taskID)
	if err != nil {
		return nil, err
	}
	logged, order, err := loggedComments(tx, taskID)
	if err != nil {
		return nil, err
	}
	var all []posted
	for _, comment := range live {
		all = append(all, posted{Comment: comment, texts: append(logged[comment.ID].texts, comment.Body)})
		delete(logged, comment.ID)
	}
	for _, id := range order {
		if gone, found := logged[id]; found {
			gone.Body, gone.deleted = "", true
			all = append(all, gone)
		}
	}
	return all, nil
}

// loggedComments returns what a task's events say of its comments, by id, and the ids in order. One that an undo took
// back is left out, so that its file can bring it again.
func loggedComments(tx *journal.Tx, taskID string) (logged map[string]posted, order []string, _ error) {
	var rows []store.EventRow
	if err := tx.Select(&rows, `SELECT body FROM events WHERE task_id = $1 AND type LIKE 'comment.%' ORDER BY seq`, taskID); err != nil {
		return nil, nil, fault.While("reading the history of a task's comments", err)
	}
	logged = map[string]posted{}
	for _, r := range rows {
		event := r.Event.V
		var data wire.EditedComment
		_ = json.Unmarshal(event.Data, &data) // an event from an edited export may hold anything
		comment, known := logged[data.ID]
		if !known {
			comment.Comment = data.Comment
			order = append(order, data.ID)
		}
		undo := event.Action == wire.ActionUndo
		switch {
		case undo && event.Type == wire.CommentDeleted:
			delete(logged, data.ID)
			continue
		case undo:
			comment.texts = slices.DeleteFunc(comment.texts, func(text string) bool { return text == data.OldBody })
		}
		if data.Body != "" {
			comment.texts = append(comment.texts, data.Body)
		}
		logged[data.ID] = comment
	}
	return logged, order, nil
}

// thread is a task's comments while a card's are merged into them.
type thread struct {
	// free holds those that no comment of the file has been found to be.
	free []posted
	// left holds the memo's entries that no comment of the file accounts for.
	left []planfile.SaidComment
}

func (t *thread) take(is func(posted) bool) (_ posted, found bool) {
	at := slices.IndexFunc(t.free, is)
	if at < 0 {
		return posted{}, false
	}
	comment := t.free[at]
	t.free = slices.Delete(t.free, at, at+1)
	return comment, true
}

// base returns the index in left of what the file last said of a comment, or -1.
func (t *thread) base(comment posted) int {
	return slices.IndexFunc(t.left, func(said planfile.SaidComment) bool { return said.ID == comment.ID })
}
