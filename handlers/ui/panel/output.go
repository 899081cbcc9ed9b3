package panel

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/views/diff"
	"github.com/planboard-dev/planboard/views/kit/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// showLog sends a script a run's output from an offset, and anyone else all of it as plain text.
func (h handlers) showLog(w http.ResponseWriter, r *door.Request) error {
	offset, _ := strconv.ParseInt(r.Query("offset"), 10, 64)
	log, err := h.App.Runs.Log(r.Context(), r.By, r.ID(), max(offset, 0), 0)
	if err != nil {
		return err
	}
	if !r.FromScript() {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, terminal.Plain(log.Text)) // the reader has gone
		return nil
	}
	if !log.Ended {
		// A control code that is cut in two is read again, once the rest of it has come.
		held := terminal.Unfinished(log.Text)
		log.Text, log.Next = log.Text[:len(log.Text)-held], log.Next-int64(held)
	}
	log.Text = terminal.Plain(log.Text)
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(log) // the reader has gone
	return nil
}

func (h handlers) showDiff(w http.ResponseWriter, r *door.Request) error {
	run, err := h.App.Runs.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	name := wire.DiffArtifact
	if r.Query("since") == "review" {
		name = wire.RoundDiffArtifact
	}
	for _, artifact := range run.Artifacts {
		if artifact.Name != name {
			continue
		}
		file, err := h.App.Runs.Artifact(r.Context(), r.By, artifact.ID)
		if err != nil {
			return err
		}
		content := bytes.NewBuffer(make([]byte, 0, file.Bytes))
		if err := file.Send(r.Context(), content); err != nil {
			return err
		}
		changes := diff.Read(artifact.ID, content.Bytes())
		if r.FromScript() {
			return door.Render(w, r, http.StatusOK, diff.Fragment(changes))
		}
		return h.showDiffPage(w, r, diff.View{Diff: changes, Run: run, SinceReview: name == wire.RoundDiffArtifact})
	}
	return fault.NotFound("diff")
}

func (h handlers) showDiffPage(w http.ResponseWriter, r *door.Request, page diff.View) (err error) {
	if page.Task, err = h.App.Queries.Task(r.Context(), r.By, page.Run.TaskID); err != nil {
		return err
	}
	if page.Plan, err = h.App.Plans.Get(r.Context(), r.By, page.Run.PlanID); err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, diff.Page(page))
}
