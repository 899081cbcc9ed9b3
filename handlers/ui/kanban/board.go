package kanban

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/queries"
	views "github.com/planboard-dev/planboard/views/kanban"
	"github.com/planboard-dev/planboard/wire"
)

const (
	cardsInPage = 50
	// cardsInLane is few, so that one long lane does not hide those below it.
	cardsInLane = 10
	// mostReloaded bounds the cards that a browser can ask to have again, in all its cells.
	mostReloaded = 10_000
)

// Read loads a plan's board as the request arranges it, for a page that shows the board behind something else.
func Read(d door.Door, r *door.Request, planID string) (views.Board, error) {
	return handlers{d}.readBoard(r, planID)
}

func (h handlers) readBoard(r *door.Request, planID string) (views.Board, error) {
	toolbar, err := h.readToolbar(r, planID)
	if err != nil {
		return views.Board{}, err
	}
	depth := queries.Depth{Least: cardsInPage, Loaded: readLoadedCells(r)}
	if toolbar.Lanes != "" {
		depth.Least = cardsInLane
	}
	view, err := h.App.Queries.FirstCards(r.Context(), r.By, planID, toolbar.Filter, toolbar.Lanes, depth)
	if err != nil {
		return views.Board{}, err
	}
	reached, err := h.App.Runs.DailyCap(r.Context(), view.Plan)
	return views.Board{View: view, Toolbar: toolbar, API: h.Gate.URL(r.Request, door.APIRoot), Cap: reached}, err
}

func (h handlers) showCap(w http.ResponseWriter, r *door.Request) error {
	reached, err := h.App.Runs.DailyCapOf(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Cap(r.ID(), reached))
}

// readLoadedCells reads how many cards a browser has in its longer cells, so that a refresh keeps its place. Each is
// a number, a column's id and a lane's key, with spaces between.
func readLoadedCells(r *door.Request) map[queries.Cell]int {
	loaded, left := map[queries.Cell]int{}, mostReloaded
	for _, entry := range r.URL.Query()["loaded"] {
		if parts := strings.SplitN(entry, " ", 3); len(parts) == 3 {
			n, _ := strconv.Atoi(parts[0])
			n = min(max(n, 0), left)
			loaded[queries.Cell{ColumnID: parts[1], Lane: parts[2]}], left = n, left-n
		}
	}
	return loaded
}

func (h handlers) showBoard(w http.ResponseWriter, r *door.Request) error {
	b, err := h.readBoard(r, r.ID())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.BoardPage(b, nil))
}

func (h handlers) refreshBoard(w http.ResponseWriter, r *door.Request) error {
	b, err := h.readBoard(r, r.ID())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.BoardFragment(b))
}

func (h handlers) showMoreCards(w http.ResponseWriter, r *door.Request) error {
	a := readArrangement(r)
	view, err := h.App.Queries.MoreCards(r.Context(), r.By, r.ID(), a.Filter, a.Lanes, r.Query("lane"), wire.Paging{Cursor: r.Query("cursor"), Limit: cardsInPage})
	if err != nil {
		return err
	}
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.PageFrame(view, a))
	}
	return door.Render(w, r, http.StatusOK, views.MoreCards(view, a))
}

func (h handlers) listArchivedCards(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	archived, err := h.App.Queries.Archived(r.Context(), r.By, plan.ID, r.Paging())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.ArchivedCards(plan, archived))
}
