package door

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

func Render(w http.ResponseWriter, r *Request, status int, view templ.Component) error {
	return kit.Send(w, r.Request, status, kit.HTML, view)
}

func (d Door) Redirect(w http.ResponseWriter, route string) error {
	w.Header().Set("Location", d.Gate.Prefix()+route)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}

// Refuse describes a form that failed, for the page that shows it again.
func (d Door) Refuse(w http.ResponseWriter, r *Request, form string, err error) (_ kit.Refusal, status int) {
	f, status := d.Gate.Refuse(w, r.Request, err)
	field, _, _ := strings.Cut(f.Field, "[") // a list is typed in one field
	return kit.Refusal{Form: form, Typed: r.PostForm, Code: f.Code, Field: field, Message: kit.Sentence(f)}, status
}

// Outcome is refuse for a form that may also have succeeded.
func (d Door) Outcome(w http.ResponseWriter, r *Request, form string, err error) (_ kit.Refusal, status int) {
	if err == nil {
		return kit.Refusal{}, http.StatusOK
	}
	return d.Refuse(w, r, form, err)
}

// fail answers a request that has no form to show again. A script gets a sentence, to show as it likes.
func (d Door) fail(w http.ResponseWriter, r *Request, err error) {
	f, status := d.Gate.Refuse(w, r.Request, err)
	switch {
	case r.FromScript():
		http.Error(w, kit.SentenceApart(f), status)
	case f.Kind == fault.KindUnauthenticated && r.Header.Get("Authorization") == "" && r.Header.Get("Upgrade") == "":
		route := "/signin"
		if next := d.pageOf(r); next != "/" {
			route += "?next=" + url.QueryEscape(next)
		}
		_ = d.Redirect(w, route)
	default:
		_ = Render(w, r, status, kit.Failure(failureTitle(f.Kind), kit.SentenceApart(f))) // there is nothing simpler to fall back on
	}
}

// pageOf returns the route to come back to: the page that was asked for, or that has the form and so its draft.
func (d Door) pageOf(r *Request) string {
	if r.Method == http.MethodGet {
		return r.URL.RequestURI()
	}
	from, err := url.Parse(r.Referer())
	if err != nil {
		return "/"
	}
	return cmp.Or(strings.TrimPrefix(from.RequestURI(), d.Gate.Prefix()), "/")
}

func failureTitle(kind fault.Kind) string {
	switch kind {
	case fault.KindNotFound:
		return "Not found"
	case fault.KindUnauthenticated, fault.KindForbidden:
		return "Not allowed"
	case fault.KindUnavailable:
		return "Unavailable for now"
	default:
		return "That did not work"
	}
}

// InPageWords rewords the refusal of a stale click, since a reader of the page sees no versions.
func InPageWords(err error) error {
	if fault.Is(err, fault.KindStale) {
		return fault.Stale("stale_version", "the card changed just before your click, so nothing was done; look at it again")
	}
	return err
}

// ToApprove returns the task that a page approves. If the page showed a commit, that says what the reader saw, and
// the version need not.
func ToApprove(shown tasks.Ref, commit string) tasks.Ref {
	if commit != "" && commit != wire.NoCommit {
		shown.Versions = nil
	}
	return shown
}

func (d Door) ToDoc(w http.ResponseWriter, doc wire.DocInfo) error {
	return d.Redirect(w, "/plans/"+doc.PlanID+"/docs/"+doc.Name)
}
