package documents_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// launch names the one document that most of these tests have.
func launch(w *apptest.World) documents.Ref { return documents.Ref{PlanID: w.Plan.ID, Name: "launch"} }

// write makes the next revision of launch, and marks the log.
func write(w *apptest.World, by auth.Actor, lines ...string) wire.Doc {
	w.T.Helper()
	doc := apptest.Try(w.Docs.Write(w.Ctx, by, launch(w), wire.DocWrite{Content: wire.Set(strings.Join(lines, "\n"))})).OK(w.T)
	w.Mark()
	return doc
}

func describe(doc wire.Doc, err error) (any, error) {
	return fmt.Sprintf("revision %d, %s, %q, %s", doc.Revision, doc.Title, doc.Content, doc.Status), err
}

func TestWritingADocument(t *testing.T) {
	put := func(w *apptest.World, fields string) (any, error) {
		return describe(w.Docs.Write(w.Ctx, w.Admin, launch(w), apptest.Fields[wire.DocWrite](w.T, fields)))
	}
	remove := func(w *apptest.World) {
		apptest.Try(w.Docs.Delete(w.Ctx, w.Admin, launch(w), wire.Optional[int]{})).OK(w.T)
		w.Happened("doc.deleted")
	}
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "the title is the first heading", Answer: `revision 1, One, "# One\r\ntext", new`, Events: "doc.updated", Do: func(w *apptest.World) (any, error) {
			return put(w, `"content": "# One\r\ntext", "status": "new"`)
		}},
		{Name: "absent fields stay", Answer: `revision 2, One, "# One", busy`, Events: "doc.updated", Do: func(w *apptest.World) (any, error) {
			write(w, w.Admin, "# One")
			return put(w, `"status": "busy", "last_known_revision": 1`)
		}},
		{Name: "the first revision needs a text", Refused: "required", Field: "content", Do: func(w *apptest.World) (any, error) {
			return put(w, `"status": "busy"`)
		}},
		{Name: "from an old revision", Refused: "version_conflict", Do: func(w *apptest.World) (any, error) {
			write(w, w.Admin, "one")
			write(w, w.Admin, "two")
			return put(w, `"content": "x", "last_known_revision": 1`)
		}},
		{Name: "from a revision of a document that is not there", Refused: "version_conflict", Do: func(w *apptest.World) (any, error) {
			return put(w, `"content": "x", "last_known_revision": 3`)
		}},
		{Name: "many from one revision", Answer: "map[ok:1 version_conflict:7]", Events: "doc.updated", Do: func(w *apptest.World) (any, error) {
			return apptest.AtOnce(8, func(i int) error {
				in := wire.DocWrite{Content: wire.Set(fmt.Sprint(i)), LastKnownRevision: wire.Set(0)}
				return apptest.Try(w.Docs.Write(w.Ctx, w.Admin, launch(w), in)).Err
			}), nil
		}},
		{Name: "a text that cannot be stored", Refused: "invalid_text", Do: func(w *apptest.World) (any, error) {
			return put(w, `"content": "\u0000"`)
		}},
		{Name: "a text over the limit", Refused: "too_long", Do: func(w *apptest.World) (any, error) {
			return put(w, `"content": "`+strings.Repeat("x", 1<<20+1)+`"`)
		}},
		{Name: "a name with a dot", Refused: "invalid_value", Do: func(w *apptest.World) (any, error) {
			return w.Docs.Write(w.Ctx, w.Admin, documents.Ref{PlanID: w.Plan.ID, Name: "launch.md"}, wire.DocWrite{Content: wire.Set("x")})
		}},
		{Name: "a deleted document is out of sight", Refused: "not_found", Do: func(w *apptest.World) (any, error) {
			write(w, w.Admin, "# One")
			remove(w)
			listed := apptest.Try(w.Docs.List(w.Ctx, w.Admin, w.Plan.ID, wire.DocFilter{}, wire.Paging{})).OK(w.T)
			expect.Equal(w.T, "documents", len(listed.Items), 0)
			return w.Docs.Get(w.Ctx, w.Admin, launch(w))
		}},
		{Name: "restoring it makes no revision", Answer: "1", Events: "doc.restored", Do: func(w *apptest.World) (any, error) {
			write(w, w.Admin, "# One")
			remove(w)
			doc, err := w.Docs.Restore(w.Ctx, w.Admin, launch(w), wire.DocRestore{})
			return doc.Revision, err
		}},
	})
}

func TestHistoryHasEachRevisionAndItsWriter(t *testing.T) {
	w := apptest.New(t)
	write(w, w.Agent("planner"), "# One\r", "text")
	write(w, w.Admin, "# Two", "text")
	expect.Contains(t, apptest.Try(w.Docs.Diff(w.Ctx, w.Admin, launch(w), 0, 0)).OK(t).Diff, "-# One\n+# Two\n text\n")

	restored := apptest.Try(w.Docs.Restore(w.Ctx, w.Admin, launch(w), wire.DocRestore{Revision: 1})).OK(t)
	expect.Equal(t, "the old text", restored.Content, "# One\r\ntext")
	w.Happened("doc.updated")

	history := apptest.All(t, 2, func(p wire.Paging) (wire.List[wire.RevisionInfo], error) {
		return w.Docs.Revisions(w.Ctx, w.Admin, launch(w), p)
	})
	expect.Equal(t, "history", apptest.Join(history, func(r wire.RevisionInfo) string { return fmt.Sprint(r.Revision, ":", r.WrittenBy) }), "3:admin 2:admin 1:planner")
	apptest.Try(w.Docs.Revision(w.Ctx, w.Admin, launch(w), 99999999999)).Refused(t, "not_found")
}
