package share

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/static"
	"github.com/planboard-dev/planboard/views/charts/chart"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/share"
)

const (
	usualCards   = 50
	wallDoneDays = 3
	wallSeconds  = 10
)

// options are what a share's address may ask for. None of them widens what it shows.
type options struct {
	views.Look
	shares.Extent
	days int
}

func readOptions(query url.Values) (o options, err error) {
	number := func(name string, usual, least, most int) int {
		if query.Get(name) == "" {
			return usual
		}
		n, bad := strconv.Atoi(query.Get(name))
		if bad != nil || n < least || n > most {
			err = fault.Invalid(name, "invalid_value", "must be a whole number from %d to %d", least, most)
		}
		return n
	}
	word := func(name string, choices ...string) string {
		if query.Get(name) != "" {
			err = cmp.Or(input.CheckChoice(name, query.Get(name), choices), err)
		}
		return query.Get(name)
	}
	o.Theme, o.View, o.Cards = word("theme", "light", "dark"), word("view", "compact", "wall"), usualCards
	if o.View == "wall" {
		o.Cards, o.DoneDays = pager.MaxItems, wallDoneDays
	}
	o.Cards, o.DoneDays = number("limit", o.Cards, 0, pager.MaxItems), number("done_days", o.DoneDays, 0, 3650)
	o.PageSeconds, o.days = number("page_s", wallSeconds, 1, 3600), number("days", 0, 1, 366)
	return o, err
}

func (d *door) showBoard(w http.ResponseWriter, r *http.Request, share shares.Opened) error {
	query := r.URL.Query()
	o, err := readOptions(query)
	if err != nil {
		return err
	}
	shared, err := d.app.Shares.Board(r.Context(), share, o.Extent)
	if err != nil {
		return err
	}
	if !query.Has("limit") && o.Cards == usualCards {
		query.Set("limit", strconv.Itoa(pager.MaxItems))
		o.More = "?" + query.Encode()
	}
	socket := fmt.Sprintf("%s%s/live?limit=%d&done_days=%d&have=%s", d.gate.Prefix(), r.URL.Path, o.Cards, o.DoneDays, digest(shared))
	return kit.Send(w, r, http.StatusOK, kit.HTML, views.Page(shared, o.Look, socket, static.Build()))
}

func (d *door) sendBoard(w http.ResponseWriter, r *http.Request, share shares.Opened) error {
	query := r.URL.Query()
	query.Set("limit", cmp.Or(query.Get("limit"), strconv.Itoa(pager.MaxItems)))
	o, err := readOptions(query)
	if err != nil {
		return err
	}
	shared, err := d.app.Shares.Board(r.Context(), share, o.Extent)
	if err != nil {
		return err
	}
	return sendJSON(w, shared)
}

func (d *door) drawBadge(w http.ResponseWriter, r *http.Request, share shares.Opened) error {
	shared, err := d.app.Shares.Board(r.Context(), share, shares.Extent{})
	if err != nil {
		return err
	}
	name := shared.Plans[0].Name
	if len(shared.Plans) > 1 {
		name = fmt.Sprint(len(shared.Plans), " plans")
	}
	return kit.Send(w, r, http.StatusOK, kit.SVG, chart.Badge(name, shared.Done, shared.Total, shared.Percent))
}

func (d *door) showChart(w http.ResponseWriter, r *http.Request, share shares.Opened) error {
	name, format, _ := strings.Cut(chi.URLParam(r, "chart"), ".")
	if !slices.Contains(chart.Names, name) || !slices.Contains([]string{"", "svg", "json"}, format) {
		missing := fault.NotFound("chart")
		missing.Detail = "no such chart; use one of " + strings.Join(chart.Names, ", ") + ", alone or with .svg or .json"
		return missing
	}
	o, err := readOptions(r.URL.Query())
	if err != nil {
		return err
	}
	charts, err := d.app.Shares.Charts(r.Context(), share, r.URL.Query().Get("plan"), o.days)
	if err != nil {
		return err
	}
	figure := chart.All(charts)[slices.Index(chart.Names, name)]
	switch {
	case format == "json":
		return sendJSON(w, figure.Data)
	case format == "svg" && o.Theme == "dark":
		return kit.Send(w, r, http.StatusOK, kit.SVG, chart.SVG(figure, chart.InkOnDark))
	case format == "svg":
		return kit.Send(w, r, http.StatusOK, kit.SVG, chart.SVG(figure, chart.InkOnLight))
	}
	w.Header().Set("Refresh", "60")
	socket := d.gate.Prefix() + shares.Path + url.PathEscape(chi.URLParam(r, "secret")) + "/live?limit=0"
	return kit.Send(w, r, http.StatusOK, kit.HTML, views.Chart(figure, o.Look, socket, static.Build()))
}
