package settings

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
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
	err = cmp.Or(err,
		refuseZero(r, "caps.tokens_per_day"), refuseZero(r, "caps.usd_per_day"), refuseZero(r, "caps.runs_at_once"))
	if err == nil {
		_, err = h.App.Plans.Update(r.Context(), r.By, r.ID(), patch)
	}
	return h.answerSettings(w, r, views.FormPolicy, err)
}

// refuseZero is for a cap that the API takes 0 to remove, which is the opposite of what someone who types it means.
func refuseZero(r *door.Request, field string) error {
	if number, err := strconv.ParseFloat(strings.TrimSpace(r.Text(field)), 64); err == nil && number == 0 {
		return fault.Invalid(field, "invalid_value", "cannot be 0; to have agents spend nothing, pause the plan, and for no cap, leave this empty")
	}
	return nil
}
