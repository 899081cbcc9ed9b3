package review

import (
	"fmt"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/review/feature"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/review"
	"github.com/planboard-dev/planboard/wire"
)

const cardsInPage = 50

// featureOf returns the feature in the path, and the route of its page.
func featureOf(r *door.Request) (ref feature.Ref, route string) {
	if name := r.Param("name"); name != "" {
		return feature.Ref{PlanID: r.ID(), Doc: name}, "/plans/" + r.ID() + "/docs/" + name + "/feature"
	}
	return feature.Ref{ParentID: r.ID()}, "/tasks/" + r.ID() + "/feature"
}

// asShown returns the page that the request names, with nothing read yet.
func asShown(r *door.Request) views.Feature {
	_, route := featureOf(r)
	return views.Feature{Route: route, Cursor: r.Query("cursor"), Repo: r.Query("whole"), Merge: r.Query("merge"), Shown: views.ReadShown(r.Query("shown"))}
}

func (h handlers) showFeature(w http.ResponseWriter, r *door.Request) error {
	return h.renderFeature(w, r, http.StatusOK, kit.Refusal{})
}

func (h handlers) renderFeature(w http.ResponseWriter, r *door.Request, status int, refusal kit.Refusal) (err error) {
	f := asShown(r)
	ref, _ := featureOf(r)
	if ref.ParentID != "" {
		parent, err := h.App.Queries.Brief(r.Context(), r.By, ref.ParentID)
		if err != nil {
			return err
		}
		ref.PlanID = parent.PlanID
	}
	if f.Plan, err = h.App.Plans.Get(r.Context(), r.By, ref.PlanID); err != nil {
		return err
	}
	if f.Feature, err = h.App.Review.Feature(r.Context(), r.By, ref, wire.Paging{Cursor: f.Cursor, Limit: cardsInPage}); err != nil {
		return err
	}
	if f.Refusal = refusal; r.FromScript() {
		return door.Render(w, r, status, views.FeatureFragment(f))
	}
	if f.Diffs = map[int]views.View{}; f.Repo != "" {
		err = h.readCombined(r, &f)
	} else {
		err = h.readDiffs(r, &f)
	}
	if err != nil {
		return inPageWords(err)
	}
	return door.Render(w, r, status, views.FeaturePage(f))
}

// readDiffs gives each unfinished card the diff that the address names, or else its present one.
func (h handlers) readDiffs(r *door.Request, f *views.Feature) error {
	earlier := f.Shown
	f.Shown = views.Shown{}
	for _, card := range f.Cards {
		if card.Task.State == wire.StateDone {
			continue
		}
		if work := earlier[card.Task.Number]; work != "" {
			f.Shown[card.Task.Number] = work
		}
		f.Shown.Add(card)
		commit := f.Shown.Commit(card)
		if commit == "" {
			continue
		}
		v, err := h.readEmbedded(r, card.Task, commit)
		if err != nil {
			return err
		}
		threads, err := h.App.Review.Threads(r.Context(), r.By, card.Task.ID, wire.ThreadQuery{Commit: commit, Open: true})
		if err != nil {
			return err
		}
		v.Threads = threads.Items
		f.Diffs[card.Task.Number] = v
	}
	return nil
}

// readCombined gives the page the latest combined diff. What it shows of each card is the commit that went into that.
func (h handlers) readCombined(r *door.Request, f *views.Feature) (err error) {
	whole := f.Combined()
	if f.Shown, f.Merge = (views.Shown{}), ""; !views.HasMerge(whole) {
		return nil
	}
	for _, card := range whole.Result.Cards {
		f.Shown[card.Number] = say.Commit(card.Commit)
	}
	f.Merge = say.Commit(whole.Result.Commit)
	f.Diffs[0], err = h.readEmbedded(r, wire.Task{ID: whole.Result.TaskID}, whole.Result.Commit)
	return err
}

func (h handlers) readEmbedded(r *door.Request, task wire.Task, commit string) (v views.View, err error) {
	query := wire.DiffQuery{Commit: commit}
	if v.Diff, err = h.App.Review.Diff(r.Context(), r.By, task.ID, query); err != nil {
		return v, err
	}
	v.State = views.State{Task: task, Commit: v.Diff.Commit, Embedded: true}
	v.Rows, err = h.App.Review.Rows(r.Context(), r.By, task.ID, query)
	return v, err
}

// actOnFeature answers each of the page's forms, and leads back to the page as it was shown.
func (h handlers) actOnFeature(w http.ResponseWriter, r *door.Request) error {
	seen, err := seenCards(r)
	if err != nil {
		return err
	}
	ref, _ := featureOf(r)
	next, form := asShown(r).Address(), ""
	switch action := r.Text("action"); {
	case action == "recheck":
		_, err = h.App.Review.RecheckFeature(r.Once(), r.By, ref)
	case action == "send-back" && len(seen) == 1:
		var sent wire.Task
		sent, err = h.sendBack(r, seen[0])
		next, form = next+"#"+views.CardID(sent.Number), seen[0].TaskID
	case action == "approve":
		_, err = h.App.Review.ApproveFeature(r.Once(), r.By, ref, wire.FeatureApproval{Cards: seen})
	default:
		return door.ErrDamagedForm()
	}
	if err != nil {
		refusal, status := h.Refuse(w, r, form, door.InPageWords(err))
		return h.renderFeature(w, r, status, refusal)
	}
	return h.Redirect(w, next)
}

func (h handlers) sendBack(r *door.Request, seen wire.SeenCard) (wire.Task, error) {
	ref := door.ToApprove(tasks.Ref{ID: seen.TaskID, Versions: []int64{seen.Version}}, seen.Commit)
	return h.App.Tasks.RequestChanges(r.Once(), r.By, ref, wire.ReviewComment{Commit: seen.Commit, Comment: r.Text("comment")})
}

func seenCards(r *door.Request) ([]wire.SeenCard, error) {
	seen := make([]wire.SeenCard, len(r.PostForm["card"]))
	for i, field := range r.PostForm["card"] {
		if _, err := fmt.Sscanf(field, views.SeenFormat, &seen[i].TaskID, &seen[i].Commit, &seen[i].Version); err != nil {
			return nil, door.ErrDamagedForm()
		}
	}
	return seen, nil
}
