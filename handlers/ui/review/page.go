package review

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	views "github.com/planboard-dev/planboard/views/review"
	"github.com/planboard-dev/planboard/wire"
)

// recentRuns is how far back the latest attempt is looked for, past landings and reviews.
const recentRuns = 20

func (h handlers) showPage(w http.ResponseWriter, r *door.Request) (err error) {
	var v views.View
	if v.State, err = h.readTask(r); err != nil {
		return err
	}
	// The commit is named, so that the diff is of the task as it was just read, whatever arrives meanwhile.
	query := wire.DiffQuery{Commit: cmp.Or(r.Query("commit"), v.Task.ReviewedCommit()), Since: r.Query("since")}
	if v.Diff, err = h.App.Review.Diff(r.Context(), r.By, r.ID(), query); err != nil {
		return inPageWords(err)
	}
	query.Since = v.Diff.Since
	if v.Rows, err = h.App.Review.Rows(r.Context(), r.By, r.ID(), query); err != nil {
		return err
	}
	runID := v.Diff.RunID
	if v.Diff.Commit == "" {
		runID = v.LastEnded.ID
	}
	if err := h.readWork(r, &v.State, v.Diff.Commit, runID); err != nil {
		return err
	}
	v.Given = h.takeVerdict(w, r)
	return door.Render(w, r, http.StatusOK, views.Page(v))
}

// showState tells an open page what has changed, unless the stamp that it has is still good.
func (h handlers) showState(w http.ResponseWriter, r *door.Request) error {
	state, err := h.readTask(r)
	if err != nil {
		return err
	}
	if err := h.readWork(r, &state, r.Query("commit"), r.Query("run")); err != nil {
		return err
	}
	if state.Stamp() == r.Query("stamp") {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	return door.Render(w, r, http.StatusOK, views.Changing(state))
}

// readTask reads what does not depend on the work that is shown.
func (h handlers) readTask(r *door.Request) (s views.State, err error) {
	if s.Task, err = h.App.Queries.Task(r.Context(), r.By, r.ID()); err != nil {
		return s, err
	}
	if s.Plan, err = h.App.Plans.Get(r.Context(), r.By, s.Task.PlanID); err != nil {
		return s, err
	}
	runs, err := h.App.Runs.Latest(r.Context(), r.By, r.ID(), recentRuns)
	if err != nil {
		return s, err
	}
	s.LastEnded, s.AgentRun = lastEnded(runs, wire.RunWork), lastEnded(runs, wire.RunReview)
	s.BeingSaved = slices.ContainsFunc(runs, func(run wire.Run) bool { return board.BeingSaved(s.Task, run, time.Now()) })
	if s.Missed, err = h.App.Queries.Missed(r.Context(), s.Task); err != nil {
		return s, err
	}
	s.Cost, err = h.App.Costs.OfTask(r.Context(), r.By, s.Task.ID)
	return s, err
}

// lastEnded takes runs newest first, and returns the zero Run if none of a kind has ended.
func lastEnded(runs []wire.Run, kind wire.RunKind) wire.Run {
	for _, run := range runs {
		if run.Kind == kind && run.EndedAt != nil {
			return run
		}
	}
	return wire.Run{}
}

// readWork adds the attempt that is shown, and the threads as they stand in its work.
func (h handlers) readWork(r *door.Request, s *views.State, commit, runID string) (err error) {
	s.Commit = commit
	if runID != "" {
		if s.Run, err = h.App.Runs.Get(r.Context(), r.By, runID); err != nil {
			return err
		}
		if s.Run.TaskID != s.Task.ID {
			return fault.NotFound("run")
		}
	}
	if s.Run.Kind == wire.RunUpdate {
		if s.Updated, err = h.App.Runs.AttemptOf(r.Context(), s.Run); err != nil {
			return err
		}
	}
	threads, err := h.App.Review.Threads(r.Context(), r.By, r.ID(), wire.ThreadQuery{Commit: commit})
	s.Threads = threads.Items
	return err
}

// showRun leads to the page at a run's commit.
func (h handlers) showRun(w http.ResponseWriter, r *door.Request) error {
	run, err := h.App.Runs.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	query := url.Values{}
	if run.Kind.MakesWork() && run.Commit != "" {
		query.Set("commit", run.Commit)
	}
	if r.Query("since") == wire.SinceReview {
		query.Set("since", wire.SinceReview)
	}
	return h.Redirect(w, (&url.URL{Path: pageOf(run.TaskID), RawQuery: query.Encode()}).String())
}

// inPageWords rewords the refusal of an address, since a reader of the page sees no fields.
func inPageWords(err error) error {
	if fault.Is(err, fault.KindInvalid) {
		return fault.NotFound("commit")
	}
	return err
}
