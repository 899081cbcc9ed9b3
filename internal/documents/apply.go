package documents

import (
	"cmp"
	"context"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// reading is a document's outline. It is made before the plan is locked, since a large one takes a while.
type reading struct {
	outline.Outline
	docID        string
	textRevision int
	err          error
}

func (s *Service) readAhead(ctx context.Context, by auth.Actor, ref Ref) (ahead reading) {
	if r, err := s.read(ctx, by, ref); err == nil { // else the write says why
		ahead = readOutline(s.db.With(ctx), r)
	}
	return ahead
}

// orAgain reads a document again if its text has changed since.
func (read reading) orAgain(q db.Reader, r row) reading {
	if read.docID != r.ID || read.textRevision != r.TextRevision {
		return readOutline(q, r)
	}
	return read
}

func readOutline(q db.Reader, r row) reading {
	text, err := textAt(q, r, r.Revision)
	if err != nil {
		return reading{err: err}
	}
	o, err := outlineOf(q, r.ID, text)
	return reading{o, r.ID, r.TextRevision, err}
}

// outlineOf reads a document's cards. Numbered steps that have become cards stay cards when a checkbox is added.
func outlineOf(q db.Reader, docID, text string) (outline.Outline, error) {
	o, err := outline.Read(text)
	steps := slices.DeleteFunc(o.Steps, func(title string) bool {
		return slices.ContainsFunc(o.Cards, func(card proposal.Card) bool { return card.Title.Value == title })
	})
	if len(steps) == 0 {
		return o, err
	}
	wereCards, findErr := q.Find(new(bool), `SELECT true FROM proposed_tasks WHERE source = $1 AND memo ->> 'title' = ANY ($2) LIMIT 1`, docID, steps)
	if wereCards {
		return outline.ReadWithSteps(text)
	}
	return o, cmp.Or(fault.While("reading what the document listed before", findErr), err)
}

// Apply turns a document into tasks. An agent may apply only a text that was approved, but may preview any.
func (s *Service) Apply(ctx context.Context, by auth.Actor, ref Ref, in wire.DocApply) (wire.Applied, error) {
	ahead, write := s.readAhead(ctx, by, ref), journal.Write[wire.Applied]
	if in.DryRun {
		write = journal.Rehearse[wire.Applied]
	}
	access := member(by, ref.PlanID)
	access.Long = true
	return write(ctx, s.journal, access, func(tx *journal.Tx) (applied wire.Applied, err error) {
		r, err := live(tx, by, ref)
		if err := cmp.Or(err, checkRead(r, cmp.Or(in.Revision, r.Revision))); err != nil {
			return applied, err
		}
		if !in.DryRun && !tx.By.Trusted() && r.Review != wire.ReviewApproved {
			return applied, fault.Forbidden("not_approved", "revision %d of %s is not approved, and an agent may apply only one that is; ask for a review, and wait for the verdict", r.Revision, r.Name)
		}
		// An approval has published it already. Again, an agent could skip a new round of planning with an old plan.
		if in.DryRun || tx.By.Trusted() {
			if err := publish(tx, &r); err != nil {
				return applied, err
			}
		}
		return apply(tx, &r, ahead, in)
	})
}

// Approve approves the text of one revision and, in the same transaction, turns it into tasks.
func (s *Service) Approve(ctx context.Context, by auth.Actor, ref Ref, in wire.DocApproval) (wire.ApprovedDoc, error) {
	return s.approve(ctx, by, ref, in, func(reading, wire.Applied) error { return nil })
}

// ApproveUnseen is Approve for a door that shows neither the preview nor the answer. It refuses if a card would keep a
// value that its line has changed, since nobody would learn of that, and if a line sets a check or paths, which Markdown can hide.
func (s *Service) ApproveUnseen(ctx context.Context, by auth.Actor, ref Ref, in wire.DocApproval) (wire.ApprovedDoc, error) {
	return s.approve(ctx, by, ref, in, func(read reading, applied wire.Applied) error {
		if read.SetsOrders() {
			return fault.Conflict("needs_preview", "this text sets a check or paths, so it was not approved; open the document and approve it there, where you see them")
		}
		for _, card := range applied.Edits {
			if slices.ContainsFunc(card.Fields, func(edit wire.FieldEdit) bool { return edit.Kept != "" }) {
				return fault.Conflict("needs_preview", "this text disagrees with card #%d on the board, so it was not approved; open the document and approve it there, where you see both", card.Number)
			}
		}
		return nil
	})
}

func (s *Service) approve(ctx context.Context, by auth.Actor, ref Ref, in wire.DocApproval, check func(reading, wire.Applied) error) (wire.ApprovedDoc, error) {
	ahead := s.readAhead(ctx, by, ref)
	return journal.Write(ctx, s.journal, member(by, ref.PlanID), func(tx *journal.Tx) (answer wire.ApprovedDoc, err error) {
		r, err := live(tx, by, ref)
		if err != nil {
			return answer, err
		}
		if err := judge(tx, &r, in.Revision, true, in.Comment); err != nil {
			return answer, err
		}
		if err := publish(tx, &r); err != nil {
			return answer, err
		}
		if err := store(tx, &r, wire.DocApproved); err != nil {
			return answer, err
		}
		ahead := ahead.orAgain(tx, r)
		if answer.Applied = tasks.NothingApplied(); in.Apply.Or(true) {
			answer.Applied, err = apply(tx, &r, ahead, wire.DocApply{Archive: in.Archive})
		}
		answer.Doc = r.info()
		return answer, cmp.Or(err, check(ahead, answer.Applied))
	})
}

// publish readies a document whose work is to start: a session plan gets a name, and a planning task
// becomes that work.
func publish(tx *journal.Tx, r *row) (err error) {
	if r.private() {
		if r.Name, err = freeName(tx, r.Title); err != nil {
			return err
		}
	}
	if r.TaskID == nil {
		return nil
	}
	return tasks.AcceptPlan(tx, *r.TaskID, r.Name)
}

func apply(tx *journal.Tx, r *row, read reading, in wire.DocApply) (wire.Applied, error) {
	if read = read.orAgain(tx, *r); read.err != nil {
		return wire.Applied{}, read.err
	}
	p := tasks.Proposal{Cards: read.Cards, Source: r.ID, Doc: new(r.Name), Archive: in.Archive}
	p.OrdersAllowed = in.DryRun || r.Review == wire.ReviewApproved && r.TrustedVerdict
	if r.TaskID != nil {
		p.Under = *r.TaskID
	}
	if err := tx.Select(&p.Purged, `SELECT unnest(purged) FROM docs WHERE id = $1 AND plan_id = $2`, r.ID, r.PlanID); err != nil {
		return wire.Applied{}, fault.While("reading which of the document's cards were purged", err)
	}
	seq := tx.Plan.Seq
	applied, err := tasks.Propose(tx, p)
	if err != nil {
		return applied, err
	}
	if applied.Warnings = append(applied.Warnings, read.Warnings...); len(read.Cards) == 0 {
		applied.Warnings = append(applied.Warnings, `the document lists no cards; write each as "- [ ] Title", or as a numbered step`)
	}
	if tx.Plan.Seq == seq && r.AppliedRevision == r.Revision {
		return applied, nil
	}
	r.AppliedRevision = r.Revision
	return applied, store(tx, r, wire.DocApplied)
}

// Lines returns a page of the lines of a document's text that have a task, each with that task's state.
func (s *Service) Lines(ctx context.Context, by auth.Actor, ref Ref, paging wire.Paging) (list wire.List[wire.DocLine], err error) {
	var after int
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	doc, err := s.Get(ctx, by, ref)
	if err != nil {
		return list, err
	}
	lines, err := s.LinesOf(ctx, doc)
	lines = slices.DeleteFunc(lines, func(line wire.DocLine) bool { return line.Line <= after })
	if list.Items = lines[:min(limit, len(lines))]; len(lines) > limit {
		list.Next = pager.Cursor(lines[limit-1].Line)
	}
	return list, err
}

// LinesOf returns all such lines of a document that Get has returned.
func (s *Service) LinesOf(ctx context.Context, doc wire.Doc) ([]wire.DocLine, error) {
	lines := []wire.DocLine{}
	if doc.AppliedRevision == 0 {
		return lines, nil
	}
	o, _ := outlineOf(s.db.With(ctx), doc.ID, doc.Content) // the cards before a bad line are still worth showing
	found, err := s.queries.Proposed(ctx, doc.PlanID, doc.ID, o.Cards)
	for i, task := range found {
		if task.ID == "" {
			continue
		}
		line := wire.DocLine{Line: o.Cards[i].Line, TaskID: task.ID, Number: task.Number, State: task.State, Assignee: task.Assignee, Archived: task.Archived}
		if line.HasWork = task.Work != nil; task.Run != nil && !task.BeingCombined() {
			line.Agent = task.Run.Agent
		}
		lines = append(lines, line)
	}
	return lines, err
}
