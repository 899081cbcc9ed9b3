package settings

import (
	"errors"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) pausePlan(w http.ResponseWriter, r *door.Request) error {
	return h.setPaused(w, r, true)
}

func (h handlers) resumePlan(w http.ResponseWriter, r *door.Request) error {
	return h.setPaused(w, r, false)
}

func (h handlers) setPaused(w http.ResponseWriter, r *door.Request, paused bool) error {
	if _, err := h.App.Plans.Update(r.Context(), r.By, r.ID(), wire.PlanPatch{Paused: wire.Set(paused)}); err != nil {
		return err
	}
	if r.Text("from") == "board" {
		return h.Redirect(w, "/plans/"+r.ID())
	}
	return h.Redirect(w, "/plans/"+r.ID()+"/settings#agents")
}

func (h handlers) updatePolicy(w http.ResponseWriter, r *door.Request) error {
	var patch wire.PlanPatch
	err := errors.Join(
		door.ReadEdited(r, "caps.runs_at_once", door.ReadWholeNumber, &patch.Caps.RunsAtOnce),
		door.ReadEdited(r, "caps.attempts", door.ReadWholeNumber, &patch.Caps.Attempts),
		door.ReadEdited(r, "caps.max_runtime_s", door.ReadWholeNumber, &patch.Caps.MaxRuntimeS),
		door.ReadEdited(r, "caps.tokens_per_day", door.ReadWholeNumber, &patch.Caps.TokensPerDay),
		door.ReadEdited(r, "caps.usd_per_day", door.ReadDecimal, &patch.Caps.USDPerDay),
		door.ReadEdited(r, "agents_approve", door.ReadBool, &patch.AgentsApprove),
	)
	if err == nil {
		_, err = h.App.Plans.Update(r.Context(), r.By, r.ID(), patch)
	}
	return h.answerSettings(w, r, views.FormPolicy, err)
}
