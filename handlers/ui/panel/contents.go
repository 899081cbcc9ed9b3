package panel

import (
	"io"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/markdown"
	"github.com/planboard-dev/planboard/wire"
)

// tick changes one box of the description's checklist, whatever else in it has changed meanwhile.
func (h handlers) tick(w http.ResponseWriter, r *door.Request) error {
	task, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err == nil {
		err = r.By.Can(wire.RoleMember, task.PlanID)
	}
	if err != nil {
		return err
	}
	text, found := markdown.Tick(task.Description, r.Text("box"), r.Text("ticked") == "true")
	if !found {
		return fault.Conflict("edit_conflict", "someone has just changed the checklist; look at it again")
	}
	patch := wire.TaskPatch{TaskFields: wire.TaskFields{Description: wire.Set(text)}, Was: wire.TaskFields{Description: wire.Set(task.Description)}}
	err = h.undoably(r, func() (wire.Task, error) { return h.App.Tasks.Merge(r.Context(), r.By, r.Task(), patch) })
	return h.answerContents(w, r, err)
}

func (h handlers) attach(w http.ResponseWriter, r *door.Request) error {
	if err := h.checkMember(r); err != nil {
		return err
	}
	file, err := readUpload(r)
	if err == nil {
		_, err = h.App.Tasks.Attach(r.Context(), r.By, r.Task(), file)
	}
	return h.answerContents(w, r, err)
}

// readUpload reads the first part of a multipart form, and one byte more than a file may have.
func readUpload(r *door.Request) (file wire.NewAttachment, _ error) {
	missing := fault.Invalid("file", "required", "no file arrived; choose one, and try again")
	parts, err := r.MultipartReader()
	if err != nil {
		return file, missing
	}
	part, err := parts.NextPart()
	if err != nil || part.FileName() == "" {
		return file, missing
	}
	file.Name = part.FileName()
	if file.Content, err = io.ReadAll(io.LimitReader(part, tasks.MaxAttachmentBytes+1)); err != nil {
		return file, missing
	}
	if len(file.Content) > tasks.MaxAttachmentBytes {
		return file, fault.TooLarge("too_large", "the file is over %d MB; attach a smaller one, or link to it", tasks.MaxAttachmentBytes>>20)
	}
	return file, nil
}

func (h handlers) detach(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.Tasks.Detach(r.Context(), r.By, r.Task(), r.Param("attachment"))
	return h.answerContents(w, r, err)
}

// answerContents tells a script only what it can undo: it refreshes the panel itself, around any typing.
func (h handlers) answerContents(w http.ResponseWriter, r *door.Request, err error) error {
	if err != nil {
		return err
	}
	if !r.FromScript() {
		return h.Redirect(w, "/tasks/"+r.ID())
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, r.Undo) // the reader has gone
	return nil
}
