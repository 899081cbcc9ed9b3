package panel

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/threeway"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

// updateTask merges the fields whose text was changed into the card as it is now. If any of them clashes it writes
// nothing, and only a clash's own buttons settle that.
func (h handlers) updateTask(w http.ResponseWriter, r *door.Request) error {
	edits, err := readEdits(r)
	if err != nil {
		return err
	}
	patch, refused := patchOf(edits)
	if refused == nil {
		refused = cmp.Or(h.resolveTyped(r, &patch.Assignee), h.resolveTyped(r, &patch.Reviewer))
	}
	if refused == nil {
		patch.Commit = r.Text("commit")
		refused = h.undoably(r, func() (wire.Task, error) { return h.App.Tasks.Merge(r.Context(), r.By, r.Task(), patch) })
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
		rebased, _ := board.Rebase(panel.Task, patch) // Merge has found the patch valid
		clashes, _ = board.Clashes(panel.Plan.Columns, panel.Task, rebased)
	}
	for _, e := range edits {
		typed := views.Field{Text: e.text, Was: string(e.was), Unsaved: true}
		if stored := panel.Fields[e.name]; slices.Contains(clashes, e.name) {
			typed.Clash = &views.Clash{Shown: stored.Was}
			typed.Clash.Theirs, typed.Clash.Mine = e.choices(stored.Text)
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

// choices returns the field's text if a clash with theirs is settled their way, and if it is settled the editor's.
func (e edit) choices(theirs string) (keepTheirs, useMine string) {
	if e.name != "description" {
		return theirs, e.text
	}
	base, _ := e.show(e.was) // readEdit has read it
	return overruled(base, e.text, theirs), overruled(base, theirs, e.text)
}

// overruled merges two texts, with the winner's lines where they clash.
func overruled(base, loser, winner string) string {
	merged, clash := threeway.Text(base, loser, winner)
	if clash != nil {
		return clash.Overruled
	}
	return merged
}

func readEdits(r *door.Request) (edits []edit, err error) {
	for _, field := range taskFields {
		if !r.PostForm.Has(field.name) {
			continue
		}
		e, changed, err := readEdit(r, field)
		if err != nil {
			return nil, door.ErrDamagedForm()
		}
		if changed {
			edits = append(edits, e)
		}
	}
	return edits, nil
}

// readEdit reads a field. If the button that was pressed settles its clash, the edit starts from the value that was shown.
func readEdit(r *door.Request, field taskField) (e edit, changed bool, err error) {
	e = edit{field, r.Text(field.name), json.RawMessage(r.Text("was." + field.name))}
	if len(e.was) == 0 {
		return e, true, nil
	}
	start, err := field.show(e.was)
	if err != nil {
		return e, false, err
	}
	if r.Text("mine") == field.name || r.Text("theirs") == field.name {
		shown := json.RawMessage(r.Text("shown." + field.name))
		if start, err = field.show(shown); err != nil {
			return e, false, err
		}
		keepTheirs, useMine := e.choices(start)
		e.text, e.was = keepTheirs, shown
		if r.Text("mine") == field.name {
			e.text = useMine
		}
	}
	return e, door.UnixLines(e.text) != door.UnixLines(start), nil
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
