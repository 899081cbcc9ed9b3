package imports

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// deed is all that an import did to a task that was there before.
type deed struct {
	set, was wire.Fields
	// comments are those that it added or edited. The former have no old body.
	comments []wire.EditedComment
}

func (u *undoing) deedsTo(ids []string) (map[string]*deed, error) {
	deeds := make(map[string]*deed, len(ids))
	for _, id := range ids {
		deeds[id] = &deed{set: wire.Fields{}, was: wire.Fields{}}
	}
	err := u.eachEvent(ids, u.FromSeq, u.ToSeq, func(event wire.Event) {
		d := deeds[event.TaskID]
		var comment wire.EditedComment
		if (event.Type == wire.CommentAdded || event.Type == wire.CommentEdited) && json.Unmarshal(event.Data, &comment) == nil {
			d.comments = append(d.comments, comment)
		}
		maps.Copy(d.set, event.Set)
		for name, value := range event.Was {
			if d.was[name] == nil {
				d.was[name] = value
			}
		}
	})
	return deeds, err
}

// restoreUpdated gives the tasks that were there before their old values, and their old memos.
func (u *undoing) restoreUpdated() error {
	var all []string
	err := u.tx.Select(&all, `
		SELECT t.id FROM replaced_imported_tasks r JOIN tasks t ON t.id = r.task_id
		WHERE r.import_id = $1 AND r.plan_id = $2 ORDER BY t.number`, u.ID, u.PlanID)
	if err != nil {
		return fault.While("listing the tasks that the import updated", err)
	}
	var relinked []wire.Task
	for ids := range slices.Chunk(all, chunk) {
		deeds, err := u.deedsTo(ids)
		if err != nil {
			return err
		}
		var restored []string
		err = u.rewrite(ids, func(task *wire.Task) error {
			d := deeds[task.ID]
			refusal, err := u.restore(task, d)
			if refusal != "" {
				u.keep(*task, refusal)
				return err
			}
			if restored = append(restored, task.ID); board.HasAny(d.was, proposal.Deps.Name, proposal.Parent.Name) {
				relinked = append(relinked, wire.Task{ID: task.ID, Number: task.Number, ParentID: task.ParentID})
			}
			return err
		})
		if err == nil {
			err = u.restoreMemos(restored)
		}
		if err != nil {
			return err
		}
	}
	if err = tasks.CheckNoLoops(u.tx, relinked); fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindInvalid) {
		return fault.Conflict("undo_conflict", "nothing was undone, since the old links do not fit those made since: %s", fault.From(err).Detail)
	}
	return err
}

// restore takes a deed back, or says why it leaves the whole task as it is.
func (u *undoing) restore(task *wire.Task, d *deed) (refusal string, err error) {
	imported, old := *task, *task
	lay(&imported, d.set)
	lay(&old, d.was)
	merged, clashes := proposal.Merge(imported, *task, old)
	if len(clashes) > 0 {
		return u.whoChanged(*task, clashes[0])
	}
	comments, refusal, err := u.commentsToRestore(task.ID, d)
	if refusal != "" || err != nil {
		return refusal, err
	}
	linked, err := u.dropPurgedLinks(*task, &merged)
	if err != nil {
		return "", err
	}
	if u.milestones.ByID(orEmpty(merged.MilestoneID)).Deleted {
		merged.MilestoneID = nil
	}
	restored := *task
	for _, f := range proposal.Content {
		f.Copy(&restored, &merged)
	}
	if refusal, err := u.putBack(&restored, merged, d); refusal != "" || err != nil {
		return refusal, err
	}
	describer := proposal.Describer{Columns: u.tx.Plan.Columns, Milestones: u.live, Cards: linked}
	edits := describer.Edits(proposal.Differences(*task, restored), *task, restored, "")
	for _, comment := range comments {
		edits = append(edits, proposal.Edit("comment", comment.Body, comment.OldBody, ""))
		if err := tasks.RevertComment(u.tx, comment); err != nil {
			return "", err
		}
	}
	if *task = restored; len(edits) > 0 {
		u.answer.Restored++
		u.edits.add(wire.CardEdit{TaskID: task.ID, Number: task.Number, Title: task.Title, Fields: edits})
	}
	return "", nil
}

func (u *undoing) whoChanged(task wire.Task, f *proposal.Field) (string, error) {
	actor := "someone"
	err := eachChange(u.tx, task.ID, func(event wire.Event) bool {
		if event.Set[f.Name] != nil {
			actor = event.Actor
		}
		return event.Set[f.Name] == nil
	})
	return fmt.Sprintf("%s has since changed its %s", actor, say.Field(f.Name)), err
}

// commentsToRestore returns those of a deed's comments that are still there.
func (u *undoing) commentsToRestore(taskID string, d *deed) (comments []wire.EditedComment, refusal string, err error) {
	if len(d.comments) == 0 {
		return nil, "", nil
	}
	now, err := tasks.CommentsOf(u.tx, taskID)
	for _, comment := range d.comments {
		at := slices.IndexFunc(now, func(c wire.Comment) bool { return c.ID == comment.ID })
		if at < 0 {
			continue
		}
		if now[at].Body != comment.Body {
			return nil, "a comment from the file has since been edited", nil
		}
		comments = append(comments, comment)
	}
	return comments, "", err
}

// dropPurgedLinks takes out of restored the old links that lead nowhere now. It returns the tasks that either links to.
func (u *undoing) dropPurgedLinks(task wire.Task, restored *wire.Task) (map[string]board.Dep, error) {
	if proposal.Deps.Same(&task, restored) && proposal.Parent.Same(&task, restored) {
		return map[string]board.Dep{}, nil
	}
	linked, err := tasks.LookUp(u.tx, slices.Concat(task.Deps, restored.Deps, linksOf(task, proposal.Parent), linksOf(*restored, proposal.Parent)))
	gone := func(id string) bool { return linked[id].ID == "" }
	if restored.Deps = slices.DeleteFunc(slices.Clone(restored.Deps), gone); gone(proposal.Parent.Text(restored)) {
		restored.ParentID = nil
	}
	return linked, err
}

// putBack takes a task to where the merge has it, at its old rank if that is free.
func (u *undoing) putBack(task *wire.Task, merged wire.Task, d *deed) (refusal string, err error) {
	if merged.ColumnID == task.ColumnID && merged.Archived == task.Archived {
		return "", nil
	}
	column, exists := u.tx.Plan.Columns.ByID(merged.ColumnID)
	if !exists {
		return "its old column is gone", nil
	}
	action, refusal, err := u.wayBack(*task, column, merged.Archived)
	if refusal != "" || err != nil {
		return refusal, err
	}
	moved, refusal, err := decideMove(u.tx, *task, action)
	if refusal != "" || err != nil {
		return refusal, err
	}
	_ = json.Unmarshal(d.was["rank"], &moved.Rank) // fails if the import left the rank as it was
	taken, err := u.tx.Find(new(bool), `SELECT true FROM tasks WHERE column_id = $1 AND NOT archived AND rank = $2 AND id <> $3`, column.ID, moved.Rank, task.ID)
	for ; err == nil && (taken || u.ranks[[2]string{column.ID, moved.Rank}]); taken = false {
		moved.Rank, err = u.ends.Next(u.tx, column.ID)
	}
	*task, u.ranks[[2]string{column.ID, moved.Rank}] = moved, true
	if last, begun := u.ends[column.ID]; begun {
		u.ends[column.ID] = max(last, moved.Rank)
	}
	return "", err
}

// wayBack returns the action that takes a task to its old column, with the standing that it had there. It refuses if that
// would write over what someone has done since.
func (u *undoing) wayBack(task wire.Task, column wire.Column, archived bool) (_ board.Action, refusal string, _ error) {
	if column.ID == task.ColumnID {
		return board.Import{To: column, Archived: archived}, "", nil
	}
	old := wire.Fields{}
	err := eachChange(u.tx, task.ID, func(event wire.Event) bool {
		if event.Seq <= u.FromSeq {
			return false
		}
		if event.Seq > u.ToSeq && !u.takenBack(event) {
			refusal = builtOnMove(event)
		}
		maps.Copy(old, event.Was)
		return refusal == ""
	})
	if refusal != "" || err != nil {
		return nil, refusal, err
	}
	was, err := task.With(old)
	was.ColumnID, was.Archived = column.ID, archived
	return board.UndoImport{To: was}, "", fault.While("reading where the task stood", err)
}

// builtOnMove says why a later event keeps a task from going back to its old column, or is "".
func builtOnMove(later wire.Event) string {
	switch {
	case later.Set["run"] != nil:
		return later.Actor + " has since worked on it"
	case later.Action != wire.ActionEditColumns && board.HasAny(later.Set, "blocked", "review", "landing"):
		return later.Actor + " has since blocked, unblocked or reviewed it"
	}
	return ""
}

func (u *undoing) restoreMemos(ids []string) error {
	err := u.tx.Exec(`DELETE FROM imported_tasks WHERE task_id = ANY ($1) AND source = $2`, ids, u.Source)
	if err == nil {
		err = u.tx.Exec(`
			INSERT INTO imported_tasks (plan_id, source, key, task_id, hashes, said)
			SELECT plan_id, $2, key, task_id, hashes, said FROM replaced_imported_tasks
			WHERE task_id = ANY ($1) AND import_id = $3 AND key IS NOT NULL`, ids, u.Source, u.ID)
	}
	return fault.While("restoring what earlier files said", err)
}
