package ui

import (
	"net/http"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

const hitsInPalette = 10

// showSearch gives the palette a few cards that are on a board, and a page all that match.
func (d door) showSearch(w http.ResponseWriter, r *request) error {
	in, paging := wire.Search{Q: r.query("q"), Archived: wire.ArchivedAny}, r.paging()
	if r.fromScript() {
		in.Archived, paging.Limit = wire.ArchivedNo, hitsInPalette
	}
	hits, err := d.app.Search.Find(r.Context(), r.by, in, paging)
	if err != nil {
		return err
	}
	if !r.fromScript() {
		return render(w, r, http.StatusOK, views.SearchPage(in, hits))
	}
	plans, err := d.plansWhere(r, func(plan wire.Plan) bool { return strings.Contains(strings.ToLower(plan.Name), strings.ToLower(in.Q)) })
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.PaletteHits(plans[:min(len(plans), hitsInPalette)], hits.Items))
}

func (d door) plansWhere(r *request, keep func(wire.Plan) bool) ([]wire.Plan, error) {
	plans, err := d.app.Plans.List(r.Context(), r.by, wire.ArchivedNo, wire.Paging{Limit: pager.MaxItems})
	return slices.DeleteFunc(plans.Items, func(plan wire.Plan) bool { return !keep(plan) }), err
}

func (d door) showMyCards(w http.ResponseWriter, r *request) error {
	hits, err := d.app.Search.Assigned(r.Context(), r.by, r.paging())
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.MyCards(hits))
}
