package agents

import (
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/agents"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// chooseConnection asks which plan an agent is for, unless there is only one.
func (h handlers) chooseConnection(w http.ResponseWriter, r *door.Request) error {
	plans, err := h.App.Plans.List(r.Context(), r.By, wire.ArchivedNo, r.Paging())
	if err != nil {
		return err
	}
	if len(plans.Items) == 1 && r.Query("cursor") == "" {
		return h.Redirect(w, "/plans/"+plans.Items[0].ID+"/connect")
	}
	return door.Render(w, r, http.StatusOK, views.ChoosePlanToConnect(plans))
}

func (h handlers) showConnect(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.ConnectForm(plan, kit.Refusal{}))
}

// connectAgent answers with the page itself: a redirect would have to carry the secret.
func (h handlers) connectAgent(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	token, err := h.App.Tokens.Create(r.Once(), r.By, wire.NewToken{Name: r.Text("name"), PlanID: plan.ID, Role: wire.RoleMember})
	if err != nil {
		refusal, status := h.Refuse(w, r, "", err)
		return door.Render(w, r, status, views.ConnectForm(plan, refusal))
	}
	sandbox := !strings.Contains(r.UserAgent(), "Macintosh") && !strings.Contains(r.UserAgent(), "Windows")
	return door.Render(w, r, http.StatusOK, views.Connection(plan, token, h.Gate.URL(r.Request, ""), sandbox))
}

func (h handlers) showFirstCall(w http.ResponseWriter, r *door.Request) error {
	token, err := h.App.Tokens.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.FirstCall(token))
}
