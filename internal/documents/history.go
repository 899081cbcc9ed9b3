package documents

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

const revisionFields = `revision, text_revision, bytes, title, status, author, written_by, writer_kind, verdict, created_at`

type revisionRow struct {
	Revision     int                       `db:"revision"`
	TextRevision int                       `db:"text_revision"`
	Bytes        int                       `db:"bytes"`
	Title        string                    `db:"title"`
	Status       string                    `db:"status"`
	Author       string                    `db:"author"`
	WrittenBy    string                    `db:"written_by"`
	WriterKind   wire.ActorKind            `db:"writer_kind"`
	Verdict      db.JSON[*wire.DocVerdict] `db:"verdict"`
	CreatedAt    time.Time                 `db:"created_at"`
}

func (r revisionRow) Size() int { return verdictSize(r.Verdict.V) }

func (r revisionRow) info() wire.RevisionInfo {
	return wire.RevisionInfo{
		Revision: r.Revision, Title: r.Title, Status: r.Status, Author: r.Author, WrittenBy: r.WrittenBy, WriterKind: r.WriterKind,
		Bytes: r.Bytes, TextChanged: r.Revision == r.TextRevision, Verdict: r.Verdict.V, CreatedAt: r.CreatedAt.UTC(),
	}
}

// Revisions returns a page of a document's history, newest first.
func (s *Service) Revisions(ctx context.Context, by auth.Actor, ref Ref, paging wire.Paging) (list wire.List[wire.RevisionInfo], err error) {
	before := int32(math.MaxInt32)
	limit, err := pager.Read(paging, &before)
	if err != nil {
		return list, err
	}
	r, err := s.read(ctx, by, ref)
	if err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[revisionRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes},
		`SELECT `+revisionFields+` FROM doc_revisions WHERE doc_id = $1 AND revision < $2 ORDER BY revision DESC LIMIT $3`, r.ID, before, limit+1)
	return pager.ListOf(rows, more, revisionRow.info, func(r revisionRow) int { return r.Revision }), err
}

func checkRevision(r row, field string, revision int) error {
	if revision < 1 || revision > r.Revision {
		return fault.Invalid(field, "unknown_revision", "must be a revision from 1 to %d", r.Revision)
	}
	return nil
}

// Revision returns a document as one write left it.
func (s *Service) Revision(ctx context.Context, by auth.Actor, ref Ref, number int) (revision wire.Revision, err error) {
	r, err := s.read(ctx, by, ref)
	if err != nil {
		return revision, err
	}
	if checkRevision(r, "revision", number) != nil {
		return revision, fault.NotFound("revision")
	}
	var found revisionRow
	if _, err := s.db.Find(ctx, &found, `SELECT `+revisionFields+` FROM doc_revisions WHERE doc_id = $1 AND revision = $2`, r.ID, number); err != nil {
		return revision, err
	}
	text, err := textAt(s.db.With(ctx), r, number)
	return wire.Revision{RevisionInfo: found.info(), Content: text}, err
}

// Diff compares two revisions. to is the latest if it is 0, and from the one before to.
func (s *Service) Diff(ctx context.Context, by auth.Actor, ref Ref, from, to int) (wire.DocDiff, error) {
	r, err := s.read(ctx, by, ref)
	if err != nil {
		return wire.DocDiff{}, err
	}
	to = cmp.Or(to, r.Revision)
	from = cmp.Or(from, to-1)
	if err := cmp.Or(checkRevision(r, "to", to), checkRevision(r, "from", cmp.Or(from, 1))); err != nil {
		return wire.DocDiff{}, err
	}
	var old string
	if from > 0 {
		if old, err = textAt(s.db.With(ctx), r, from); err != nil {
			return wire.DocDiff{}, err
		}
	}
	text, err := textAt(s.db.With(ctx), r, to)
	return wire.DocDiff{From: from, To: to, Diff: Compare(fmt.Sprint("revision ", from), old, fmt.Sprint("revision ", to), text)}, err
}

// Compare returns a unified diff of two texts, whatever their line ends. It anchors on lines that each has
// once, which takes n log n time on any input.
func Compare(oldName, oldText, newName, newText string) string {
	lines := func(text string) []byte {
		if text = outline.Normal(text); text != "" && text[len(text)-1] != '\n' {
			text += "\n"
		}
		return []byte(text)
	}
	return string(diff.Diff(oldName, lines(oldText), newName, lines(newText)))
}
