package api

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"path"
	"reflect"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/handlers/decode"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// FileName names a file that is the body of its request.
type FileName struct {
	Name string `query:"name" doc:"The file's name."`
}

func (d *door) attachmentRoutes() {
	s, a := section{d, "Attachments"}, d.app

	handleFileInJSON[wire.NewAttachment](s, spec{"POST /tasks/{id}/attachments", "addAttachment", "Store a file with a task", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, send files.Sender) (*answer[wire.Attachment], error) {
			return reply(a.Tasks.Attach(ctx, by, p.ref(), send))
		})

	type uploadParams struct {
		TaskWrite
		FileName
	}
	handleFile(s, spec{"POST /tasks/{id}/attachments/upload", "uploadAttachment", "Store a file with a task, with no base64", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *uploadParams, body io.Reader) (*answer[wire.Attachment], error) {
			return reply(a.Tasks.Attach(ctx, by, p.ref(), files.From(p.Name, body)))
		})

	handle(s, spec{"GET /tasks/{id}/attachments", "listAttachments", "List a task's files, oldest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InTask) (*answer[wire.List[wire.Attachment]], error) {
			return reply(a.Queries.Attachments(ctx, by, p.ID))
		})

	type params struct {
		InTask
		Attachment string `path:"attachment" doc:"The attachment's id."`
	}
	handleDownload(s, spec{"GET /tasks/{id}/attachments/{attachment}", "getAttachment", "Download a file", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *params) (files.Download, error) {
			return a.Queries.Attachment(ctx, by, p.ID, p.Attachment)
		})

	handle(s, spec{"DELETE /tasks/{id}/attachments/{attachment}", "deleteAttachment", "Delete a file", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *params) (*answer[wire.Attachment], error) {
			return reply(a.Tasks.Detach(ctx, by, tasks.Ref{ID: p.ID}, p.Attachment))
		})
}

func (d *door) artifactRoutes(s section) {
	runs := d.app.Runs

	handleFileInJSON[wire.NewArtifact](s, spec{"POST /runs/{id}/artifacts", "addArtifact", "Store a file with a run", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InRun, send files.Sender) (*answer[wire.Artifact], error) {
			return reply(runs.AddArtifact(ctx, by, p.ID, send))
		})

	type uploadParams struct {
		InRun
		FileName
	}
	handleFile(s, spec{"POST /runs/{id}/artifacts/upload", "uploadArtifact", "Store a file with a run, with no base64", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *uploadParams, body io.Reader) (*answer[wire.Artifact], error) {
			return reply(runs.AddArtifact(ctx, by, p.ID, files.From(p.Name, body)))
		})

	type params struct {
		ID string `path:"id" doc:"The artifact's id."`
	}
	handleDownload(s, spec{"GET /artifacts/{id}", "getArtifact", "Download an artifact", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *params) (files.Download, error) {
			return runs.Artifact(ctx, by, p.ID)
		})
}

// handleFile adds a route whose body is a file. The operation reads it, once it knows that the caller may send it.
func handleFile[P, A any](s section, sp spec, call func(context.Context, auth.Actor, *P, io.Reader) (*A, error)) {
	op := s.operation(sp)
	op.Description = "The body is the file as it is, of up to 10 MB."
	register(s, op, func(ctx context.Context, x *exchange, params *P) (*A, error) {
		return readingBody(x, func(body io.Reader) (*A, error) { return call(x.once(ctx, nil), x.by, params, body) })
	})
	s.streamsBody(fileContent())
	// Said only now: huma would ask for the name before the operation has checked who is calling.
	for _, param := range s.lastAdded().Parameters {
		param.Required = param.Required || param.Name == "name"
	}
}

// fileInJSON is the form of each body that holds a file in base64.
type fileInJSON interface {
	wire.NewAttachment | wire.NewArtifact
}

// handleFileInJSON is handleFile for a file that comes inside a body B.
func handleFileInJSON[B fileInJSON, P, A any](s section, sp spec, call func(context.Context, auth.Actor, *P, files.Sender) (*A, error)) {
	register(s, s.operation(sp), func(ctx context.Context, x *exchange, params *P) (*A, error) {
		return readingBody(x, func(body io.Reader) (*A, error) {
			return call(x.once(ctx, nil), x.by, params, func(content io.Writer) (string, error) {
				var file B
				err := decode.WithFile(body, &file, "content", content)
				return wire.NewAttachment(file).Name, err
			})
		})
	})
	s.streamsBody(jsonContent(s.door, reflect.TypeFor[B]()))
}

// readingBody lets read take a body as it arrives. What read leaves is dropped: a caller that is still sending when
// the connection closes may never see why it was refused.
func readingBody[A any](x *exchange, read func(io.Reader) (*A, error)) (*A, error) {
	if x.r.ContentLength > maxLargeBodyBytes {
		return nil, bodyFault(&http.MaxBytesError{Limit: maxLargeBodyBytes})
	}
	body := faultingReader{http.MaxBytesReader(x.w, x.r.Body, maxLargeBodyBytes)}
	answer, err := read(body)
	_, _ = io.Copy(io.Discard, body)
	return answer, err
}

// faultingReader reads a request's body, and fails with faults.
type faultingReader struct{ body io.Reader }

func (r faultingReader) Read(into []byte) (int, error) {
	n, err := r.body.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = bodyFault(err)
	}
	return n, err
}

func fileContent() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{opaqueType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
}

// handleDownload adds a route that answers with a file. All but a picture is sent to be saved, so that nobody's file can
// act as one of our pages.
func handleDownload[P any](s section, sp spec, find func(context.Context, auth.Actor, *P) (files.Download, error)) {
	register(s, s.operation(sp), func(ctx context.Context, x *exchange, params *P) (*huma.StreamResponse, error) {
		file, err := find(ctx, x.by, params)
		if err != nil {
			return nil, err
		}
		mediaType, disposition := opaqueType, "attachment"
		if tasks.IsPicture(file.MediaType) {
			mediaType, disposition = file.MediaType, "inline"
		}
		header := x.w.Header()
		header.Set("Content-Type", mediaType)
		header.Set("Content-Length", strconv.Itoa(file.Bytes))
		header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": path.Base(file.Name)}))
		header.Set("Content-Security-Policy", "sandbox; default-src 'none'; frame-ancestors 'none'")
		out := &patientWriter{w: x.w}
		return s.endDownload(x, out, file.Send(ctx, out))
	})
	text := &huma.Param{Schema: &huma.Schema{Type: huma.TypeString}}
	ok := s.lastAdded().Responses["200"]
	ok.Content, ok.Headers = fileContent(), map[string]*huma.Param{"Content-Type": text, "Content-Disposition": text, "Content-Security-Policy": text}
	ok.Content[jsonType] = &huma.MediaType{Schema: text.Schema} // never sent, but released, and nothing may leave the contract
}
