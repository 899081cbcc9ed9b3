package panel

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

// updateTask writes only the fields whose text was changed, each on condition that nobody else has changed
// it since the page showed it.
func (h handlers) updateTask(w http.ResponseWriter, r *door.Request) error {
	edits, err := readEdits(r)
	if err != nil {
		return err
	}
	patch, refused := patchOf(edits)
	if refused == nil {
		refused = h.resolveAssignee(r, &patch.Assignee)
	}
	if refused == nil {
		patch.Commit = r.Text("commit")
		refused = r.Undoable(h.App.Tasks.Update(r.Context(), r.By, r.Task(), patch))
	}
	if len(edits) == 0 {
		r.Undo = ""
	}
	if refused == nil {
		return h.answerPanel(w, r, views.FormTask, nil)
	}
	panel, err := h.readPanel(r)
	if err != nil {
		return err
	}
	var clashes []string
	if fault.From(refused).Code == "edit_conflict" {
		clashes, _ = board.Clashes(panel.Plan.Columns, panel.Task, patch) // Update has found the patch valid
	}
	for _, e := range edits {
		typed := views.Field{Text: e.text, Was: string(e.was), Unsaved: true}
		if stored := panel.Fields[e.name]; slices.Contains(clashes, e.name) {
			// Now that their value has been shown, saving again overwrites it.
			typed.Clash, typed.Theirs, typed.Was = true, stored.Text, stored.Was
		}
		panel.Fields[e.name] = typed
	}
	refusal, status := h.Refuse(w, r, views.FormTask, refused)
	if len(clashes) == 0 {
		panel.Refusal = refusal
	}
	return h.renderPanel(w, r, status, panel)
}

// edit is a field whose text is no longer that of the value it started from.
type edit struct {
	taskField
	text string
	was  json.RawMessage // empty if the form did not say
}

func readEdits(r *door.Request) (edits []edit, err error) {
	for _, field := range taskFields {
		if !r.PostForm.Has(field.name) {
			continue
		}
		e := edit{field, r.Text(field.name), json.RawMessage(r.Text("was." + field.name))}
		if len(e.was) > 0 {
			shown, err := field.show(e.was)
			if err != nil {
				return nil, door.ErrDamagedForm()
			}
			if e.text == door.UnixLines(shown) {
				continue
			}
		}
		edits = append(edits, e)
	}
	return edits, nil
}

func patchOf(edits []edit) (patch wire.TaskPatch, err error) {
	for _, e := range edits {
		if err := input.CheckStorable(e.name, e.text); err != nil {
			return patch, err
		}
		if err := e.write(&patch, e.text, e.was); err != nil {
			return patch, err
		}
	}
	return patch, nil
}
