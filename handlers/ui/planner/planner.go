package planner

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/a-h/templ"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/planner"
	"github.com/planboard-dev/planboard/wire"
)

const (
	plannerRoot   = "/plans/{id}/planner"
	shownMessages = 100
	shownMotions  = 20
)

func (h handlers) renderPlanner(w http.ResponseWriter, r *door.Request, status int, view views.Tab, refusal kit.Refusal) (err error) {
	p := views.View{View: view, Refusal: refusal, Editing: r.Query("edit"), Stranger: r.Query("stranger")}
	if p.Plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	read := h.readOverview
	if view == views.TabMessages {
		read = h.readMessages
	}
	if err := read(r, &p); err != nil {
		return err
	}
	if r.FromScript() {
		return door.Render(w, r, status, views.Fragment(p))
	}
	return door.Render(w, r, status, views.Page(p))
}

func (h handlers) readOverview(r *door.Request, p *views.View) (err error) {
	if p.Overview, err = h.App.Team.Overview(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	if p.Progress, err = h.App.Team.Progress(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	resources, err := h.App.Team.Resources(r.Context(), r.By, r.ID(), wire.Paging{})
	p.Resources = resources.Items
	return err
}

func (h handlers) readMessages(r *door.Request, p *views.View) error {
	open, err := h.App.Team.Negotiations(r.Context(), r.By, r.ID(), wire.Paging{})
	for i, motions := 0, 0; err == nil && i < len(open.Items) && motions < shownMotions; i++ {
		if open.Items[i].Kind == wire.AVote {
			open.Items[i], err = h.App.Team.Negotiation(r.Context(), r.By, r.ID(), open.Items[i].ID)
			motions++
		}
	}
	if p.Negotiations = open.Items; err == nil {
		p.Messages, err = h.App.Team.LatestMessages(r.Context(), r.By, r.ID(), shownMessages)
	}
	return err
}

// answerPlanner answers a form on one of the planner's pages.
func (h handlers) answerPlanner(w http.ResponseWriter, r *door.Request, view views.Tab, form string, refused error) error {
	if refused == nil {
		return h.Redirect(w, "/plans/"+r.ID()+"/planner"+string(view))
	}
	refusal, status := h.Refuse(w, r, form, refused)
	return h.renderPlanner(w, r, status, view, refusal)
}

// asker puts a question to the planner, and returns the page that previews its answer.
type asker func(h handlers, r *door.Request, p views.Proposed, planning wire.Planning) (templ.Component, error)

func (h handlers) preview(ask asker) door.Handler {
	return func(w http.ResponseWriter, r *door.Request) error {
		plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
		if err != nil {
			return err
		}
		page, err := ask(h, r, views.Proposed{Plan: plan, Asked: r.URL.Query(), Changed: r.Query("changed") != ""}, wire.Planning{})
		if err != nil {
			return err
		}
		return door.Render(w, r, http.StatusOK, page)
	}
}

func (h handlers) applyPreview(path string, ask asker) door.Handler {
	return func(w http.ResponseWriter, r *door.Request) error {
		_, err := ask(h, r, views.Proposed{Asked: r.PostForm}, wire.Planning{Apply: true, Basis: r.Text("basis")})
		if err == nil || fault.From(err).Code != "plan_changed" {
			return h.answerPlanner(w, r, views.TabTimeline, "", err)
		}
		again := url.Values{"changed": {"true"}}
		for _, name := range []string{"strategy", "parent", "conflict"} {
			if r.PostForm.Has(name) {
				again.Set(name, r.Text(name))
			}
		}
		return h.Redirect(w, "/plans/"+r.ID()+"/planner"+path+"?"+again.Encode())
	}
}

func (h handlers) askAllocation(r *door.Request, p views.Proposed, planning wire.Planning) (templ.Component, error) {
	in := wire.Allocate{Strategy: wire.Strategy(p.Asked.Get("strategy")), ParentID: p.Asked.Get("parent"), Planning: planning}
	out, err := h.App.Team.Allocate(r.Once(), r.By, r.ID(), in)
	return views.AllocationPreview(p, out), err
}

func (h handlers) askSchedule(r *door.Request, p views.Proposed, planning wire.Planning) (templ.Component, error) {
	steps, _ := strconv.ParseInt(r.Text("steps"), 10, 64) // with none, it searches afresh
	out, err := h.App.Team.Schedule(r.Once(), r.By, r.ID(), wire.ScheduleSearch{Steps: steps, Planning: planning})
	if err != nil || planning.Apply {
		return nil, err
	}
	p.Asked.Set("steps", strconv.FormatInt(out.Steps, 10))
	forecast, err := h.App.Team.Forecast(r.Context(), r.By, r.ID())
	return views.SchedulePreview(p, out, forecast), err
}

func (h handlers) askResolution(r *door.Request, p views.Proposed, planning wire.Planning) (templ.Component, error) {
	out, err := h.App.Team.Resolve(r.Once(), r.By, r.ID(), wire.Resolve{IDs: p.Asked["conflict"], Planning: planning})
	return views.ResolutionPreview(p, out), err
}
