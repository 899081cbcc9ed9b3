package settings

import (
	"errors"
	"net/http"

	"github.com/planboard-dev/planboard/views/kit"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/auth"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) updateWorkflow(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	// Defaults are replaced whole, so those that were not touched are sent as they are now.
	var patch wire.PlanPatch
	defaults := plan.Defaults
	err = errors.Join(
		door.ReadEdited(r, "defaults.workspace", door.ReadPlain, &defaults.Workspace),
		door.ReadEdited(r, "defaults.check", door.ReadPlain, &defaults.Check),
		door.ReadEdited(r, "defaults.needs_review", door.ReadBool, &defaults.NeedsReview),
		door.ReadEdited(r, "defaults.max_retries", door.ReadWholeNumber, &defaults.MaxRetries),
		door.ReadEdited(r, "defaults.max_runtime_s", door.ReadWholeNumber, &defaults.MaxRuntimeS),
		door.ReadEdited(r, "base_branch", door.ReadPlain, &patch.BaseBranch),
		door.ReadEdited(r, "land", door.ReadBool, &patch.Land),
		door.ReadEdited(r, "stack", door.ReadBool, &patch.Stack),
		door.ReadEdited(r, "stack_depth", door.ReadWholeNumber, &patch.StackDepth),
		door.ReadEdited(r, "agents_take", readTake, &patch.AgentsTake),
		door.ReadEdited(r, "agent_label", door.ReadPlain, &patch.AgentLabel),
		door.ReadEdited(r, "review_agent", door.ReadPlain, &patch.ReviewAgent),
		door.ReadEdited(r, "reviewer", door.ReadPlain, &patch.Reviewer),
		door.ReadEdited(r, "escalate_after_s", door.ReadWholeNumber, &patch.EscalateAfterS),
	)
	var clashes bool
	if patch.Instructions, clashes = r.Merged("instructions", plan.Instructions); clashes && !r.Agreed() && r.By.Can(wire.RoleAdmin, plan.ID) == nil {
		return door.Ask(w, r, kit.ReplaceQuestion("/plans/"+plan.ID+"/settings", kit.Loss{Text: "Standing instructions: " + plan.Instructions}))
	}
	if defaults != plan.Defaults {
		patch.Defaults = wire.Set(defaults)
	}
	for _, typed := range []*string{&patch.ReviewAgent.Value, &patch.Reviewer.Value} {
		if err == nil {
			var meant auth.Resolved
			meant, err = h.ResolveName(r, plan.ID, *typed)
			*typed = meant.Name
		}
	}
	if err == nil {
		_, err = h.App.Plans.Update(r.Context(), r.By, plan.ID, patch)
	}
	return h.answerSettings(w, r, views.FormWorkflow, err)
}

func readTake(_, text string) (wire.AgentsTake, error) { return wire.AgentsTake(text), nil }
