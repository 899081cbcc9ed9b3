package documents

import (
	"cmp"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	views "github.com/planboard-dev/planboard/views/documents"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) requestDocReview(w http.ResponseWriter, r *door.Request) error {
	doc, err := h.App.Docs.RequestReview(r.Context(), r.By, docRef(r), wire.ReviewRequest{})
	return h.answerDoc(w, r, doc, err)
}

func (h handlers) requestDocChanges(w http.ResponseWriter, r *door.Request) error {
	doc, err := h.App.Docs.RequestChanges(r.Once(), r.By, docRef(r), wire.DocChangeRequest{Revision: readRevision(r), Comment: r.Text("comment")})
	return h.answerDoc(w, r, doc, err)
}

func (h handlers) showApproval(w http.ResponseWriter, r *door.Request) error {
	return h.renderApproval(w, r, http.StatusOK, kit.Refusal{})
}

// renderApproval previews the revision that the reader came from. If its text has changed, they get that to read.
func (h handlers) renderApproval(w http.ResponseWriter, r *door.Request, status int, refusal kit.Refusal) error {
	doc, err := h.readDoc(r)
	if err != nil {
		return err
	}
	preview, err := h.App.Docs.Apply(r.Context(), r.By, docRef(r), wire.DocApply{DryRun: true, Revision: cmp.Or(readRevision(r), doc.Revision)})
	var flaw string
	switch {
	case isClash(err):
		return h.answerDoc(w, r, doc.DocInfo, err)
	case fault.Is(err, fault.KindInvalid), fault.Is(err, fault.KindConflict):
		flaw = kit.Sentence(fault.From(err))
	case err != nil:
		return err
	}
	if doc.Refusal = refusal; refusal.Message == flaw {
		doc.Refusal.Message = ""
	}
	return door.Render(w, r, status, views.Approval(doc, preview, flaw))
}

func (h handlers) approveDoc(w http.ResponseWriter, r *door.Request) error {
	approved, err := h.App.Docs.Approve(r.Once(), r.By, docRef(r), wire.DocApproval{
		Revision: readRevision(r), Comment: r.Text("comment"), Apply: wire.Set(r.Text("apply") == "true"), Archive: r.Text("archive") == "true",
	})
	if err == nil || isClash(err) {
		return h.answerDoc(w, r, approved.Doc, err)
	}
	refusal, status := h.Refuse(w, r, "", err)
	return h.renderApproval(w, r, status, refusal)
}
