package mcp

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// docPage is a document with as much of its text as fits.
type docPage struct {
	wire.Doc
	Next string `json:"next,omitempty"`
}

// pageOfDoc keeps to the revision that the first page was of, so that the parts make one text.
func (d *door) pageOfDoc(ctx context.Context, by auth.Actor, ref documents.Ref, doc wire.Doc, revision int, cursor string) (docPage, error) {
	at := struct{ Revision, Offset int }{Revision: cmp.Or(revision, doc.Revision)}
	if _, err := pager.Read(wire.Paging{Cursor: cursor}, &at); err != nil {
		return docPage{}, err
	}
	if at.Revision != doc.Revision {
		earlier, err := d.app.Docs.Revision(ctx, by, ref, at.Revision)
		if err != nil {
			return docPage{}, err
		}
		doc.Revision, doc.Content, doc.Bytes, doc.Title, doc.Status = earlier.Revision, earlier.Content, earlier.Bytes, earlier.Title, earlier.Status
		doc.Author, doc.UpdatedBy, doc.UpdatedAt = earlier.Author, earlier.WrittenBy, earlier.CreatedAt
	}
	if at.Offset < 0 || at.Offset > len(doc.Content) {
		return docPage{}, pager.BadCursor()
	}
	if doc.Verdict != nil { // it must leave room for the text
		verdict := *doc.Verdict
		if short := prefix(verdict.Comment, maxPageBytes/2); short != verdict.Comment {
			verdict.Comment = short + cutMark
		}
		doc.Verdict = &verdict
	}
	const frame = 100
	rest := doc.Content[at.Offset:]
	doc.Content = prefix(rest, max(maxPageBytes/2, maxPageBytes-sizeOf(doc.DocInfo)-frame))
	part := docPage{Doc: doc}
	if at.Offset += len(doc.Content); len(doc.Content) < len(rest) {
		part.Next = pager.Cursor(at)
	}
	return part, nil
}

// appliedPage is a wire.Applied in brief, with the size of each list, since they may be cut.
type appliedPage struct {
	Counts    map[string]int `json:"counts"`
	Warnings  []string       `json:"warnings"`
	Created   cards          `json:"created"`
	Updated   cards          `json:"updated"`
	Unchanged cards          `json:"unchanged"`
	Removed   cards          `json:"removed"`
}

func appliedPageOf(a wire.Applied) appliedPage {
	return appliedPage{
		Counts:   map[string]int{"created": len(a.Created), "updated": len(a.Updated), "unchanged": len(a.Unchanged), "removed": len(a.Removed)},
		Warnings: a.Warnings, Created: cards{a.Created, true}, Updated: cards{a.Updated, true}, Unchanged: cards{a.Unchanged, true}, Removed: cards{a.Removed, true},
	}
}
