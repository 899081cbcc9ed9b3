package ui

import (
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

const matchesOffered = 8

func (d door) addDep(w http.ResponseWriter, r *request) error {
	id, matches, err := d.picked(r)
	if err == nil {
		_, err = d.app.Tasks.AddDep(r.Context(), r.by, r.task(), id)
	}
	return d.answerPanel(w, r, views.FormDeps, err, matches...)
}

func (d door) removeDep(w http.ResponseWriter, r *request) error {
	_, err := d.app.Tasks.RemoveDep(r.Context(), r.by, r.task(), r.text("id"))
	return d.answerPanel(w, r, views.FormDeps, err)
}

func (d door) setParent(w http.ResponseWriter, r *request) error {
	id, matches, err := d.picked(r)
	if err == nil {
		_, err = d.app.Tasks.Update(r.Context(), r.by, r.task(), wire.TaskPatch{TaskFields: wire.TaskFields{ParentID: wire.Set(id)}})
	}
	return d.answerPanel(w, r, views.FormParent, err, matches...)
}

func (d door) removeParent(w http.ResponseWriter, r *request) error {
	_, err := d.app.Tasks.Update(r.Context(), r.by, r.task(), wire.TaskPatch{
		TaskFields: wire.TaskFields{ParentID: wire.Null[string]()},
		Was:        wire.TaskFields{ParentID: wire.Set(r.text("id"))},
	})
	return d.answerPanel(w, r, views.FormParent, err)
}

func (d door) addSubtask(w http.ResponseWriter, r *request) error {
	parent, err := d.app.Tasks.Get(r.Context(), r.by, r.id())
	if err == nil {
		in := wire.NewTask{TaskFields: wire.TaskFields{Title: wire.Set(r.text("title")), ParentID: wire.Set(parent.ID)}}
		_, err = d.app.Tasks.Create(r.once(), r.by, parent.PlanID, in)
	}
	return d.answerPanel(w, r, views.FormSubtask, err)
}

func (d door) showMatches(w http.ResponseWriter, r *request) error {
	typed := strings.TrimSpace(r.query("ref"))
	if typed == "" {
		return render(w, r, http.StatusOK, templ.NopComponent)
	}
	task, err := d.app.Tasks.Get(r.Context(), r.by, r.id())
	if err != nil {
		return err
	}
	matches, err := d.search(r, task, typed)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.Matches(matches))
}

// picked returns the card that a picker's form names: the one clicked, the number typed, or the only one
// with the words typed. If several have them, it returns those with its error.
func (d door) picked(r *request) (id string, matches []wire.Task, err error) {
	if id := r.text("id"); id != "" {
		return id, nil, nil
	}
	typed := strings.TrimSpace(r.text("ref"))
	if err := input.CheckFilled("ref", typed); err != nil {
		return "", nil, err
	}
	task, err := d.app.Tasks.Get(r.Context(), r.by, r.id())
	if err != nil {
		return "", nil, err
	}
	if _, isNumber := input.ParseRef(typed); isNumber || ident.Valid(typed) {
		id, err = d.app.Tasks.Resolve(r.Context(), r.by, task.PlanID, "ref", typed)
		return id, nil, err
	}
	switch matches, err = d.search(r, task, typed); {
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
func (d door) search(r *request, task wire.Task, typed string) ([]wire.Task, error) {
	if number, ok := input.ParseRef(typed); ok {
		typed = board.Ref(number)
	}
	found, err := d.app.Tasks.List(r.Context(), r.by, task.PlanID, wire.TaskFilter{Q: typed}, wire.Paging{Limit: matchesOffered})
	return slices.DeleteFunc(found.Items, func(t wire.Task) bool { return t.ID == task.ID }), err
}
