package ui

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

// previewCards is for each column.
const previewCards = 5

func (d door) listShares(w http.ResponseWriter, r *request) error {
	return d.previewShare(w, r, wire.NewShare{}, nil)
}

// createShare answers with the page itself: a redirect would have to carry the secret.
func (d door) createShare(w http.ResponseWriter, r *request) error {
	in, err := readShare(r)
	if err != nil || r.PostForm.Has("preview") {
		return d.previewShare(w, r, in, err)
	}
	made, err := d.app.Shares.Create(r.once(), r.by, d.gate.URL(r.Request, ""), r.id(), in)
	return d.renderShares(w, r, views.ShareList{Made: made}, err)
}

// previewShare shows the form with what it would share. A script gets the preview alone.
func (d door) previewShare(w http.ResponseWriter, r *request, in wire.NewShare, err error) error {
	var page views.ShareList
	if err == nil {
		page.Preview, err = d.app.Shares.Preview(r.Context(), r.by, r.id(), in, shares.Extent{Cards: previewCards})
	}
	switch {
	case !r.fromScript():
		return d.renderShares(w, r, page, err)
	case err != nil:
		return err
	}
	return render(w, r, http.StatusOK, views.SharePreview(page.Preview))
}

func readShare(r *request) (in wire.NewShare, err error) {
	in = wire.NewShare{
		Name: r.text("name"), PlanIDs: r.PostForm["plan_ids"], Fields: checked[wire.ShareField](r, "fields"),
		Origins: strings.Fields(strings.ReplaceAll(r.text("origins"), ",", " ")),
		Filter:  wire.ShareFilter{States: checked[wire.State](r, "filter.states")},
	}
	if in.Filter.Labels, err = readCommaList("filter.labels", r.text("filter.labels")); err != nil {
		return in, err
	}
	if in.Filter.Assignees, err = readCommaList("filter.assignees", r.text("filter.assignees")); err != nil {
		return in, err
	}
	if len(in.Fields) == 0 { // which would mean the usual ones
		return in, fault.Invalid("fields", "required", "check at least one of these")
	}
	in.ExpiresAt, err = r.expiry()
	return in, err
}

// checked returns the values of the check boxes of a name.
func checked[T ~string](r *request, name string) (words []T) {
	for _, word := range r.PostForm[name] {
		words = append(words, T(word))
	}
	return words
}

func (d door) revokeShare(w http.ResponseWriter, r *request) error {
	if err := d.app.Shares.Revoke(r.Context(), r.by, r.param("share")); err != nil {
		return err
	}
	return d.redirect(w, "/plans/"+url.PathEscape(r.id())+"/shares")
}

func (d door) renderShares(w http.ResponseWriter, r *request, page views.ShareList, refused error) (err error) {
	page.Site = d.gate.URL(r.Request, "")
	if page.Shares, err = d.app.Shares.List(r.Context(), r.by, r.id(), r.paging()); err != nil {
		return err
	}
	if page.Plan, err = d.app.Plans.Get(r.Context(), r.by, r.id()); err != nil {
		return err
	}
	plans, err := d.app.Plans.List(r.Context(), r.by, wire.ArchivedNo, wire.Paging{Limit: pager.MaxItems})
	if err != nil {
		return err
	}
	page.Others = slices.DeleteFunc(plans.Items, func(p wire.Plan) bool { return p.ID == r.id() || r.by.Can(wire.RoleAdmin, p.ID) != nil })
	refusal, status := d.outcome(w, r, "", refused)
	page.Refusal, page.Refusal.Typed = refusal, r.PostForm // a preview keeps what was typed too
	return render(w, r, status, views.Shares(page))
}
