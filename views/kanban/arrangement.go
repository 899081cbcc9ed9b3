package kanban

import (
	"maps"
	"net/url"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// Arrangement is how a reader has filtered and grouped a plan. It is kept in the URL.
type Arrangement struct {
	Filter wire.TaskFilter
	Lanes  board.Lanes
	// Query holds the parameters that say all this, and no others.
	Query url.Values
}

func (a Arrangement) filtered() bool {
	return a.Filter != wire.TaskFilter{Today: a.Filter.Today, Sort: a.Filter.Sort}
}

// with returns the query string, with a parameter changed. An empty value removes it.
func (a Arrangement) with(name, value string) string {
	query := url.Values{}
	maps.Copy(query, a.Query)
	if query.Set(name, value); value == "" {
		query.Del(name)
	}
	if len(query) == 0 {
		return ""
	}
	return "?" + query.Encode()
}

// inLane returns the query string for the page of a lane's cards at a cursor.
func (a Arrangement) inLane(key, cursor string) string {
	if key == "" {
		return a.with("cursor", cursor)
	}
	return a.with("cursor", cursor) + "&lane=" + url.QueryEscape(key)
}

func (a Arrangement) search() string { return a.with("", "") }

// ViewRoute returns the route that shows a saved view.
func ViewRoute(planID string, view wire.SavedView) string {
	return strings.TrimSuffix("/plans/"+planID+layoutTab(view.Layout)+"?"+view.Query, "?")
}
