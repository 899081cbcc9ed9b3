package door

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
	"github.com/planboard-dev/planboard/wire"
)

// Request is a request whose form has been read, and its caller once that is known.
type Request struct {
	*http.Request
	By auth.Actor
	// Undo names the change that the request has made to a task.
	Undo    string
	receipt string
}

func (r *Request) readForm() error {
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
	r.takeReceipt()
	return nil
}

func (r *Request) Param(name string) string { return chi.URLParam(r.Request, name) }

// ID is the plan, task, run or token in the path.
func (r *Request) ID() string { return r.Param("id") }

func (r *Request) Task() tasks.Ref { return tasks.Ref{ID: r.ID()} }

// TaskAsShown names the task at the version that the page showed, so that a click cannot act on work that
// the reader has not seen.
func (r *Request) TaskAsShown() tasks.Ref {
	ref := r.Task()
	if version, err := strconv.ParseInt(r.Text("version"), 10, 64); err == nil {
		ref.Versions = []int64{version}
	}
	return ref
}

func (r *Request) Query(name string) string { return r.URL.Query().Get(name) }

func (r *Request) Paging() wire.Paging { return wire.Paging{Cursor: r.Query("cursor")} }

func (r *Request) FromScript() bool { return r.Header.Get("HX-Request") == "true" }

// Text returns a field of the form.
func (r *Request) Text(name string) string { return UnixLines(r.PostForm.Get(name)) }

// Browsers rewrite line breaks, both when they show a field and when they send it.
var UnixLines = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

// Edited returns a field of the form, unless it is still as the page showed it.
func (r *Request) Edited(name string) wire.Optional[string] {
	if !r.PostForm.Has(name) || r.PostForm.Has("was."+name) && r.Text(name) == r.Text("was."+name) {
		return wire.Optional[string]{}
	}
	return wire.Set(r.Text(name))
}

// Once returns a context under which the form takes effect once, however often it is sent. A form that is
// changed and sent again, as after Back, is another write.
func (r *Request) Once() context.Context {
	if r.Text("nonce") == "" {
		return r.Context()
	}
	sum := sha256.Sum256([]byte(r.URL.Path + "?" + r.PostForm.Encode()))
	return journal.WithKey(r.Context(), "form "+hex.EncodeToString(sum[:]), sum[:])
}

// Expiry reads expires_at, which a form gives as a number of days.
func (r *Request) Expiry() (*time.Time, error) {
	days, err := ReadWholeNumber("expires_at", r.Text("expires_at"))
	if err != nil || days == 0 {
		return nil, err
	}
	return new(time.Now().AddDate(0, 0, min(max(days, -1), math.MaxInt16))), nil
}

func (r *Request) Visit() auth.Visit {
	return auth.Visit{Address: gate.Address(r.Request), Browser: r.UserAgent()}
}
