package settings

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showAccess(w http.ResponseWriter, r *door.Request) error {
	return h.renderAccess(w, r, "", nil)
}

func (h handlers) setPrivacy(w http.ResponseWriter, r *door.Request) error {
	var patch wire.PlanPatch
	if r.PostForm.Has("private") {
		patch.Private = wire.Set(r.Text("private") == "true")
	}
	_, err := h.App.Plans.Update(r.Context(), r.By, r.ID(), patch)
	return h.answerAccess(w, r, views.FormPrivacy, views.FormPrivacy, err)
}

func (h handlers) setMember(w http.ResponseWriter, r *door.Request) error {
	member, err := h.App.People.SetMember(r.Context(), r.By, r.ID(), r.Text("email"), wire.Membership{Role: wire.Role(r.Text("role"))})
	if fault.Is(err, fault.KindNotFound) {
		err = fault.Invalid("email", "unknown_person", "%s", fault.From(err).Detail)
		return h.renderAccess(w, r, views.FormMember, err)
	}
	return h.answerAccess(w, r, "", member.PersonID, err)
}

func (h handlers) removeMember(w http.ResponseWriter, r *door.Request) error {
	return h.answerAccess(w, r, "", "", h.App.People.RemoveMember(r.Context(), r.By, r.ID(), r.Param("person")))
}

func (h handlers) answerAccess(w http.ResponseWriter, r *door.Request, form, saved string, err error) error {
	if err != nil {
		return h.renderAccess(w, r, form, err)
	}
	if err := h.Identify(r); err != nil || r.By.Can(wire.RoleAdmin, r.ID()) != nil {
		return h.Redirect(w, "/") // they have given the plan up
	}
	return h.Redirect(w, "/plans/"+r.ID()+"/access?saved="+saved)
}

func (h handlers) renderAccess(w http.ResponseWriter, r *door.Request, form string, refused error) error {
	members, err := h.App.People.Members(r.Context(), r.By, r.ID(), r.Paging())
	if err != nil {
		return err
	}
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	refusal, status := h.Outcome(w, r, form, refused)
	return door.Render(w, r, status, views.Access(plan, members, r.Query("saved"), refusal))
}
