package ui

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

func (d door) docRoutes(r chi.Router) {
	const doc = "/plans/{id}/docs/{name}"
	r.Get("/plans/{id}/docs", d.closed(d.listDocs))
	r.Get("/plans/{id}/new-doc", d.closed(d.showNewDoc))
	r.Post("/plans/{id}/new-doc", d.closed(d.saveDoc))
	r.Post("/plans/{id}/preview-doc", d.closed(d.previewDoc))
	r.Get("/plans/{id}/break-down", d.closed(d.showBreakDown))
	r.Post("/plans/{id}/break-down", d.closed(d.breakDown))
	r.Get(doc, d.closed(d.showDoc))
	r.Get(doc+"/edit", d.closed(d.editDoc))
	r.Post(doc+"/edit", d.closed(d.saveDoc))
	r.Get(doc+"/history", d.closed(d.showDocHistory))
	r.Get(doc+"/revisions/{revision}", d.closed(d.showRevision))
	r.Post(doc+"/delete", d.closed(d.deleteDoc))
	r.Post(doc+"/restore", d.closed(d.restoreDoc))
	r.Post(doc+"/request-review", d.closed(d.requestDocReview))
	r.Post(doc+"/request-changes", d.closed(d.requestDocChanges))
	r.Get(doc+"/approve", d.closed(d.showApproval))
	r.Post(doc+"/approve", d.closed(d.approveDoc))
}

func (r *request) doc() documents.Ref { return documents.Ref{PlanID: r.id(), Name: r.param("name")} }

// revision is the one that the page showed, or 0.
func (r *request) revision() int {
	n, _ := strconv.Atoi(r.FormValue("revision"))
	return n
}

func (d door) toDoc(w http.ResponseWriter, doc wire.DocInfo) error {
	return d.redirect(w, "/plans/"+doc.PlanID+"/docs/"+doc.Name)
}

func (d door) listDocs(w http.ResponseWriter, r *request) (err error) {
	list := views.DocList{URL: "/plans/" + r.id() + "/docs?" + r.URL.Query().Encode()}
	list.Deleted, list.SessionPlans = r.query("show") == "deleted", r.query("show") == "sessions"
	if list.Plan, err = d.app.Plans.Get(r.Context(), r.by, r.id()); err != nil {
		return err
	}
	if list.Docs, err = d.app.Docs.List(r.Context(), r.by, r.id(), list.DocFilter, r.paging()); err != nil {
		return err
	}
	if !list.SessionPlans && r.by.On(r.id()).Trusted() && r.query("cursor") == "" {
		if list.Sessions, err = d.app.Docs.List(r.Context(), r.by, r.id(), wire.DocFilter{SessionPlans: true, Deleted: list.Deleted}, wire.Paging{}); err != nil {
			return err
		}
	}
	if r.fromScript() {
		return render(w, r, http.StatusOK, views.DocsFragment(list))
	}
	return render(w, r, http.StatusOK, views.DocsPage(list))
}

func (d door) readDoc(r *request) (doc views.Doc, err error) {
	if doc.Plan, err = d.app.Plans.Get(r.Context(), r.by, r.id()); err != nil {
		return doc, err
	}
	if doc.Doc, err = d.app.Docs.Get(r.Context(), r.by, r.doc()); err != nil || doc.TaskID == nil {
		return doc, err
	}
	doc.Task, err = d.app.Tasks.Get(r.Context(), r.by, *doc.TaskID)
	return doc, err
}

func (d door) showDoc(w http.ResponseWriter, r *request) error {
	return d.renderDoc(w, r, http.StatusOK, views.Refusal{})
}

func (d door) renderDoc(w http.ResponseWriter, r *request, status int, refusal views.Refusal) error {
	doc, err := d.readDoc(r)
	if doc.Plan.ID != "" && fault.Is(err, fault.KindNotFound) {
		return d.renderDeletedDoc(w, r, status, doc.Plan)
	}
	if err != nil {
		return err
	}
	if doc.Lines, err = d.app.Docs.LinesOf(r.Context(), doc.Doc); err != nil {
		return err
	}
	if doc.Refusal = refusal; r.fromScript() {
		return render(w, r, status, views.DocFragment(doc))
	}
	return render(w, r, status, views.DocPage(doc))
}

// renderDeletedDoc is where a card's link to its document still leads.
func (d door) renderDeletedDoc(w http.ResponseWriter, r *request, status int, plan wire.Plan) error {
	doc, err := d.app.Docs.Deleted(r.Context(), r.by, r.doc())
	switch {
	case err != nil:
		return err
	case r.fromScript():
		return render(w, r, status, views.DeletedDocFragment(plan, doc))
	}
	return render(w, r, status, views.DeletedDocPage(plan, doc))
}

// answerDoc answers a form that leads back to the document.
func (d door) answerDoc(w http.ResponseWriter, r *request, doc wire.DocInfo, err error) error {
	if err == nil {
		return d.toDoc(w, doc)
	}
	refusal, status := d.refuse(w, r, "", inReadersWords(err))
	return d.renderDoc(w, r, status, refusal)
}

func isClash(err error) bool { return err != nil && fault.From(err).Code == "version_conflict" }

func inReadersWords(err error) error {
	if isClash(err) {
		return fault.Conflict("version_conflict", "the text has changed since you read it, so nothing was done; here it is as it stands now")
	}
	return err
}

func (d door) showDocHistory(w http.ResponseWriter, r *request) error {
	doc, err := d.readDoc(r)
	from, badFrom := wholeNumber("from", r.query("from"))
	to, badTo := wholeNumber("to", r.query("to"))
	if err := cmp.Or(err, badFrom, badTo); err != nil {
		return err
	}
	revisions, err := d.app.Docs.Revisions(r.Context(), r.by, r.doc(), r.paging())
	if err != nil {
		return err
	}
	diff, err := d.app.Docs.Diff(r.Context(), r.by, r.doc(), from, to)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.DocHistory(doc, revisions, diff))
}

func (d door) showRevision(w http.ResponseWriter, r *request) error {
	doc, err := d.readDoc(r)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(r.param("revision")) // 0 is not found
	revision, err := d.app.Docs.Revision(r.Context(), r.by, r.doc(), number)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.DocRevision(doc, revision))
}

func (d door) deleteDoc(w http.ResponseWriter, r *request) error {
	if _, err := d.app.Docs.Delete(r.Context(), r.by, r.doc(), wire.Optional[int]{}); err != nil {
		return err
	}
	return d.redirect(w, "/plans/"+r.id()+"/docs")
}

func (d door) restoreDoc(w http.ResponseWriter, r *request) (err error) {
	var restore wire.DocRestore
	if restore.Revision, err = wholeNumber("text_of", r.text("text_of")); err != nil {
		return err
	}
	if restore.Revision != 0 {
		restore.LastKnownRevision = wire.Set(r.revision())
	}
	doc, err := d.app.Docs.Restore(r.once(), r.by, r.doc(), restore)
	if err != nil && !isClash(err) {
		return err
	}
	return d.answerDoc(w, r, doc.DocInfo, err)
}
