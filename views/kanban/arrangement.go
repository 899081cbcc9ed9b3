package kanban

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/views/kit"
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

// Key is the same for arrangements that draw the same cards in the same way. A filter names people by name, so only
// the reader's date can give one URL two meanings.
func (a Arrangement) Key() string {
	if a.Filter.Due == "" {
		return a.Query.Encode()
	}
	return a.Query.Encode() + " " + a.Filter.Today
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

// ReplacingView is the question before a view is saved under the name of another.
func ReplacingView(planID string, old wire.SavedView, next wire.NewSavedView, milestoneNames map[string]string) kit.Question {
	return kit.Question{
		Title:  "Replace the view “" + old.Name + "”?",
		Text:   "A view has that name already. Everyone on the plan would lose what it shows now:",
		Losses: []kit.Loss{{Text: describeView(old, milestoneNames), Route: ViewRoute(planID, old)}},
		Yes:    "Replace it", Back: ViewRoute(planID, wire.SavedView{Query: next.Query, Layout: next.Layout}),
	}
}

func describeView(view wire.SavedView, milestoneNames map[string]string) string {
	query, _ := url.ParseQuery(view.Query) // it was read when it was saved
	var filters []string
	for _, name := range slices.Sorted(maps.Keys(query)) {
		value := query.Get(name)
		switch name {
		case "q":
			name = "words"
		case "milestone":
			value = cmp.Or(milestoneNames[value], value)
		}
		filters = append(filters, name+" “"+value+"”")
	}
	return "The " + string(view.Layout) + ", with " + cmp.Or(strings.Join(filters, ", "), "no filters")
}
