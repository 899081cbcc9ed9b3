// Package recurring serves a plan's recurring cards.
package recurring

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/calendar"
	views "github.com/planboard-dev/planboard/views/recurring"
	"github.com/planboard-dev/planboard/wire"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/plans/{id}/recurring", h.Closed(h.show))
	r.Post("/plans/{id}/recurring", h.Closed(h.save))
	r.Post("/plans/{id}/recurring/{recurring}", h.Closed(h.save))
	r.Post("/plans/{id}/recurring/{recurring}/pause", h.Closed(h.pause))
	r.Post("/plans/{id}/recurring/{recurring}/delete", h.Closed(h.delete))
}

// read returns the page, with its form on the recurring card with an id, or else on a new one.
func (h handlers) read(r *door.Request, id string) (v views.View, err error) {
	if v.Plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID()); err != nil {
		return v, err
	}
	list, err := h.App.Recurring.List(r.Context(), r.By, r.ID())
	v.Items, v.Editing.TimeZone = list.Items, cmp.Or(calendar.Of(v.Plan.Calendar).Zone, "UTC")
	if queue, found := board.Columns(v.Plan.Columns).For(wire.KindReady); found {
		v.Editing.Task.Status = wire.Set(queue.Name)
	}
	if i := slices.IndexFunc(v.Items, func(item wire.Recurring) bool { return item.ID == id }); i >= 0 {
		v.Editing = v.Items[i]
	}
	return v, err
}

func (h handlers) show(w http.ResponseWriter, r *door.Request) error {
	v, err := h.read(r, r.Query("edit"))
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Page(v))
}

func (h handlers) save(w http.ResponseWriter, r *door.Request) error {
	id := r.Param("recurring")
	v, err := h.read(r, id)
	if err != nil {
		return err
	}
	if err = h.store(r, id, v.Editing.Task); err == nil {
		return h.back(w, r, nil)
	}
	var status int
	v.Refusal, status = h.Refuse(w, r, "", err)
	v.Refusal.Field = strings.TrimPrefix(v.Refusal.Field, "task.")
	return door.Render(w, r, status, views.Page(v))
}

// store keeps the fields of the task that the form does not have.
func (h handlers) store(r *door.Request, id string, task wire.TaskFields) error {
	assignee, err := h.ResolveName(r, r.ID(), r.Text("assignee"))
	if err != nil {
		return err
	}
	task.Title, task.Description = wire.Set(r.Text("title")), wire.Set(r.Text("description"))
	task.Status, task.Assignee = wire.Set(r.Text("status")), wire.Set(assignee.Name)
	cron, zone := r.Text("cron"), strings.TrimSpace(r.Text("time_zone"))
	if id == "" {
		_, err = h.App.Recurring.Create(r.Once(), r.By, r.ID(), wire.NewRecurring{Cron: cron, TimeZone: zone, Task: task})
	} else {
		_, err = h.App.Recurring.Update(r.Once(), r.By, r.ID(), id, wire.RecurringPatch{Cron: wire.Set(cron), TimeZone: wire.Set(zone), Task: wire.Set(task)})
	}
	return err
}

func (h handlers) pause(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.Recurring.Update(r.Context(), r.By, r.ID(), r.Param("recurring"), wire.RecurringPatch{Paused: wire.Set(r.Text("paused") == "true")})
	return h.back(w, r, err)
}

func (h handlers) delete(w http.ResponseWriter, r *door.Request) error {
	return h.back(w, r, h.App.Recurring.Delete(r.Context(), r.By, r.ID(), r.Param("recurring")))
}

func (h handlers) back(w http.ResponseWriter, r *door.Request, err error) error {
	if err != nil {
		return err
	}
	return h.Redirect(w, "/plans/"+r.ID()+"/recurring")
}
