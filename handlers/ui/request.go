package ui

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

// request is a request whose form has been read, and its caller once that is known.
type request struct {
	*http.Request
	by auth.Actor
	// undo names the change that the request has made to its task.
	undo string
}

// undoable notes the outcome of a write, so that the answer can offer to take it back.
func (r *request) undoable(task wire.Task, err error) error {
	if err == nil {
		r.undo = views.Undoing(task)
	}
	return err
}

func (r *request) readForm() error {
	if r.Method != http.MethodPost {
		return nil
	}
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.TooLarge("too_large", "that is more text than one form can carry; shorten it")
	}
	if err != nil {
		return fault.Unreadable("unreadable_form", "the form could not be read; reload the page, and try again")
	}
	return nil
}

func (r *request) param(name string) string { return chi.URLParam(r.Request, name) }

// id is the plan, task, run or token in the path.
func (r *request) id() string { return r.param("id") }

func (r *request) task() tasks.Ref { return tasks.Ref{ID: r.id()} }

func (r *request) query(name string) string { return r.URL.Query().Get(name) }

func (r *request) paging() wire.Paging { return wire.Paging{Cursor: r.query("cursor")} }

func (r *request) fromScript() bool { return r.Header.Get("HX-Request") == "true" }

// text returns a field of the form.
func (r *request) text(name string) string { return unixLines(r.PostForm.Get(name)) }

// Browsers rewrite line breaks, both when they show a field and when they send it.
var unixLines = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

// edited returns a field of the form, unless it is still as the page showed it.
func (r *request) edited(name string) wire.Optional[string] {
	if !r.PostForm.Has(name) || r.PostForm.Has("was."+name) && r.text(name) == r.text("was."+name) {
		return wire.Optional[string]{}
	}
	return wire.Set(r.text(name))
}

// once returns a context under which the form takes effect once, however often it is sent. A form that is
// changed and sent again, as after Back, is another write.
func (r *request) once() context.Context {
	if r.text("nonce") == "" {
		return r.Context()
	}
	sum := sha256.Sum256([]byte(r.URL.Path + "?" + r.PostForm.Encode()))
	return journal.WithKey(r.Context(), "form "+hex.EncodeToString(sum[:]), sum[:])
}

// wholeNumber reads a field in which nothing means 0.
func wholeNumber(field, text string) (int, error) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, fault.Invalid(field, "invalid_value", "must be a whole number")
	}
	return n, nil
}

// expiry reads expires_at, which a form gives as a number of days.
func (r *request) expiry() (*time.Time, error) {
	days, err := wholeNumber("expires_at", r.text("expires_at"))
	if err != nil || days == 0 {
		return nil, err
	}
	return new(time.Now().AddDate(0, 0, min(max(days, -1), math.MaxInt16))), nil
}

func (r *request) visit() auth.Visit {
	return auth.Visit{Address: gate.Address(r.Request), Browser: r.UserAgent()}
}
