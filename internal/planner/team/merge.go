package team

import (
	"cmp"
	"context"
	"fmt"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/documents/merge"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const maxMerged = 20

// Merge unites proposals into a draft document, which is then previewed and approved as any other is.
func (s *Service) Merge(ctx context.Context, by auth.Actor, planID string, in wire.Merge) (out wire.Merged, err error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return out, err
	}
	if err := by.Can(wire.RoleMember, planID); err != nil {
		return out, err
	}
	if n := len(in.Docs) + len(in.Proposals); n < 2 || n > maxMerged {
		return out, fault.Invalid("docs", "invalid_value", "must name from 2 to %d documents or proposals, not %d", maxMerged, n)
	}
	title, err := input.CleanName("title", cmp.Or(in.Title, "Merged plan"))
	if err != nil {
		return out, err
	}
	sets, err := s.setsOf(ctx, by, planID, in)
	if err != nil {
		return out, err
	}
	union, err := merge.Unite(sets)
	if out = union.Wire(); err != nil || in.DryRun {
		return out, err
	}
	doc, err := s.docs.Add(ctx, by, planID, documents.Draft{Title: title, Content: union.Markdown(title), Author: by.Name, MergedFrom: in.Docs})
	out.Doc = &doc.DocInfo
	return out, err
}

func (s *Service) setsOf(ctx context.Context, by auth.Actor, planID string, in wire.Merge) (sets []merge.Set, err error) {
	for i, name := range in.Docs {
		set, err := s.setIn(ctx, by, documents.Ref{PlanID: planID, Name: name}, fmt.Sprintf("docs[%d]", i))
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	for i, p := range in.Proposals {
		set, err := merge.SetOf(p, i)
		if err != nil {
			return nil, fault.Within(fmt.Sprintf("proposals[%d]", i), err)
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// setIn returns the cards that a document lists.
func (s *Service) setIn(ctx context.Context, by auth.Actor, ref documents.Ref, field string) (merge.Set, error) {
	if err := by.Can(wire.RoleMember, ref.PlanID); err != nil {
		return merge.Set{}, err
	}
	doc, err := s.docs.Get(ctx, by, ref)
	var read outline.Outline
	if err == nil {
		read, err = outline.Read(doc.Content)
	}
	if fault.Is(err, fault.KindNotFound) || fault.Is(err, fault.KindInvalid) {
		err = fault.Invalid(field, "invalid_value", "the document %s cannot be read: %s", say.Quote(ref.Name), fault.From(err).Detail)
	}
	return merge.Set{Author: doc.Name, Cards: read.Cards}, err
}
