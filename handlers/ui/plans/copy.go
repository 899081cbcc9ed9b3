package plans

import (
	"cmp"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/plans"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showCopyPlan(w http.ResponseWriter, r *door.Request) error {
	return h.renderCopyPlan(w, r, http.StatusOK, kit.Refusal{})
}

func (h handlers) renderCopyPlan(w http.ResponseWriter, r *door.Request, status int, refusal kit.Refusal) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err := cmp.Or(err, r.By.CanEverywhere(wire.RoleMember)); err != nil {
		return err
	}
	return door.Render(w, r, status, views.Copy(plan, refusal))
}

func (h handlers) copyPlan(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Copy(r.Once(), r.By, r.ID(), wire.PlanCopy{Name: r.Text("name"), Tasks: r.Text("tasks") == "true"})
	if err != nil {
		refusal, status := h.Refuse(w, r, "", err)
		return h.renderCopyPlan(w, r, status, refusal)
	}
	return h.Redirect(w, "/plans/"+plan.ID)
}
