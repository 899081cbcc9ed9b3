package settings

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

// previewCards is for each column.
const previewCards = 5

// listShares starts a new share from the filters of the board that the reader came from.
func (h handlers) listShares(w http.ResponseWriter, r *door.Request) error {
	var page views.ShareList
	page.From.Filter, page.Dropped = filterOf(r.URL.Query())
	return h.previewShare(w, r, page, wire.NewShare{Filter: page.From.Filter}, nil)
}

// filterOf also returns the board's filters that a share cannot have.
func filterOf(board url.Values) (filter wire.ShareFilter, dropped []string) {
	one := func(name, words string) []string {
		switch value := board.Get(name); value {
		case "":
		case queries.None:
			dropped = append(dropped, words)
		default:
			return []string{value}
		}
		return nil
	}
	filter.Labels, filter.Assignees = one("label", "no label"), one("assignee", "no assignee")
	filter.Milestones = one("milestone", "no milestone")
	if state := wire.State(board.Get("state")); state != "" {
		filter.States = []wire.State{state}
	}
	for _, other := range []kit.Choice{{Value: "q", Label: "words"}, {Value: "priority", Label: "priority"}, {Value: "due", Label: "due date"}, {Value: "status", Label: "column"}, {Value: "parent_id", Label: "parent"}} {
		if board.Get(other.Value) != "" {
			dropped = append(dropped, other.Label)
		}
	}
	return filter, dropped
}

// createShare answers with the page itself: a redirect would have to carry the secret.
func (h handlers) createShare(w http.ResponseWriter, r *door.Request) error {
	in, err := readShare(r)
	if err != nil || r.PostForm.Has("preview") {
		return h.previewShare(w, r, views.ShareList{}, in, err)
	}
	made, err := h.App.Shares.Create(r.Once(), r.By, h.Gate.URL(r.Request, ""), r.ID(), in)
	return h.renderShares(w, r, views.ShareList{Made: made}, err)
}

func (h handlers) editShare(w http.ResponseWriter, r *door.Request) error {
	share, err := h.App.Shares.Get(r.Context(), r.By, r.Param("share"))
	if err != nil {
		return err
	}
	return h.previewShare(w, r, views.ShareList{From: share}, wire.NewShare{Filter: share.Filter, Fields: share.Fields, PlanIDs: share.PlanIDs}, nil)
}

func (h handlers) updateShare(w http.ResponseWriter, r *door.Request) error {
	share, err := h.App.Shares.Get(r.Context(), r.By, r.Param("share"))
	if err != nil {
		return err
	}
	in, err := readShare(r)
	if in.PlanIDs = share.PlanIDs; err != nil || r.PostForm.Has("preview") {
		return h.previewShare(w, r, views.ShareList{From: share}, in, err)
	}
	// Only what this reader changed is sent, so that a stale form does not widen what someone has since narrowed.
	var was wire.Share
	if json.Unmarshal([]byte(r.Text("was")), &was) != nil {
		was = share
	}
	patch := wire.SharePatch{
		Name: ifChanged(was.Name, in.Name), Origins: ifChanged(was.Origins, in.Origins),
		Filter: ifChanged(was.Filter, in.Filter), Fields: ifChanged(was.Fields, in.Fields),
	}
	if in.ExpiresAt != nil {
		patch.ExpiresAt = wire.Set(*in.ExpiresAt)
	} else if r.Text("expires_at") != views.KeepExpiry && was.ExpiresAt != nil {
		patch.ExpiresAt = wire.Null[time.Time]()
	}
	if _, err := h.App.Shares.Update(r.Context(), r.By, share.ID, patch); err != nil {
		return h.renderShares(w, r, views.ShareList{From: share}, err)
	}
	return h.Redirect(w, "/plans/"+url.PathEscape(r.ID())+"/shares")
}

// ifChanged takes an empty list and a missing one for the same.
func ifChanged[T any](was, typed T) wire.Optional[T] {
	if fmt.Sprintf("%q", any(was)) == fmt.Sprintf("%q", any(typed)) {
		return wire.Optional[T]{}
	}
	return wire.Set(typed)
}

// previewShare shows the form with what it would share. A script gets the preview alone.
func (h handlers) previewShare(w http.ResponseWriter, r *door.Request, page views.ShareList, in wire.NewShare, err error) error {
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
		Filter:  wire.ShareFilter{States: checked[wire.State](r, "filter.states"), Milestones: r.PostForm["filter.milestones"]},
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
	if err := h.readShareMilestones(r, &page); err != nil {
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

// readShareMilestones offers the plan's open milestones, and any that the filter has already, so that saving the form cannot
// widen the share.
func (h handlers) readShareMilestones(r *door.Request, page *views.ShareList) error {
	all, err := h.App.Milestones.Choices(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	chosen := page.From.Filter.Milestones
	for i, ref := range chosen { // the board's filter may have a name
		if named, err := all.Find("milestone", ref); err == nil {
			chosen[i] = named.ID
		}
	}
	page.Milestones, page.Offered = all, slices.Concat(chosen, r.PostForm["filter.milestones"])
	return nil
}
