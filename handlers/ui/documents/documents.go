package documents

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/fault"
	views "github.com/planboard-dev/planboard/views/documents"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

func docRef(r *door.Request) documents.Ref {
	return documents.Ref{PlanID: r.ID(), Name: r.Param("name")}
}

// readRevision is the one that the page showed, or 0.
func readRevision(r *door.Request) int {
	n, _ := strconv.Atoi(r.FormValue("revision"))
	return n
}

func (h handlers) listDocs(w http.ResponseWriter, r *door.Request) (err error) {
	list := views.List{URL: "/plans/" + r.ID() + "/docs?" + r.URL.Query().Encode()}
	list.Deleted, list.SessionPlans = r.Query("show") == "deleted", r.Query("show") == "sessions"
	if list.Plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	if list.Docs, err = h.App.Docs.List(r.Context(), r.By, r.ID(), list.DocFilter, r.Paging()); err != nil {
		return err
	}
	if !list.SessionPlans && r.By.On(r.ID()).Trusted() && r.Query("cursor") == "" {
		if list.Sessions, err = h.App.Docs.List(r.Context(), r.By, r.ID(), wire.DocFilter{SessionPlans: true, Deleted: list.Deleted}, wire.Paging{}); err != nil {
			return err
		}
	}
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.ListFragment(list))
	}
	return door.Render(w, r, http.StatusOK, views.ListPage(list))
}

func (h handlers) readDoc(r *door.Request) (doc views.Doc, err error) {
	if doc.Plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID()); err != nil {
		return doc, err
	}
	if doc.Doc, err = h.App.Docs.Get(r.Context(), r.By, docRef(r)); err != nil || doc.TaskID == nil {
		return doc, err
	}
	doc.Task, err = h.App.Queries.Task(r.Context(), r.By, *doc.TaskID)
	return doc, err
}

func (h handlers) showDoc(w http.ResponseWriter, r *door.Request) error {
	return h.renderDoc(w, r, http.StatusOK, kit.Refusal{})
}

func (h handlers) renderDoc(w http.ResponseWriter, r *door.Request, status int, refusal kit.Refusal) error {
	doc, err := h.readDoc(r)
	if doc.Plan.ID != "" && fault.Is(err, fault.KindNotFound) {
		return h.renderDeletedDoc(w, r, status, doc.Plan)
	}
	if err != nil {
		return err
	}
	if doc.Lines, err = h.App.Docs.LinesOf(r.Context(), doc.Doc); err != nil {
		return err
	}
	if doc.Refusal = refusal; r.FromScript() {
		return door.Render(w, r, status, views.Fragment(doc))
	}
	return door.Render(w, r, status, views.Page(doc))
}

// renderDeletedDoc is where a card's link to its document still leads.
func (h handlers) renderDeletedDoc(w http.ResponseWriter, r *door.Request, status int, plan wire.Plan) error {
	doc, err := h.App.Docs.Deleted(r.Context(), r.By, docRef(r))
	switch {
	case err != nil:
		return err
	case r.FromScript():
		return door.Render(w, r, status, views.DeletedFragment(plan, doc))
	}
	return door.Render(w, r, status, views.DeletedPage(plan, doc))
}

// answerDoc answers a form that leads back to the document.
func (h handlers) answerDoc(w http.ResponseWriter, r *door.Request, doc wire.DocInfo, err error) error {
	if err == nil {
		return h.ToDoc(w, doc)
	}
	refusal, status := h.Refuse(w, r, "", inReadersWords(err))
	return h.renderDoc(w, r, status, refusal)
}

func isClash(err error) bool { return err != nil && fault.From(err).Code == "version_conflict" }

func inReadersWords(err error) error {
	if isClash(err) {
		return fault.Conflict("version_conflict", "the text has changed since you read it, so nothing was done; here it is as it stands now")
	}
	return err
}

func (h handlers) showDocHistory(w http.ResponseWriter, r *door.Request) error {
	doc, err := h.readDoc(r)
	from, badFrom := door.ReadWholeNumber("from", r.Query("from"))
	to, badTo := door.ReadWholeNumber("to", r.Query("to"))
	if err := cmp.Or(err, badFrom, badTo); err != nil {
		return err
	}
	revisions, err := h.App.Docs.Revisions(r.Context(), r.By, docRef(r), r.Paging())
	if err != nil {
		return err
	}
	diff, err := h.App.Docs.Diff(r.Context(), r.By, docRef(r), from, to)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.History(doc, revisions, diff))
}

func (h handlers) showRevision(w http.ResponseWriter, r *door.Request) error {
	doc, err := h.readDoc(r)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(r.Param("revision")) // 0 is not found
	revision, err := h.App.Docs.Revision(r.Context(), r.By, docRef(r), number)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Revision(doc, revision))
}

func (h handlers) deleteDoc(w http.ResponseWriter, r *door.Request) error {
	if _, err := h.App.Docs.Delete(r.Context(), r.By, docRef(r), wire.Optional[int]{}); err != nil {
		return err
	}
	return h.Redirect(w, "/plans/"+r.ID()+"/docs")
}

func (h handlers) restoreDoc(w http.ResponseWriter, r *door.Request) (err error) {
	var restore wire.DocRestore
	if restore.Revision, err = door.ReadWholeNumber("text_of", r.Text("text_of")); err != nil {
		return err
	}
	if restore.Revision != 0 {
		restore.LastKnownRevision = wire.Set(readRevision(r))
	}
	doc, err := h.App.Docs.Restore(r.Once(), r.By, docRef(r), restore)
	if err != nil && !isClash(err) {
		return err
	}
	return h.answerDoc(w, r, doc.DocInfo, err)
}
