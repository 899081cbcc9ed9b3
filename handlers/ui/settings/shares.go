package settings

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

// previewCards is for each column.
const previewCards = 5

func (h handlers) listShares(w http.ResponseWriter, r *door.Request) error {
	return h.previewShare(w, r, wire.NewShare{}, nil)
}

// createShare answers with the page itself: a redirect would have to carry the secret.
func (h handlers) createShare(w http.ResponseWriter, r *door.Request) error {
	in, err := readShare(r)
	if err != nil || r.PostForm.Has("preview") {
		return h.previewShare(w, r, in, err)
	}
	made, err := h.App.Shares.Create(r.Once(), r.By, h.Gate.URL(r.Request, ""), r.ID(), in)
	return h.renderShares(w, r, views.ShareList{Made: made}, err)
}

// previewShare shows the form with what it would share. A script gets the preview alone.
func (h handlers) previewShare(w http.ResponseWriter, r *door.Request, in wire.NewShare, err error) error {
	var page views.ShareList
	if err == nil {
		page.Preview, err = h.App.Shares.Preview(r.Context(), r.By, r.ID(), in, shares.Extent{Cards: previewCards})
	}
	switch {
	case !r.FromScript():
		return h.renderShares(w, r, page, err)
	case err != nil:
		return err
	}
	return door.Render(w, r, http.StatusOK, views.SharePreview(page.Preview))
}

func readShare(r *door.Request) (in wire.NewShare, err error) {
	in = wire.NewShare{
		Name: r.Text("name"), PlanIDs: r.PostForm["plan_ids"], Fields: checked[wire.ShareField](r, "fields"),
		Origins: strings.Fields(strings.ReplaceAll(r.Text("origins"), ",", " ")),
		Filter:  wire.ShareFilter{States: checked[wire.State](r, "filter.states")},
	}
	if in.Filter.Labels, err = door.ReadCommaList("filter.labels", r.Text("filter.labels")); err != nil {
		return in, err
	}
	if in.Filter.Assignees, err = door.ReadCommaList("filter.assignees", r.Text("filter.assignees")); err != nil {
		return in, err
	}
	if len(in.Fields) == 0 { // which would mean the usual ones
		return in, fault.Invalid("fields", "required", "check at least one of these")
	}
	in.ExpiresAt, err = r.Expiry()
	return in, err
}

// checked returns the values of the check boxes of a name.
func checked[T ~string](r *door.Request, name string) (words []T) {
	for _, word := range r.PostForm[name] {
		words = append(words, T(word))
	}
	return words
}

func (h handlers) revokeShare(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.Shares.Revoke(r.Context(), r.By, r.Param("share")); err != nil {
		return err
	}
	return h.Redirect(w, "/plans/"+url.PathEscape(r.ID())+"/shares")
}

func (h handlers) renderShares(w http.ResponseWriter, r *door.Request, page views.ShareList, refused error) (err error) {
	page.Site = h.Gate.URL(r.Request, "")
	if page.Shares, err = h.App.Shares.List(r.Context(), r.By, r.ID(), r.Paging()); err != nil {
		return err
	}
	if page.Plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	plans, err := h.App.Plans.List(r.Context(), r.By, wire.ArchivedNo, wire.Paging{Limit: pager.MaxItems})
	if err != nil {
		return err
	}
	page.Others = slices.DeleteFunc(plans.Items, func(p wire.Plan) bool { return p.ID == r.ID() || r.By.Can(wire.RoleAdmin, p.ID) != nil })
	refusal, status := h.Outcome(w, r, "", refused)
	page.Refusal, page.Refusal.Typed = refusal, r.PostForm // a preview keeps what was typed too
	return door.Render(w, r, status, views.Shares(page))
}
