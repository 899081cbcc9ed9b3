package settings

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showSettings(w http.ResponseWriter, r *door.Request) error {
	return h.renderSettings(w, r, http.StatusOK, kit.Refusal{})
}

func (h handlers) updatePlan(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err := cmp.Or(err, r.By.Can(wire.RoleAdmin, r.ID())); err != nil {
		return err
	}
	name, nameClashes := r.Merged("name", plan.Name)
	description, descriptionClashes := r.Merged("description", plan.Description)
	question := kit.ReplaceQuestion("/plans/" + plan.ID + "/settings")
	if nameClashes {
		question.Losses = append(question.Losses, kit.Loss{Text: "Name: " + plan.Name})
	}
	if descriptionClashes {
		question.Losses = append(question.Losses, kit.Loss{Text: "Description: " + plan.Description})
	}
	if len(question.Losses) > 0 && !r.Agreed() {
		return door.Ask(w, r, question)
	}
	_, err = h.App.Plans.Update(r.Context(), r.By, r.ID(), wire.PlanPatch{Name: name, Description: description})
	return h.answerSettings(w, r, views.FormPlan, err)
}

// answerSettings answers one of the settings page's forms, whose operation returned err.
func (h handlers) answerSettings(w http.ResponseWriter, r *door.Request, form string, err error) error {
	if err != nil {
		refusal, status := h.Refuse(w, r, form, err)
		return h.renderSettings(w, r, status, refusal)
	}
	route := "/plans/" + r.ID() + "/settings?saved=" + url.QueryEscape(form)
	switch form {
	case views.FormPlan:
	case views.FormPolicy:
		route += "#agents"
	case views.FormWorkflow:
		route += "#workflow"
	default:
		route += "#columns"
	}
	return h.Redirect(w, route)
}

func (h handlers) renderSettings(w http.ResponseWriter, r *door.Request, status int, refusal kit.Refusal) error {
	if err := r.By.Can(wire.RoleAdmin, r.ID()); err != nil {
		return err
	}
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	spent, err := h.App.Runs.Spent(r.Context(), r.By, plan.ID)
	if err != nil {
		return err
	}
	// Someone may have removed the column whose form this was.
	id := r.Param("column")
	if id != "" && !slices.ContainsFunc(plan.Columns, func(c wire.Column) bool { return c.ID == id }) {
		refusal.Form = views.FormColumns
	}
	return door.Render(w, r, status, views.Page(plan, spent, r.Query("saved"), refusal))
}
