package agents

import (
	"net/http"
	"net/url"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/agents"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// agentName undoes the escapes that the router leaves in a path which has a slash in a name.
func agentName(r *door.Request) string {
	if name, err := url.PathUnescape(r.Param("name")); err == nil && r.URL.RawPath != "" {
		return name
	}
	return r.Param("name")
}

func (h handlers) showAgent(w http.ResponseWriter, r *door.Request) error {
	return h.renderAgent(w, r, nil)
}

func (h handlers) renderAgent(w http.ResponseWriter, r *door.Request, refused error) (err error) {
	page := views.Profile{Saved: r.Query("saved") != ""}
	if page.AgentProfile, err = h.App.Agents.Get(r.Context(), r.By, agentName(r)); err != nil {
		return err
	}
	if page.MayInstruct, err = h.App.Agents.MayInstruct(r.Context(), r.By, page.Name); err != nil {
		return err
	}
	if !page.MayInstruct && refused != nil { // the page has no form to show it in
		return refused
	}
	var status int
	page.Refusal, status = h.Outcome(w, r, "", refused)
	return door.Render(w, r, status, views.ProfilePage(page))
}

func (h handlers) instruct(w http.ResponseWriter, r *door.Request) error {
	agent, err := h.App.Agents.Get(r.Context(), r.By, agentName(r))
	if err != nil {
		return err
	}
	page := "/agents/" + url.PathEscape(agent.Name)
	text, clashes := r.Merged("instructions", agent.Instructions)
	if clashes && !r.Agreed() {
		return door.Ask(w, r, kit.ReplaceQuestion(page, kit.Loss{Text: "Instructions: " + agent.Instructions}))
	}
	if _, err := h.App.Agents.Describe(r.Context(), r.By, agent.Name, wire.AgentPatch{Instructions: wire.Set(text.Or(agent.Instructions))}); err != nil {
		return h.renderAgent(w, r, err)
	}
	return h.Redirect(w, page+"?saved=true#instructions")
}
