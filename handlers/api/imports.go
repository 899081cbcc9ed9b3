package api

import (
	"context"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/portability/exports"
	"github.com/planboard-dev/planboard/internal/portability/imports"
	"github.com/planboard-dev/planboard/wire"
)

const (
	progressInterval = 250 * time.Millisecond
	// exportWait is how long a reader may leave a piece of an export unread.
	exportWait = time.Minute
)

// written is the answer of a route that has written its own.
var written = &huma.StreamResponse{Body: func(huma.Context) {}}

func (d *door) importRoutes() {
	s := section{d, "In and out"}

	op := s.operation(spec{"POST /imports", "importFile", "Make a plan from a file, or update one", http.StatusCreated})
	op.Description = "The body is the file, of up to 100 MB. With Accept: " + linesType + ", the answer is 200, and each line is an ImportUpdate."
	register(s, op, d.importFile)
	s.streamsBody(fileContent())
	added := s.lastAdded()
	added.Responses["201"] = &huma.Response{Description: "Imported, or in a dry run what would be", Content: jsonContent(d, reflect.TypeFor[wire.Imported]())}
	added.Responses["200"] = &huma.Response{Description: "Progress, and then the outcome", Content: map[string]*huma.MediaType{
		linesType: jsonContent(d, reflect.TypeFor[wire.ImportUpdate]())[jsonType],
	}}

	handle(s, spec{"GET /plans/{id}/imports", "listImports", "List the latest 20 imports that changed a plan, newest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.List[wire.PastImport]], error) {
			return reply(d.app.Imports.List(ctx, by, p.ID))
		})
	type importParams struct {
		InPlan
		Import string `path:"import" doc:"The import's id."`
	}
	handleBody(s, spec{"POST /plans/{id}/imports/{import}/undo", "undoImport", "Take an import back, or preview that", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *importParams, in wire.ImportUndo) (*answer[wire.UndoneImport], error) {
			return reply(d.app.Imports.Undo(ctx, by, p.ID, p.Import, in))
		})

	register(s, s.operation(spec{"GET /plans/{id}/export", "exportPlan", "Download a plan as JSON, CSV or Markdown", http.StatusOK}), d.exportPlan)
	s.lastAdded().Responses["200"].Content = fileContent()

	handle(s, spec{"POST /plans/{id}/purge", "purgePlan", "Delete a plan for good", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*none, error) {
			return nil, d.app.Purge.Plan(ctx, by, p.ID)
		})
	handle(s, spec{"POST /tasks/{id}/purge", "purgeTask", "Delete a task for good, and blank its events", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *InTask) (*none, error) {
			return nil, d.app.Purge.Task(ctx, by, p.ID)
		})
}

// endWatcher notes when a body has been read, before which an answer must not begin.
type endWatcher struct {
	io.Reader
	ended atomic.Bool
}

func (w *endWatcher) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.ended.Store(err != nil)
	return n, err
}

func (d *door) importFile(ctx context.Context, x *exchange, options *wire.ImportOptions) (*huma.StreamResponse, error) {
	gate.AllowUpload(x.w)
	body := &endWatcher{Reader: x.r.Body}
	upload := &imports.Upload{Body: body, Size: x.r.ContentLength, Key: x.r.Header.Get("Idempotency-Key")}
	streamed, began := strings.Contains(x.r.Header.Get("Accept"), linesType), false
	send := func(update wire.ImportUpdate) {
		x.w.Header().Set("Content-Type", linesType)
		x.w.Header().Set("X-Accel-Buffering", "no")
		began = true
		_ = json.NewEncoder(x.w).Encode(update) // fails only if the caller has gone
		_ = http.NewResponseController(x.w).Flush()
	}
	// From a goroutine of its own, so that a slow reader cannot hold up a write that has its plan's lock.
	working, finish := context.WithCancel(ctx)
	report := func() {
		for tick := time.Tick(progressInterval); streamed && working.Err() == nil; {
			select {
			case <-working.Done():
			case <-tick:
				if body.ended.Load() {
					send(wire.ImportUpdate{Progress: new(upload.Progress())})
				}
			}
		}
	}
	var reporting sync.WaitGroup
	reporting.Go(func() { panics.Log(d.app.Log, "an import's report", report) })
	imported, err := d.app.Imports.Import(ctx, x.by, upload, *options)
	finish()
	reporting.Wait()
	switch {
	case err != nil && !began:
		return nil, err
	case err != nil:
		send(wire.ImportUpdate{Problem: new(d.gate.Explain(x.r, err))})
	case streamed:
		send(wire.ImportUpdate{Imported: &imported})
	default:
		x.w.Header().Set("Content-Type", jsonType)
		x.w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(x.w).Encode(imported)
	}
	return written, nil
}

// patientWriter gives each piece of a download its own deadline.
type patientWriter struct {
	w     http.ResponseWriter
	began bool
	gone  bool
}

func (p *patientWriter) Write(data []byte) (int, error) {
	n, err := gate.WritePatiently(p.w, data, exportWait)
	p.began, p.gone = true, err != nil
	return n, err
}

type exportParams struct {
	InPlan
	wire.ExportOptions
}

func (d *door) exportPlan(ctx context.Context, x *exchange, p *exportParams) (*huma.StreamResponse, error) {
	ctx, release := d.app.Auth.Watch(ctx, x.by, p.ID)
	defer release()
	out := &patientWriter{w: x.w}
	err := d.app.Exports.Export(ctx, x.by, p.ID, p.ExportOptions, func(file exports.File) io.Writer {
		x.w.Header().Set("Content-Type", file.MediaType)
		x.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
		return out
	})
	return d.endDownload(x, out, err)
}

// endDownload ends an answer that was written to out, until err if that is not nil.
func (d *door) endDownload(x *exchange, out *patientWriter, err error) (*huma.StreamResponse, error) {
	if err != nil && out.began {
		if !out.gone {
			d.gate.Explain(x.r, err) // logs it, if it is ours
		}
		// With the deadline past, the answer gets no proper end, so that a part cannot pass for the whole.
		_ = http.NewResponseController(x.w).SetWriteDeadline(time.Unix(1, 0))
		return written, nil
	}
	if err != nil {
		x.w.Header().Del("Content-Disposition")
		x.w.Header().Del("Content-Length")
	}
	return written, err
}
