package kanban

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/priority"
	"github.com/planboard-dev/planboard/views/card"
	views "github.com/planboard-dev/planboard/views/kanban"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) quickAdd(w http.ResponseWriter, r *door.Request) error {
	in := wire.QuickAdd{Text: r.Text("title"), Status: r.Text("status"), Today: r.Today(), Literal: r.Text("literal") == "true"}
	in.MilestoneID = cmp.Or(r.Text("milestone"), readArrangement(r).Filter.Milestone) // a script sends the board's query instead
	made, err := h.App.Tasks.QuickAdd(r.Once(), r.By, r.ID(), in, h.App.Auth.Teammates)
	if err == nil {
		h.warnOfStranger(w, r, made.Items)
		return h.answerWithCards(w, r, r.ID(), made.Items...)
	}
	if r.FromScript() {
		return err
	}
	b, readErr := h.readBoard(r, r.ID())
	if readErr != nil {
		return readErr
	}
	refusal, status := h.Refuse(w, r, r.Text("status"), err)
	b.Refusal = refusal
	return door.Render(w, r, status, views.BoardPage(b, nil))
}

// showReading says what quick add would make of a line, if that is more than a title, and which cards it may repeat.
func (h handlers) showReading(w http.ResponseWriter, r *door.Request) error {
	if err := r.By.Can(wire.RoleMember, r.ID()); err != nil {
		return err
	}
	read, err := tasks.ReadQuickAdd(r.Context(), r.By, r.ID(), wire.QuickAdd{Text: r.Query("title"), Today: r.Today()}, h.App.Auth.Teammates)
	if err != nil || len(read) != 1 { // adding it says what is wrong
		read = []wire.TaskFields{{}}
	}
	const mostShown = 3
	similar, _ := h.App.Search.Similar(r.Context(), r.By, r.ID(), wire.SimilarQuery{Title: read[0].Title.Value}) // a line with no title has none
	return door.Render(w, r, http.StatusOK, views.Reading(read[0], similar[:min(len(similar), mostShown)]))
}

// moveTask also takes a drop into another swimlane, which changes that field.
func (h handlers) moveTask(w http.ResponseWriter, r *door.Request) error {
	before, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	var after wire.Task
	to := wire.Move{Status: r.Text("status"), After: r.Text("after"), Before: r.Text("before"), Commit: r.Text("commit")}
	if r.PostForm.Has("lane") {
		after, err = h.App.Tasks.MoveIntoLane(r.Context(), r.By, r.Task(), to, readArrangement(r).Lanes, r.Text("lane"))
	} else {
		after, err = h.App.Tasks.Move(r.Context(), r.By, r.Task(), to)
	}
	switch {
	case err != nil:
		return err
	case after.Version == before.Version: // there is nothing to undo
		return h.answerWithCards(w, r, after.PlanID)
	}
	return h.answerWithCards(w, r, after.PlanID, after)
}

func (h handlers) editCards(w http.ResponseWriter, r *door.Request) (err error) {
	in := wire.BulkEdit{TaskIDs: r.PostForm["id"], Archive: r.Text("archive") == "true", Commits: map[string]string{}}
	for _, id := range in.TaskIDs {
		in.Commits[id] = r.Text("commit." + id)
	}
	for name, field := range map[string]*wire.Optional[string]{
		"status": &in.Set.Status, "assignee": &in.Set.Assignee, "due": &in.Set.Due, "milestone_id": &in.Set.MilestoneID,
	} {
		if text := strings.TrimSpace(r.Text(name)); name == "assignee" && text == queries.None {
			*field = wire.Null[string]()
		} else if text != "" {
			*field = wire.Set(text)
		}
	}
	if r.Text("clear_due") == "true" {
		if in.Set.Due.Given {
			return fault.Invalid("due", "invalid_value", "cannot be both set and cleared; empty it, or untick No date")
		}
		in.Set.Due = wire.Null[string]()
	}
	var errs [3]error
	in.Set.Priority.Given = r.Text("priority") != ""
	in.Set.Priority.Value, errs[0] = priority.Read("priority", r.Text("priority"))
	in.AddLabels, errs[1] = door.ReadCommaList("add_labels", r.Text("add_labels"))
	in.RemoveLabels, errs[2] = door.ReadCommaList("remove_labels", r.Text("remove_labels"))
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	assignee, err := h.ResolveName(r, r.ID(), in.Set.Assignee.Value)
	if err != nil {
		return err
	}
	in.Set.Assignee.Value = assignee.Name
	door.Warn(w, assignee.Warning)
	changed, err := h.App.Tasks.EditMany(r.Context(), r.By, r.ID(), in)
	if err != nil {
		return err
	}
	return h.answerWithCards(w, r, r.ID(), changed.Items...)
}

// answerWithCards sends a script the same frame as the socket will, so that it need not wait for that.
func (h handlers) answerWithCards(w http.ResponseWriter, r *door.Request, planID string, changed ...wire.Task) error {
	return h.answerWithFrame(w, r, planID, card.Undo{Changes: card.Undoing(changed...)}, changed)
}

func (h handlers) answerWithFrame(w http.ResponseWriter, r *door.Request, planID string, undo card.Undo, changed []wire.Task) error {
	if !r.FromScript() {
		return h.Redirect(w, "/plans/"+planID)
	}
	ids, a := []string{r.ID()}, readArrangement(r)
	for _, task := range changed {
		ids = append(ids, task.ID)
	}
	view, err := h.App.Queries.Cards(r.Context(), r.By, planID, a.Filter, ids)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.CardsFrame(view, a, 0, undo))
}
