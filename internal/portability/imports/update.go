package imports

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// meanings are what a file's reader calls the fields that it does not call by their names.
var meanings = map[*proposal.Field]string{proposal.Parent: "parent", proposal.Column: "status", proposal.Milestone: "milestone"}

// differs reports whether the file says something new of one field of a card that has a task.
func (a *applying) differs(i int, f *proposal.Field, theirs wire.Task) bool {
	c := a.Cards[i]
	if a.Lacks[cmp.Or(meanings[f], f.Name)] {
		// A status can still say that a card has been cancelled, or no longer is.
		byStatus := f == proposal.Archived && !a.Exported && (theirs.Archived || a.differs(i, proposal.Column, theirs))
		if !byStatus {
			return false
		}
	}
	if f == proposal.Title && c.Untitled {
		return false
	}
	if f == proposal.Parent && c.Parent >= 0 && theirs.ParentID == nil { // it would have closed a loop
		return false
	}
	return f.Digest(&theirs) != a.matches[i].memo.hashes.of(f)
}

// news returns the fields that differ.
func (a *applying) news(i int, theirs wire.Task) []*proposal.Field {
	return slices.DeleteFunc(slices.Clone(proposal.Fields), func(f *proposal.Field) bool { return !a.differs(i, f, theirs) })
}

// merge returns a task with what its card has changed in some fields, and those of them that clash.
func (a *applying) merge(i int, ours, card wire.Task, fields []*proposal.Field) (wire.Task, []*proposal.Field, error) {
	base, theirs := ours, ours
	for _, f := range fields {
		if f.Same(&ours, &card) {
			continue
		}
		was, err := a.baseValue(a.matches[i].memo, f, ours)
		if err != nil {
			return ours, nil, err
		}
		f.Copy(&base, &was)
		f.Copy(&theirs, &card)
	}
	if a.Cards[i].Dangling { // any link that it seems to have lost may be the one that could not be read
		base.Deps = slices.DeleteFunc(slices.Clone(base.Deps), func(id string) bool { return !slices.Contains(theirs.Deps, id) })
		if theirs.ParentID == nil {
			base.ParentID = nil
		}
	}
	merged, clashes := proposal.Merge(base, ours, theirs)
	return merged, clashes, nil
}

// update writes what has changed in the cards that have a task.
func (a *applying) update() error {
	var ids, awaited []string
	cards := map[string]int{}
	for i, match := range a.matches {
		switch {
		case match == nil:
		case match.memo.key == a.Cards[i].Key && len(a.news(i, a.proposed(i))) == 0 && !a.hasNewComments(i):
			a.upload.done.Add(1)
		default:
			ids, cards[match.ID] = append(ids, match.ID), i
		}
	}
	for some := range slices.Chunk(ids, chunk) {
		var memos []planfile.ImportedTask
		finished := map[string]time.Time{}
		rewritten, err := tasks.Rewrite(a.tx, some, func(task *wire.Task) error {
			wasDone := task.State == wire.StateDone
			err := a.updateOne(cards[task.ID], task)
			if at := a.finishedAt(cards[task.ID]); at != nil && !wasDone && task.State == wire.StateDone {
				finished[task.ID] = *at
			}
			memos = append(memos, a.rowOf(task.ID, a.stored[task.ID].memo))
			return err
		})
		if err != nil {
			return err
		}
		if err := tasks.Backdate(a.tx, finished); err != nil {
			return err
		}
		if err := a.replaceMemos(memos); err != nil {
			return err
		}
		if err := a.advance(len(some)); err != nil {
			return err
		}
		awaited = append(awaited, rewritten.Awaited...)
	}
	for some := range slices.Chunk(awaited, chunk) {
		if err := cmp.Or(tasks.RefreshDependents(a.tx, some...), a.advance(0)); err != nil {
			return err
		}
	}
	return nil
}

// updateOne merges a card into its task. Where the task keeps its value, the memo keeps its base, so that the next
// import tries again, and warns again.
func (a *applying) updateOne(i int, task *wire.Task) error {
	match, before, card := a.matches[i], *task, a.proposed(i)
	news := a.news(i, card)
	merged, clashes, err := a.merge(i, before, card, news)
	if err != nil {
		return err
	}
	for _, f := range proposal.Content {
		f.Copy(task, &merged)
	}
	if slices.Contains(clashes, proposal.Column) && merged.Archived != before.Archived {
		merged.Archived, clashes = before.Archived, append(clashes, proposal.Archived) // it was cancelled there, and taken up here
	}
	refused, err := a.move(i, task, merged, card)
	if err != nil {
		return err
	}
	match.memo.key = a.Cards[i].Key
	for _, f := range news {
		if !slices.Contains(clashes, f) && !slices.Contains(refused, f) {
			match.memo = match.memo.note(f, card, *task)
		}
	}
	comments, err := a.mergeComments(i)
	describer := proposal.Describer{Columns: a.tx.Plan.Columns, Milestones: a.milestones.live, Cards: a.known}
	a.report(i, *task, slices.Concat(
		describer.Edits(clashes, before, card, wire.KeptClash), describer.Edits(refused, before, merged, wire.KeptRefused),
		describer.Edits(proposal.Differences(before, *task), before, *task, ""), comments))
	return err
}

// report counts and lists what became of a card's task, and warns of each clash.
func (a *applying) report(i int, task wire.Task, edits []wire.FieldEdit) {
	for _, edit := range edits {
		if edit.Kept == wire.KeptClash {
			a.warnings.Add("%s: %s", a.Where(a.Cards[i]), proposal.Clash(task.Number, edit, "the file"))
		}
	}
	if slices.ContainsFunc(edits, func(edit wire.FieldEdit) bool { return edit.Kept == "" }) {
		a.updated++
	}
	if len(edits) > 0 {
		a.edits.add(wire.CardEdit{TaskID: task.ID, Number: task.Number, Title: task.Title, Fields: edits})
	}
}

// move puts a task where the merge has it. If the rules refuse, it returns the fields that stay.
func (a *applying) move(i int, task *wire.Task, merged, card wire.Task) (refused []*proposal.Field, err error) {
	if merged.ColumnID == task.ColumnID && merged.Archived == task.Archived {
		return nil, nil
	}
	column, known := a.tx.Plan.Columns.ByID(merged.ColumnID)
	if !known { // it was archived from a column that is gone
		column, _ = a.tx.Plan.Columns.ByID(card.ColumnID)
	}
	moved, refusal, err := decideMove(a.tx, *task, board.Import{To: column, Archived: merged.Archived})
	if err != nil {
		return nil, err
	}
	if refusal != "" {
		a.warnings.Add("%s: %s, so it stays in %s", a.Where(a.Cards[i]), refusal, say.Quote(task.Status))
		return proposal.Differences(*task, merged), nil
	}
	if column.ID != task.ColumnID || !merged.Archived {
		moved.Rank, err = a.ends.Next(a.tx, column.ID)
	}
	*task = moved
	return nil, err
}

// decideMove returns what an action makes of a task, or why the rules refuse it.
func decideMove(tx *journal.Tx, task wire.Task, action board.Action) (moved wire.Task, refusal string, err error) {
	outcome, err := tasks.Decide(tx, task, action)
	if fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindForbidden) {
		refusal, _, _ = strings.Cut(fault.From(err).Detail, ";") // the fix is for someone who moves it by hand
		return task, refusal, nil
	}
	return outcome.Task, "", err
}
