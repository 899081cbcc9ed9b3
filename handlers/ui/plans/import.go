package plans

import (
	"errors"
	"net/http"
	"strings"
	"syscall"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/portability/imports"
	views "github.com/planboard-dev/planboard/views/plans"
	"github.com/planboard-dev/planboard/wire"
)

// ImportPath is the route to which a file is sent.
const ImportPath = "/import"

// importing checks the caller, before any file is read.
func (h handlers) importing(r *door.Request) (state views.Importing, err error) {
	id := r.Query("plan_id")
	if err = imports.May(r.By, wire.ImportOptions{PlanID: id}); err == nil && id != "" {
		state.Into, err = h.App.Plans.Get(r.Context(), r.By, id)
	}
	return state, err
}

func (h handlers) showImport(w http.ResponseWriter, r *door.Request) error {
	state, err := h.importing(r)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Import(state))
}

func (h handlers) importFile(w http.ResponseWriter, r *door.Request) error {
	state, err := h.importing(r)
	if err != nil {
		return err
	}
	status := http.StatusOK
	state.Result, err = h.importForm(w, r)
	switch state.Refusal.Typed = r.PostForm; {
	case err != nil:
		state.Refusal, status = h.Refuse(w, r, "", err)
	case !state.Result.DryRun && len(state.Result.Warnings) == 0:
		return h.Redirect(w, "/plans/"+state.Result.Plan.ID)
	}
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.ImportResult(state))
	}
	return door.Render(w, r, status, views.Import(state))
}

func (h handlers) importForm(w http.ResponseWriter, r *door.Request) (none wire.Imported, _ error) {
	const fieldBytes = 1 << 20
	gate.AllowUpload(w)
	r.Body = http.MaxBytesReader(w, r.Body, formats.MaxBytes+fieldBytes)
	err := r.ParseMultipartForm(fieldBytes) // a larger file waits on the disk for its turn
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return none, formats.TooLarge()
	}
	if errors.Is(err, syscall.ENOSPC) {
		full := fault.DiskFull(err)
		full.Detail = "the server's disk is full, so the file has nowhere to wait; free some space in its temporary folder"
		return none, full
	}
	if err == nil {
		defer r.MultipartForm.RemoveAll() //nolint:errcheck // they are temporary files
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return none, fault.Invalid("file", "required", "is required; choose one")
	}
	defer file.Close()
	upload := &imports.Upload{Body: file, Size: header.Size}
	if r.Text("dry_run") == "" && r.Text("nonce") != "" {
		upload.Key = "import " + r.Text("nonce")
	}
	return h.App.Imports.Import(r.Context(), r.By, upload, wire.ImportOptions{
		Filename: header.Filename, Name: r.Text("name"), PlanID: r.Query("plan_id"), Source: r.Text("source"), DryRun: r.Text("dry_run") != "",
		DateOrder: r.Text("date_order"), Columns: strings.Join(r.PostForm["columns"], ","), Sheet: r.Text("sheet"), KeepCommands: r.Text("keep_commands") != "",
		Encoding: r.Text("encoding"), Headings: r.Text("headings"),
	})
}
