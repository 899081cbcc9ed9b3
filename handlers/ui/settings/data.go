package settings

import (
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showData(w http.ResponseWriter, r *door.Request) error {
	return h.renderData(w, r, http.StatusOK, kit.Refusal{})
}

func (h handlers) renderData(w http.ResponseWriter, r *door.Request, status int, refusal kit.Refusal) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	imports, err := h.App.Imports.List(r.Context(), r.By, plan.ID)
	if err != nil {
		return err
	}
	return door.Render(w, r, status, views.Data(plan, imports.Items, refusal))
}

func (h handlers) purgePlan(w http.ResponseWriter, r *door.Request) error {
	if err := r.By.Can(wire.RoleAdmin, r.ID()); err != nil {
		return err
	}
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	if strings.TrimSpace(r.Text("confirm")) != plan.Name {
		refusal, status := h.Refuse(w, r, "", fault.Invalid("confirm", "invalid_value", "must be the plan's name, %s", plan.Name))
		return h.renderData(w, r, status, refusal)
	}
	if err := h.App.Purge.Plan(r.Context(), r.By, plan.ID); err != nil {
		return err
	}
	return h.Redirect(w, "/")
}
