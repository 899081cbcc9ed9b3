package outlook

import (
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/outlook"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showCalendar(w http.ResponseWriter, r *door.Request) error {
	return h.renderCalendar(w, r, http.StatusOK, kit.Refusal{})
}

func (h handlers) renderCalendar(w http.ResponseWriter, r *door.Request, status int, refusal kit.Refusal) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return door.Render(w, r, status, views.CalendarPage(plan, refusal, r.Query("saved") != ""))
}

func (h handlers) saveCalendar(w http.ResponseWriter, r *door.Request) error {
	days := wire.Set(wire.Calendar{
		TimeZone:    strings.TrimSpace(r.Text("time_zone")),
		WorkingDays: append([]string{}, r.PostForm["working_days"]...),
		Holidays:    strings.Fields(strings.ReplaceAll(r.Text("holidays"), ",", " ")),
	})
	if r.Text("remove") != "" {
		days = wire.Null[wire.Calendar]()
	}
	_, err := h.App.Plans.Update(r.Context(), r.By, r.ID(), wire.PlanPatch{Calendar: days})
	if err == nil {
		return h.Redirect(w, "/plans/"+r.ID()+kit.PageCalendar+"?saved=true")
	}
	refusal, status := h.Refuse(w, r, "", err)
	refusal.Field, _, _ = strings.Cut(strings.TrimPrefix(refusal.Field, "calendar."), "[")
	return h.renderCalendar(w, r, status, refusal)
}
