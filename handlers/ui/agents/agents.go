package agents

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/agents"
)

func (h handlers) listAgents(w http.ResponseWriter, r *door.Request) error {
	agents, err := h.App.Agents.List(r.Context(), r.By, r.Paging())
	if err != nil {
		return err
	}
	capped, err := h.App.Runs.DailyCaps(r.Context(), r.By)
	if err != nil {
		return err
	}
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.Fragment(agents, capped))
	}
	return door.Render(w, r, http.StatusOK, views.Page(agents, capped))
}
