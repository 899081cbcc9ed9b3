package panel

import (
	"errors"
	"io"
	"mime/multipart"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/files"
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
	_, err := h.App.Tasks.Attach(r.Context(), r.By, r.Task(), sentFile(r))
	if f := fault.From(err); err != nil && f.Field == "content" && f.Code == "too_long" {
		err = fault.TooLarge("too_large", "the file %s", f.Detail)
	}
	return h.answerContents(w, r, err)
}

// sentFile returns the request's file: its body if a script has named it, or else the first part of its form.
func sentFile(r *door.Request) files.Sender {
	return func(content io.Writer) (name string, _ error) {
		name, body := r.Query("name"), io.Reader(r.Body)
		if name == "" {
			part, err := firstPart(r)
			if err != nil || part.FileName() == "" {
				return "", noFile()
			}
			name, body = part.FileName(), part
		}
		_, err := io.Copy(content, fileReader{body})
		return name, err
	}
}

func firstPart(r *door.Request) (*multipart.Part, error) {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	return parts.NextPart()
}

func noFile() error {
	return fault.Invalid("file", "required", "no file arrived; choose one, and try again")
}

// fileReader fails in words for the sender.
type fileReader struct{ body io.Reader }

func (r fileReader) Read(into []byte) (int, error) {
	n, err := r.body.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = noFile()
	}
	return n, err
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
