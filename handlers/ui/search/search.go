package search

import (
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/search"
	"github.com/planboard-dev/planboard/wire"
)

const hitsInPalette = 10

// showSearch gives the palette a few cards that are on a board, and a page all that match.
func (h handlers) showSearch(w http.ResponseWriter, r *door.Request) error {
	in, paging := wire.Search{Q: r.Query("q"), Archived: wire.ArchivedAny}, r.Paging()
	if r.FromScript() {
		in.Archived, paging.Limit = wire.ArchivedNo, hitsInPalette
	}
	hits, err := h.App.Search.Find(r.Context(), r.By, in, paging)
	if err != nil {
		return err
	}
	if !r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.Page(in, hits))
	}
	plans, err := h.PlansWhere(r, func(plan wire.Plan) bool { return strings.Contains(strings.ToLower(plan.Name), strings.ToLower(in.Q)) })
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.PaletteHits(plans[:min(len(plans), hitsInPalette)], hits.Items))
}

func (h handlers) showMyCards(w http.ResponseWriter, r *door.Request) error {
	hits, err := h.App.Search.Assigned(r.Context(), r.By, r.Paging())
	if err != nil {
		return err
	}
	sharedName, err := h.App.People.SharedName(r.Context(), r.By)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.MyCards(hits, sharedName))
}
