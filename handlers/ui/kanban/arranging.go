package kanban

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	views "github.com/planboard-dev/planboard/views/kanban"
	"github.com/planboard-dev/planboard/wire"
)

const rowsInPage = 100

// readArrangement reads the filters and the lanes from the URL.
func readArrangement(r *door.Request) views.Arrangement {
	a := views.Arrangement{Query: url.Values{}}
	take := func(name string) string {
		if value := strings.TrimSpace(r.Query(name)); value != "" {
			a.Query.Set(name, value)
		}
		return a.Query.Get(name)
	}
	a.Filter = wire.TaskFilter{
		Q: take("q"), Assignee: take("assignee"), Label: take("label"), State: wire.State(take("state")),
		Milestone: take("milestone"), Priority: take("priority"), Due: take("due"), Sort: take("sort"), Today: r.Today(),
	}
	if slices.Contains(board.LaneFields, board.Lanes(r.Query("lanes"))) {
		a.Lanes = board.Lanes(take("lanes"))
	}
	return a
}

func (h handlers) readToolbar(r *door.Request, planID string) (t views.Toolbar, err error) {
	saved, err := h.App.Plans.Views(r.Context(), r.By, planID)
	if t.Arrangement, t.Saved = readArrangement(r), saved.Items; err == nil {
		t.Facets, err = h.App.Queries.Facets(r.Context(), r.By, planID)
	}
	if err == nil {
		t.Milestones, err = h.App.Milestones.Choices(r.Context(), r.By, planID)
	}
	return t, err
}

func (h handlers) showList(w http.ResponseWriter, r *door.Request) (err error) {
	l := views.List{Cursor: r.Query("cursor")}
	if l.Toolbar, err = h.readToolbar(r, r.ID()); err != nil {
		return err
	}
	if l.View, l.Next, err = h.App.Queries.SortedCards(r.Context(), r.By, r.ID(), l.Filter, wire.Paging{Cursor: l.Cursor, Limit: rowsInPage}); err != nil {
		return err
	}
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.ListRegion(l))
	}
	return door.Render(w, r, http.StatusOK, views.ListPage(l))
}

func (h handlers) saveView(w http.ResponseWriter, r *door.Request) error {
	in := wire.NewSavedView{Name: r.Text("name"), Query: readArrangement(r).Query.Encode(), Layout: wire.Layout(r.Text("layout"))}
	saved, err := h.App.Plans.Views(r.Context(), r.By, r.ID())
	if err := cmp.Or(err, r.By.Can(wire.RoleMember, r.ID())); err != nil {
		return err
	}
	name, _ := input.CleanName("name", in.Name) // SaveView refuses a bad one
	for _, old := range saved.Items {
		differs := old.Query != in.Query || old.Layout != in.Layout
		if old.Name == name && differs && !r.Agreed() {
			names, err := h.App.Milestones.Names(r.Context(), r.By, r.ID())
			if err != nil {
				return err
			}
			return door.Ask(w, r, views.ReplacingView(r.ID(), old, in, names))
		}
	}
	view, err := h.App.Plans.SaveView(r.Context(), r.By, r.ID(), in)
	if err != nil {
		return err
	}
	return h.Redirect(w, views.ViewRoute(r.ID(), view))
}

// showMatching tells a script of all the cards that pass the filters.
func (h handlers) showMatching(w http.ResponseWriter, r *door.Request) error {
	matching, err := h.App.Queries.Matching(r.Context(), r.By, r.ID(), readArrangement(r).Filter)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(matching) // the reader has gone
	return nil
}

func (h handlers) deleteView(w http.ResponseWriter, r *door.Request) error {
	view, err := h.App.Plans.DeleteView(r.Context(), r.By, r.ID(), r.Param("view"))
	if err != nil {
		return err
	}
	return h.Redirect(w, views.ViewRoute(r.ID(), view))
}
