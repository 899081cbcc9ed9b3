package milestones

import (
	"net/http"
	"slices"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/milestones"
	"github.com/planboard-dev/planboard/wire"
)

// cardsInPage is for each of the page's two lists.
const cardsInPage = 50

func (h handlers) readList(r *door.Request) (l views.List, err error) {
	if l.Plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID()); err == nil {
		l.All, err = h.App.Milestones.All(r.Context(), r.By, r.ID())
	}
	l.Today = r.Today()
	return l, err
}

func (h handlers) list(w http.ResponseWriter, r *door.Request) error {
	l, err := h.readList(r)
	switch {
	case err != nil:
		return err
	case r.FromScript():
		return door.Render(w, r, http.StatusOK, views.ListRegion(l))
	}
	return door.Render(w, r, http.StatusOK, views.ListPage(l))
}

func (h handlers) create(w http.ResponseWriter, r *door.Request) error {
	_, refused := h.App.Milestones.Create(r.Once(), r.By, r.ID(), wire.NewMilestone{Name: r.Text("name"), Start: r.Text("start"), Due: r.Text("due")})
	if refused == nil {
		return h.Redirect(w, "/plans/"+r.ID()+kit.PageMilestones)
	}
	l, err := h.readList(r)
	if err != nil {
		return err
	}
	refusal, status := h.Refuse(w, r, "", refused)
	l.Refusal = refusal
	return door.Render(w, r, status, views.ListPage(l))
}

func (h handlers) readPage(r *door.Request) (v views.View, err error) {
	if v.List, err = h.readList(r); err != nil {
		return v, err
	}
	if v.Milestone, err = v.All.Find("milestone", r.Param("milestone")); err != nil {
		return v, fault.NotFound("milestone")
	}
	if v.BurnUp, err = h.App.Milestones.BurnUp(r.Context(), r.By, r.ID(), v.ID); err != nil {
		return v, err
	}
	if v.Open() && v.Done < v.Total {
		// The page is whole without it, and the outlook's own page says why there is none.
		if outlook, err := h.App.Team.Outlook(r.Context(), r.By, r.ID(), wire.OutlookQuery{Milestone: v.ID}); err == nil {
			v.Outlook = &outlook
		}
	}
	return v, h.readCards(r, &v)
}

func (h handlers) readCards(r *door.Request, v *views.View) error {
	filter := wire.TaskFilter{Milestone: v.ID, Sort: "status"}
	if !v.Open() { // what it finished has often been archived since
		filter.Archived = wire.ArchivedAny
	}
	own, next, err := h.App.Queries.SortedCards(r.Context(), r.By, r.ID(), filter, wire.Paging{Limit: cardsInPage})
	v.Cards, v.More = own.Cards, next != ""
	ids := v.BurnUp.Carried[:min(len(v.BurnUp.Carried), cardsInPage)]
	if err != nil || len(ids) == 0 {
		return err
	}
	carried, err := h.App.Queries.Cards(r.Context(), r.By, r.ID(), wire.TaskFilter{}, ids)
	v.CarriedCards = slices.DeleteFunc(carried.Cards, func(c queries.Card) bool { return !slices.Contains(ids, c.ID) }) // their parents came too
	slices.SortFunc(v.CarriedCards, func(a, b queries.Card) int { return a.Number - b.Number })
	return err
}

func (h handlers) show(w http.ResponseWriter, r *door.Request) error {
	v, err := h.readPage(r)
	switch {
	case r.FromScript() && v.Plan.ID != "" && fault.Is(err, fault.KindNotFound):
		return door.Render(w, r, http.StatusOK, views.Gone(v.Plan.ID, r.URL.EscapedPath()))
	case err != nil:
		return err
	case r.FromScript():
		return door.Render(w, r, http.StatusOK, views.Region(v))
	}
	return door.Render(w, r, http.StatusOK, views.Page(v))
}

// answer leads to the milestone's page, or shows that with the form which was refused.
func (h handlers) answer(w http.ResponseWriter, r *door.Request, form string, changed wire.Milestone, refused error) error {
	if refused == nil {
		return h.Redirect(w, views.Path(changed))
	}
	v, err := h.readPage(r)
	if err != nil {
		return err
	}
	refusal, status := h.Refuse(w, r, form, refused)
	v.Refusal = refusal
	return door.Render(w, r, status, views.Page(v))
}

func (h handlers) update(w http.ResponseWriter, r *door.Request) error {
	patch := wire.MilestonePatch{Name: r.Edited("name"), Start: r.Edited("start"), Due: r.Edited("due")}
	changed, err := h.App.Milestones.Update(r.Context(), r.By, r.ID(), r.Param("milestone"), patch)
	return h.answer(w, r, views.FormEdit, changed, err)
}

func (h handlers) close(w http.ResponseWriter, r *door.Request) error {
	closed, err := h.App.Milestones.Close(r.Once(), r.By, r.ID(), r.Param("milestone"), wire.MilestoneClosing{CarryTo: r.Edited("carry_to")})
	return h.answer(w, r, views.FormClose, closed, err)
}

func (h handlers) reopen(w http.ResponseWriter, r *door.Request) error {
	reopened, err := h.App.Milestones.Reopen(r.Context(), r.By, r.ID(), r.Param("milestone"))
	if err != nil {
		return err
	}
	return h.Redirect(w, views.Path(reopened))
}

func (h handlers) delete(w http.ResponseWriter, r *door.Request) error {
	if _, err := h.App.Milestones.Delete(r.Once(), r.By, r.ID(), r.Param("milestone")); err != nil {
		return err
	}
	return h.Redirect(w, "/plans/"+r.ID()+kit.PageMilestones)
}
