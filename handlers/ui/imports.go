package ui

import (
	"errors"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/portability/imports"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

// ImportPath takes a larger form than any other route, and bounds it by itself.
const ImportPath = "/import"

func (d door) importRoutes(r chi.Router) {
	r.Get(ImportPath, d.closed(d.showImport))
	r.Post(ImportPath, d.closed(d.importFile))
	r.Get("/plans/{id}/data", d.closed(func(w http.ResponseWriter, r *request) error {
		return d.renderInAndOut(w, r, http.StatusOK, views.Refusal{})
	}))
	r.Post("/plans/{id}/purge", d.closed(d.purgePlan))
	r.Post("/tasks/{id}/purge", d.closed(d.purgeTask))
}

// importing checks the caller, before any file is read.
func (d door) importing(r *request) (state views.Importing, err error) {
	id := r.query("plan_id")
	if err = imports.May(r.by, wire.ImportOptions{PlanID: id}); err == nil && id != "" {
		state.Into, err = d.app.Plans.Get(r.Context(), r.by, id)
	}
	return state, err
}

func (d door) showImport(w http.ResponseWriter, r *request) error {
	state, err := d.importing(r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.Import(state))
}

func (d door) importFile(w http.ResponseWriter, r *request) error {
	state, err := d.importing(r)
	if err != nil {
		return err
	}
	status := http.StatusOK
	state.Result, err = d.importForm(w, r)
	switch state.Refusal.Typed = r.PostForm; {
	case err != nil:
		state.Refusal, status = d.refuse(w, r, "", err)
	case !state.Result.DryRun && len(state.Result.Warnings) == 0:
		return d.redirect(w, "/plans/"+state.Result.Plan.ID)
	}
	if r.fromScript() {
		return render(w, r, http.StatusOK, views.ImportResult(state))
	}
	return render(w, r, status, views.Import(state))
}

func (d door) importForm(w http.ResponseWriter, r *request) (none wire.Imported, _ error) {
	const fieldBytes = 1 << 20
	gate.AllowUpload(w)
	r.Body = http.MaxBytesReader(w, r.Body, formats.MaxBytes+fieldBytes)
	err := r.ParseMultipartForm(fieldBytes) // a larger file waits on the disk for its turn
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return none, formats.TooLarge()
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
	if r.text("dry_run") == "" && r.text("nonce") != "" {
		upload.Key = "import " + r.text("nonce")
	}
	return d.app.Imports.Import(r.Context(), r.by, upload, wire.ImportOptions{
		Filename: header.Filename, Name: r.text("name"), PlanID: r.query("plan_id"), Source: r.text("source"), DryRun: r.text("dry_run") != "",
		DateOrder: r.text("date_order"), Columns: strings.Join(r.PostForm["columns"], ","), Sheet: r.text("sheet"), KeepCommands: r.text("keep_commands") != "",
	})
}

func (d door) renderInAndOut(w http.ResponseWriter, r *request, status int, refusal views.Refusal) error {
	plan, err := d.app.Plans.Get(r.Context(), r.by, r.id())
	if err != nil {
		return err
	}
	return render(w, r, status, views.InAndOut(plan, refusal))
}

func (d door) purgePlan(w http.ResponseWriter, r *request) error {
	if err := r.by.Can(wire.RoleAdmin, r.id()); err != nil {
		return err
	}
	plan, err := d.app.Plans.Get(r.Context(), r.by, r.id())
	if err != nil {
		return err
	}
	if strings.TrimSpace(r.text("confirm")) != plan.Name {
		refusal, status := d.refuse(w, r, "", fault.Invalid("confirm", "invalid_value", "must be the plan's name, %s", plan.Name))
		return d.renderInAndOut(w, r, status, refusal)
	}
	if err := d.app.Purge.Plan(r.Context(), r.by, plan.ID); err != nil {
		return err
	}
	return d.redirect(w, "/")
}

func (d door) purgeTask(w http.ResponseWriter, r *request) error {
	task, err := d.app.Tasks.Get(r.Context(), r.by, r.id())
	if err == nil {
		err = d.app.Purge.Task(r.Context(), r.by, task.ID)
	}
	if err != nil {
		return err
	}
	return d.redirect(w, "/plans/"+task.PlanID)
}
