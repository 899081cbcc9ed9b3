package settings

import (
	"cmp"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) listIntakes(w http.ResponseWriter, r *door.Request) error {
	return h.renderIntakes(w, r, wire.Intake{}, nil)
}

// createIntake answers with the page itself: a redirect would have to carry the address.
func (h handlers) createIntake(w http.ResponseWriter, r *door.Request) error {
	in := wire.NewIntake{Name: r.Text("name"), Status: r.Text("status")}
	var made wire.Intake
	var err error
	in.Labels, err = door.ReadCommaList("labels", r.Text("labels"))
	if err = cmp.Or(err, door.ReadEdited(r, "per_minute", door.ReadWholeNumber, &in.PerMinute)); err == nil {
		made, err = h.App.Intakes.Create(r.Once(), r.By, h.Gate.URL(r.Request, ""), r.ID(), in)
	}
	return h.renderIntakes(w, r, made, err)
}

func (h handlers) renderIntakes(w http.ResponseWriter, r *door.Request, made wire.Intake, refused error) error {
	intakes, err := h.App.Intakes.List(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	refusal, status := h.Outcome(w, r, "", refused)
	return door.Render(w, r, status, views.Intakes(plan, intakes.Items, made, refusal))
}

func (h handlers) revokeIntake(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.Intakes.Revoke(r.Context(), r.By, r.ID(), r.Param("intake")); err != nil {
		return err
	}
	return h.Redirect(w, "/plans/"+r.ID()+"/intakes")
}
