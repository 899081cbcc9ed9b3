package documents

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/views/diff"
	views "github.com/planboard-dev/planboard/views/documents"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

func previewOf(text string) views.Preview {
	if err := input.CheckText("content", text, documents.MaxBytes); err != nil {
		return views.Preview{Notes: []string{"the text " + fault.From(err).Detail}}
	}
	read, err := outline.Read(text)
	if err != nil {
		return views.Preview{Markdown: text, Notes: []string{strings.TrimSuffix(kit.Sentence(fault.From(err)), ".")}}
	}
	return views.Preview{Markdown: text, Cards: len(read.Cards), Notes: read.Warnings}
}

func (h handlers) previewDoc(w http.ResponseWriter, r *door.Request) error {
	if err := r.By.Can(wire.RoleMember, r.ID()); err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.PreviewFragment(previewOf(r.Text("content"))))
}

func (h handlers) showNewDoc(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err := cmp.Or(err, r.By.Can(wire.RoleMember, r.ID())); err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.EditorPage(views.Editor{Doc: views.Doc{Plan: plan}}))
}

func (h handlers) editDoc(w http.ResponseWriter, r *door.Request) error {
	doc, err := h.readDoc(r)
	if err := cmp.Or(err, r.By.Can(wire.RoleMember, r.ID())); err != nil {
		return err
	}
	if editing, err := strconv.Atoi(r.Query("editing")); err == nil {
		return door.Render(w, r, http.StatusOK, views.Meanwhile(doc.DocInfo, editing))
	}
	return door.Render(w, r, http.StatusOK, views.EditorPage(views.Editor{Doc: doc, Text: doc.Content, Preview: previewOf(doc.Content)}))
}

// saveDoc writes the editor's text. Whatever goes wrong, the answer is the editor with that text in it.
func (h handlers) saveDoc(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err := cmp.Or(err, r.By.Can(wire.RoleMember, r.ID())); err != nil {
		return err
	}
	e := views.Editor{Doc: views.Doc{Plan: plan, Refusal: kit.Refusal{Typed: r.PostForm}}, Text: r.Text("content")}
	e.PlanID, e.Name, e.Revision = plan.ID, r.Param("name"), readRevision(r)
	status := http.StatusOK
	if r.Text("preview") == "" {
		saved, err := h.writeDoc(r, &e)
		if err == nil {
			return h.ToDoc(w, saved.DocInfo)
		}
		if e.Refusal, status = h.Refuse(w, r, "", err); e.Clash != nil {
			e.Refusal.Message = ""
		}
	}
	e.Preview = previewOf(e.Text)
	return door.Render(w, r, status, views.EditorPage(e))
}

// writeDoc saves an edit. If someone else's text is in the way, it gives that to the editor.
func (h handlers) writeDoc(r *door.Request, e *views.Editor) (wire.Doc, error) {
	ref, next := docRef(r), wire.DocWrite{Content: wire.Set(e.Text), Title: r.Edited("title"), LastKnownRevision: wire.Set(e.Revision)}
	if ref.Name == "" {
		if ref.Name = strings.TrimSpace(r.Text("name")); ref.Name == "" {
			return h.App.Docs.Add(r.Once(), r.By, ref.PlanID, documents.Draft{Title: r.Text("title"), Content: e.Text})
		}
	}
	saved, err := h.App.Docs.Write(r.Once(), r.By, ref, next)
	if !isClash(err) {
		return saved, err
	}
	if e.Revision == 0 {
		return saved, fault.Conflict("name_taken", "is taken; choose another").On("name")
	}
	theirs, readErr := h.App.Docs.Get(r.Context(), r.By, ref)
	if fault.Is(readErr, fault.KindNotFound) {
		e.Revision = 0
		return saved, fault.Conflict("version_conflict", "the document was changed and then deleted while you were editing; save your text as a new one")
	}
	began, beganErr := h.App.Docs.Revision(r.Context(), r.By, ref, e.Revision)
	if err := cmp.Or(readErr, beganErr); err != nil {
		return saved, err
	}
	if e.Doc.Doc = theirs; began.Content == theirs.Content { // only its title or status was written
		next.LastKnownRevision = wire.Set(theirs.Revision)
		saved, err = h.App.Docs.Write(r.Once(), r.By, ref, next)
	}
	if isClash(err) {
		e.Clash = new(diff.ReadText(documents.Compare("theirs", theirs.Content, "yours", e.Text)))
	}
	return saved, err
}
