package ui

import (
	"cmp"
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

// transferring makes the handler of a copy or a move, which ends at the card in the other plan.
func (d door) transferring(do func(context.Context, auth.Actor, string, wire.Transfer) (wire.Task, error)) handler {
	return func(w http.ResponseWriter, r *request) error {
		task, err := do(r.once(), r.by, r.id(), wire.Transfer{PlanID: r.text("plan_id")})
		if err != nil {
			return err
		}
		return d.redirect(w, "/tasks/"+task.ID)
	}
}

func (d door) showCopyPlan(w http.ResponseWriter, r *request) error {
	return d.renderCopyPlan(w, r, http.StatusOK, views.Refusal{})
}

func (d door) renderCopyPlan(w http.ResponseWriter, r *request, status int, refusal views.Refusal) error {
	plan, err := d.app.Plans.Get(r.Context(), r.by, r.id())
	if err := cmp.Or(err, r.by.CanEverywhere(wire.RoleMember)); err != nil {
		return err
	}
	return render(w, r, status, views.CopyPlan(plan, refusal))
}

func (d door) copyPlan(w http.ResponseWriter, r *request) error {
	plan, err := d.app.Plans.Copy(r.once(), r.by, r.id(), wire.PlanCopy{Name: r.text("name"), Tasks: r.text("tasks") == "true"})
	if err != nil {
		refusal, status := d.refuse(w, r, "", err)
		return d.renderCopyPlan(w, r, status, refusal)
	}
	return d.redirect(w, "/plans/"+plan.ID)
}
