package outlook

import (
	"net/http"
	"slices"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/outlook"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showOutlook(w http.ResponseWriter, r *door.Request) (err error) {
	v, status := views.View{Query: wire.OutlookQuery{
		Milestone: r.Query("milestone"), Label: r.Query("label"), Doc: r.Query("doc"), ParentID: r.Query("parent_id"), Due: r.Query("due"),
	}}, http.StatusOK
	if v.Plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	v.Outlook, err = h.App.Team.Outlook(r.Context(), r.By, r.ID(), v.Query)
	switch {
	case !r.FromScript() && (fault.Is(err, fault.KindInvalid) || fault.Is(err, fault.KindConflict)):
		v.Refusal, status = h.Refuse(w, r, "", err)
	case err != nil:
		return err
	case r.FromScript():
		return door.Render(w, r, status, views.Region(v))
	}
	scopes, err := h.App.Team.Scopes(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	milestones, err := h.App.Milestones.Choices(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	if chosen, err := milestones.Find("milestone", v.Query.Milestone); err == nil {
		v.Query.Milestone = chosen.ID
	}
	if len(milestones) > 0 {
		offered := slices.DeleteFunc(milestones, func(m wire.Milestone) bool { return !m.Open() && m.ID != v.Query.Milestone })
		v.Milestones = append(kit.MilestoneChoices(offered), kit.Choice{Value: board.NoMilestone, Label: "No milestone"})
	}
	v.Labels, v.Docs = choicesOf(scopes.Labels, v.Query.Label), choicesOf(scopes.Docs, v.Query.Doc)
	return door.Render(w, r, status, views.Page(v))
}

// choicesOf includes the one that is chosen, though it may have no open card.
func choicesOf(names []string, chosen string) (choices []kit.Choice) {
	if chosen != "" && !slices.Contains(names, chosen) {
		names = append(names, chosen)
	}
	for _, name := range names {
		choices = append(choices, kit.Choice{Value: name, Label: name})
	}
	return choices
}

func (h handlers) showRecord(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	record, err := h.App.Team.OutlookRecord(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.Record(record))
	}
	return door.Render(w, r, http.StatusOK, views.RecordPage(plan, record))
}
