package panel

import (
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/views/card"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

const matchesOffered = 8

func (h handlers) addDep(w http.ResponseWriter, r *door.Request) error {
	id, matches, err := h.picked(r)
	if err == nil {
		err = h.undoably(r, func() (wire.Task, error) { return h.App.Tasks.AddDep(r.Context(), r.By, r.Task(), id) })
	}
	return h.answerPanel(w, r, views.FormDeps, err, matches...)
}

func (h handlers) removeDep(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormDeps, func() (wire.Task, error) {
		return h.App.Tasks.RemoveDep(r.Context(), r.By, r.Task(), r.Text("id"))
	})
}

func (h handlers) setParent(w http.ResponseWriter, r *door.Request) error {
	id, matches, err := h.picked(r)
	if err == nil {
		patch := wire.TaskPatch{TaskFields: wire.TaskFields{ParentID: wire.Set(id)}}
		err = h.undoably(r, func() (wire.Task, error) { return h.App.Tasks.Update(r.Context(), r.By, r.Task(), patch) })
	}
	return h.answerPanel(w, r, views.FormParent, err, matches...)
}

func (h handlers) removeParent(w http.ResponseWriter, r *door.Request) error {
	patch := wire.TaskPatch{
		TaskFields: wire.TaskFields{ParentID: wire.Null[string]()},
		Was:        wire.TaskFields{ParentID: wire.Set(r.Text("id"))},
	}
	return h.answerChange(w, r, views.FormParent, func() (wire.Task, error) {
		return h.App.Tasks.Update(r.Context(), r.By, r.Task(), patch)
	})
}

func (h handlers) addSubtask(w http.ResponseWriter, r *door.Request) error {
	parent, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	in := wire.NewTask{TaskFields: wire.TaskFields{Title: wire.Set(r.Text("title")), ParentID: wire.Set(parent.ID)}}
	subtask, err := h.App.Tasks.Create(r.Once(), r.By, parent.PlanID, in)
	if err == nil {
		r.Undo = card.Undoing(subtask)
	}
	return h.answerPanel(w, r, views.FormSubtask, err)
}

func (h handlers) showMatches(w http.ResponseWriter, r *door.Request) error {
	typed := strings.TrimSpace(r.Query("ref"))
	if typed == "" {
		return door.Render(w, r, http.StatusOK, templ.NopComponent)
	}
	task, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	matches, err := h.search(r, task, typed)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Matches(matches))
}

// picked returns the card that a picker's form names: the one clicked, the number typed, or the only one
// with the words typed. If several have them, it returns those with its error.
func (h handlers) picked(r *door.Request) (id string, matches []wire.Task, err error) {
	if id := r.Text("id"); id != "" {
		return id, nil, nil
	}
	typed := strings.TrimSpace(r.Text("ref"))
	if err := input.CheckFilled("ref", typed); err != nil {
		return "", nil, err
	}
	task, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err != nil {
		return "", nil, err
	}
	if _, isNumber := input.ParseRef(typed); isNumber || ident.Valid(typed) {
		id, err = h.App.Queries.Resolve(r.Context(), r.By, task.PlanID, "ref", typed)
		return id, nil, err
	}
	switch matches, err = h.search(r, task, typed); {
	case err != nil:
		return "", nil, err
	case len(matches) == 0:
		return "", nil, fault.Invalid("ref", "unknown_task", "no other card matches; try other words, or a number such as #12")
	case len(matches) > 1:
		return "", matches, fault.Invalid("ref", "ambiguous", "several cards match; pick one")
	}
	return matches[0].ID, nil, nil
}

// search returns the first few other cards of a task's plan that have a number, or some words.
func (h handlers) search(r *door.Request, task wire.Task, typed string) ([]wire.Task, error) {
	if number, ok := input.ParseRef(typed); ok {
		typed = board.Ref(number)
	}
	found, err := h.App.Queries.List(r.Context(), r.By, task.PlanID, wire.TaskFilter{Q: typed}, wire.Paging{Limit: matchesOffered})
	return slices.DeleteFunc(found.Items, func(t wire.Task) bool { return t.ID == task.ID }), err
}
