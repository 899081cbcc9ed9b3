package panel

import (
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/runs"
	"github.com/planboard-dev/planboard/internal/text/steptext"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/views/transcript"
	"github.com/planboard-dev/planboard/wire"
)

const (
	stepsAtOnce = 100
	// stepsWait is shorter than a script waits for any answer.
	stepsWait = 15 * time.Second
)

func queryNumber(r *door.Request, name string) int64 {
	n, _ := strconv.ParseInt(r.Query(name), 10, 64)
	return max(n, 0)
}

// showSteps sends a script some of a run's steps, and anyone else all of them as plain text.
func (h handlers) showSteps(w http.ResponseWriter, r *door.Request) error {
	if !r.FromScript() {
		return h.printSteps(w, r)
	}
	if position := queryNumber(r, "inside"); position > 0 {
		return h.showInside(w, r, position)
	}
	window := runs.Window{After: queryNumber(r, "after"), Before: queryNumber(r, "before"), Limit: stepsAtOnce}
	if r.Query("after") != "" {
		window.Wait = stepsWait
	}
	ctx, release := h.Gate.Hold(r.Context(), r.By)
	defer release()
	glimpse, err := h.App.Runs.LastSteps(ctx, r.By, r.ID(), window)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, transcript.Batch(glimpse, r.ID()))
}

func (h handlers) showInside(w http.ResponseWriter, r *door.Request, position int64) error {
	found, err := h.App.Runs.LastSteps(r.Context(), r.By, r.ID(), runs.Window{Before: position + 1, Limit: 1})
	if err != nil {
		return err
	}
	if len(found.Items) == 0 || found.Items[0].Position != position {
		return fault.NotFound("step")
	}
	return door.Render(w, r, http.StatusOK, transcript.Inside(found.Items[0], r.ID()))
}

func (h handlers) printSteps(w http.ResponseWriter, r *door.Request) error {
	var last int64
	for paging := (wire.Paging{Limit: pager.MaxItems}); ; {
		page, err := h.App.Runs.Steps(r.Context(), r.By, r.ID(), paging)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		for _, step := range page.Items {
			_, _ = io.WriteString(w, steptext.Gap(last, step.Position)+steptext.Text(step, true)) // the reader has gone
			last = step.Position
		}
		if paging.Cursor = page.Next; page.Next == "" {
			return nil
		}
	}
}

// showDoings tells a board what each of its running cards is doing.
func (h handlers) showDoings(w http.ResponseWriter, r *door.Request) error {
	doings, err := h.App.Runs.Doings(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, transcript.Doings(doings))
}

func (h handlers) answerRequest(w http.ResponseWriter, r *door.Request) error {
	task, err := h.App.Queries.Brief(r.Context(), r.By, r.ID())
	if err == nil {
		err = r.By.CanDirect(task.PlanID, runs.Consenting)
	}
	if err == nil {
		_, err = h.App.Runs.AnswerStep(r.Once(), r.By, r.Text("run"), r.Text("step"), wire.NewStepAnswer{Option: r.Text("option")})
	}
	return h.answerPanel(w, r, views.FormTask, err)
}

// readConversation adds what the card's agent waits to be told, and what it was not told.
func (h handlers) readConversation(r *door.Request, panel *views.View) (err error) {
	if run := panel.Task.Run; run != nil {
		if panel.Requests, err = h.App.Runs.Requests(r.Context(), r.By, run.ID); err != nil {
			return err
		}
	}
	panel.Missed, err = h.App.Queries.Missed(r.Context(), panel.Task)
	return err
}
