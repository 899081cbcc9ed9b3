package plans

import (
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/plans"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) listPlans(w http.ResponseWriter, r *door.Request) error {
	plans, err := h.App.Plans.List(r.Context(), r.By, wire.ArchivedNo, r.Paging())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Page(plans))
}

func (h handlers) listArchivedPlans(w http.ResponseWriter, r *door.Request) error {
	plans, err := h.App.Plans.List(r.Context(), r.By, wire.ArchivedYes, r.Paging())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Archived(plans))
}

func (h handlers) showNewPlan(w http.ResponseWriter, r *door.Request) error {
	if err := r.By.CanEverywhere(wire.RoleMember); err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.New(kit.Refusal{}))
}

func (h handlers) createPlan(w http.ResponseWriter, r *door.Request) error {
	in := wire.NewPlan{Name: r.Text("name"), Description: r.Text("description"), Template: r.Text("template"), Private: r.Text("private") == "true"}
	in.WorkflowFields = readWhoseCards(r)
	if in.Template == views.OwnColumns {
		in.Template, in.Columns = "", columnsOnLines(r.Text("columns"))
	}
	plan, err := h.App.Plans.Create(r.Once(), r.By, in)
	if err != nil {
		refusal, status := h.Refuse(w, r, "", err)
		return door.Render(w, r, status, views.New(refusal))
	}
	return h.Redirect(w, "/plans/"+plan.ID)
}

// columnsOnLines reads a name from each line. No lines give one blank column, which is refused, rather
// than none, which would mean the default columns.
func columnsOnLines(text string) (columns []wire.ColumnSpec) {
	for line := range strings.Lines(text) {
		if name := strings.TrimSpace(line); name != "" {
			columns = append(columns, wire.ColumnSpec{Name: name})
		}
	}
	if len(columns) == 0 {
		return []wire.ColumnSpec{{}}
	}
	return columns
}

func (h handlers) archivePlan(w http.ResponseWriter, r *door.Request) error {
	if _, err := h.App.Plans.Archive(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	return h.Redirect(w, "/plans/archived")
}

func (h handlers) restorePlan(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Restore(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return h.Redirect(w, "/plans/"+plan.ID)
}

// readWhoseCards reads the new plan's answer on what agents may take.
func readWhoseCards(r *door.Request) (fields wire.WorkflowFields) {
	if take := wire.AgentsTake(r.Text("agents_take")); take != "" && take != wire.TakeAny {
		fields.AgentsTake, fields.AgentLabel = wire.Set(take), wire.Set(r.Text("agent_label"))
	}
	return fields
}
