package documents

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Delete puts a document out of sight. Its history and its tasks stay.
func (s *Service) Delete(ctx context.Context, by auth.Actor, ref Ref, known wire.Optional[int]) (wire.DocInfo, error) {
	return journal.Write(ctx, s.journal, member(by, ref.PlanID), func(tx *journal.Tx) (wire.DocInfo, error) {
		r, err := live(tx, by, ref)
		if err := cmp.Or(err, checkKnown(r, known)); err != nil {
			return wire.DocInfo{}, err
		}
		r.Deleted = true
		err = store(tx, &r, wire.DocDeleted)
		return r.info(), err
	})
}

// Deleted returns a document that Restore would bring back, without its text.
func (s *Service) Deleted(ctx context.Context, by auth.Actor, ref Ref) (wire.DocInfo, error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, ref.PlanID); err != nil {
		return wire.DocInfo{}, err
	}
	r, err := lookUp(s.db.With(ctx), by, ref)
	if err == nil && !r.Deleted {
		return wire.DocInfo{}, fault.NotFound("document")
	}
	return r.info(), err
}

// Restore brings back a deleted document or, given a revision, writes that one's text again.
func (s *Service) Restore(ctx context.Context, by auth.Actor, ref Ref, in wire.DocRestore) (wire.Doc, error) {
	return journal.Write(ctx, s.journal, member(by, ref.PlanID), func(tx *journal.Tx) (doc wire.Doc, err error) {
		r, err := lookUp(tx, by, ref)
		if err == nil && r.ID == "" {
			err = fault.NotFound("document")
		}
		if err := cmp.Or(err, checkKnown(r, in.LastKnownRevision)); err != nil {
			return doc, err
		}
		if in.Revision != 0 {
			if err := checkRevision(r, "revision", in.Revision); err != nil {
				return doc, err
			}
			text, err := textAt(tx, r, in.Revision)
			if err != nil {
				return doc, err
			}
			return revise(tx, r, wire.DocWrite{Content: wire.Set(text)})
		}
		if r.Deleted {
			r.Deleted = false
			if err := store(tx, &r, wire.DocRestored); err != nil {
				return doc, err
			}
		}
		return withText(tx, r)
	})
}
