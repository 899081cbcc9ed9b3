package ui

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

func previewOf(text string) views.Preview {
	if err := input.CheckText("content", text, documents.MaxBytes); err != nil {
		return views.Preview{Notes: []string{"the text " + fault.From(err).Detail}}
	}
	read, err := outline.Read(text)
	if err != nil {
		return views.Preview{Markdown: text, Notes: []string{strings.TrimSuffix(views.Sentence(fault.From(err)), ".")}}
	}
	return views.Preview{Markdown: text, Cards: len(read.Cards), Notes: read.Warnings}
}

func (d door) previewDoc(w http.ResponseWriter, r *request) error {
	if err := r.by.Can(wire.RoleMember, r.id()); err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.DocPreview(previewOf(r.text("content"))))
}

func (d door) showNewDoc(w http.ResponseWriter, r *request) error {
	plan, err := d.app.Plans.Get(r.Context(), r.by, r.id())
	if err := cmp.Or(err, r.by.Can(wire.RoleMember, r.id())); err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.DocEditor(views.Editor{Doc: views.Doc{Plan: plan}}))
}

func (d door) editDoc(w http.ResponseWriter, r *request) error {
	doc, err := d.readDoc(r)
	if err := cmp.Or(err, r.by.Can(wire.RoleMember, r.id())); err != nil {
		return err
	}
	if editing, err := strconv.Atoi(r.query("editing")); err == nil {
		return render(w, r, http.StatusOK, views.Meanwhile(doc.DocInfo, editing))
	}
	return render(w, r, http.StatusOK, views.DocEditor(views.Editor{Doc: doc, Text: doc.Content, Preview: previewOf(doc.Content)}))
}

// saveDoc writes the editor's text. Whatever goes wrong, the answer is the editor with that text in it.
func (d door) saveDoc(w http.ResponseWriter, r *request) error {
	plan, err := d.app.Plans.Get(r.Context(), r.by, r.id())
	if err := cmp.Or(err, r.by.Can(wire.RoleMember, r.id())); err != nil {
		return err
	}
	e := views.Editor{Doc: views.Doc{Plan: plan, Refusal: views.Refusal{Typed: r.PostForm}}, Text: r.text("content")}
	e.PlanID, e.Name, e.Revision = plan.ID, r.param("name"), r.revision()
	status := http.StatusOK
	if r.text("preview") == "" {
		saved, err := d.writeDoc(r, &e)
		if err == nil {
			return d.toDoc(w, saved.DocInfo)
		}
		if e.Refusal, status = d.refuse(w, r, "", err); e.Clash != nil {
			e.Refusal.Message = ""
		}
	}
	e.Preview = previewOf(e.Text)
	return render(w, r, status, views.DocEditor(e))
}

// writeDoc saves an edit. If someone else's text is in the way, it gives that to the editor.
func (d door) writeDoc(r *request, e *views.Editor) (wire.Doc, error) {
	ref, next := r.doc(), wire.DocWrite{Content: wire.Set(e.Text), Title: r.edited("title"), LastKnownRevision: wire.Set(e.Revision)}
	if ref.Name == "" {
		if ref.Name = strings.TrimSpace(r.text("name")); ref.Name == "" {
			return d.app.Docs.Add(r.once(), r.by, ref.PlanID, documents.Draft{Title: r.text("title"), Content: e.Text})
		}
	}
	saved, err := d.app.Docs.Write(r.once(), r.by, ref, next)
	if !isClash(err) {
		return saved, err
	}
	if e.Revision == 0 {
		return saved, fault.Conflict("name_taken", "is taken; choose another").On("name")
	}
	theirs, readErr := d.app.Docs.Get(r.Context(), r.by, ref)
	if fault.Is(readErr, fault.KindNotFound) {
		e.Revision = 0
		return saved, fault.Conflict("version_conflict", "the document was changed and then deleted while you were editing; save your text as a new one")
	}
	began, beganErr := d.app.Docs.Revision(r.Context(), r.by, ref, e.Revision)
	if err := cmp.Or(readErr, beganErr); err != nil {
		return saved, err
	}
	if e.Doc.Doc = theirs; began.Content == theirs.Content { // only its title or status was written
		next.LastKnownRevision = wire.Set(theirs.Revision)
		saved, err = d.app.Docs.Write(r.once(), r.by, ref, next)
	}
	if isClash(err) {
		e.Clash = new(views.ReadTextDiff(documents.Compare("theirs", theirs.Content, "yours", e.Text)))
	}
	return saved, err
}
