package hooks

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/intake"
	"github.com/planboard-dev/planboard/internal/intake/reports"
	views "github.com/planboard-dev/planboard/views/intake"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// intakeDoor takes no cookie, so a form on another site may post to it.
type intakeDoor struct {
	intakes *intake.Service
	gate    *gate.Gate
}

func (d intakeDoor) showForm(w http.ResponseWriter, r *http.Request) {
	at, err := d.intakes.Open(r.Context(), chi.URLParam(r, "secret"))
	d.render(w, r, views.Form{Name: at.Name, Sent: r.URL.Query().Has("sent")}, err)
}

func (d intakeDoor) render(w http.ResponseWriter, r *http.Request, form views.Form, refused error) {
	status := http.StatusOK
	if refused != nil {
		var f *fault.Error
		f, status = d.gate.Refuse(w, r, refused)
		form.Refusal.Field, form.Refusal.Message = f.Field, kit.Sentence(f)
	}
	_ = kit.Send(w, r.WithContext(kit.WithPrefix(r.Context(), d.gate.Prefix())), status, "text/html", views.Page(form)) // the reader has gone
}

func (d intakeDoor) receive(w http.ResponseWriter, r *http.Request) {
	at, err := d.intakes.Open(r.Context(), chi.URLParam(r, "secret"))
	var body []byte
	if err == nil {
		if body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, reports.MaxBytes)); err != nil {
			err = fault.TooLarge("body_too_large", "the report could not be read whole; keep it to %d kB", reports.MaxBytes>>10)
		}
	}
	// curl calls its JSON a form, unless it is told otherwise.
	text := strings.TrimSpace(strings.TrimPrefix(string(body), "\ufeff"))
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") && err == nil && !strings.HasPrefix(text, "{") {
		d.receiveForm(w, r, at, text)
		return
	}
	if err == nil {
		err = d.receiveJSON(w, r, at, text)
	}
	if err != nil {
		d.gate.Fail(w, r, err)
	}
}

func (d intakeDoor) receiveJSON(w http.ResponseWriter, r *http.Request, at intake.Address, body string) error {
	sent, ignored, err := reports.Read(body)
	if err != nil {
		return err
	}
	received, err := d.intakes.Receive(r.Context(), at, sent)
	if err != nil {
		return err
	}
	answer, err := wire.Encode(wire.Received{Items: received, Ignored: ignored})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	if slices.ContainsFunc(received, func(one wire.ReceivedReport) bool { return one.New }) {
		w.WriteHeader(http.StatusCreated)
	}
	_, _ = w.Write(answer) // the sender has gone
	return nil
}

func (d intakeDoor) receiveForm(w http.ResponseWriter, r *http.Request, at intake.Address, body string) {
	typed, _ := url.ParseQuery(body) // what cannot be read is missing, and is then asked for
	report := reports.Report{Title: typed.Get("title"), Description: strings.ReplaceAll(typed.Get("description"), "\r\n", "\n"), Key: typed.Get("key")}
	if contact := strings.TrimSpace(typed.Get("contact")); contact != "" {
		report.Description = strings.TrimSpace(report.Description + "\n\nFrom, in their own words: " + contact)
	}
	if nonce := typed.Get("nonce"); nonce != "" {
		report.SentOnce(nonce)
	}
	err := report.Clean()
	if err == nil {
		_, err = d.intakes.Receive(r.Context(), at, []reports.Report{report})
	}
	if err != nil {
		d.render(w, r, views.Form{Name: at.Name, Refusal: kit.Refusal{Typed: typed}}, err)
		return
	}
	http.Redirect(w, r, d.gate.Prefix()+intake.Path+chi.URLParam(r, "secret")+"?sent", http.StatusSeeOther)
}
