package door

import (
	"maps"
	"net/http"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/views/kit"
)

// A script keeps what was typed in a form until the server says that it has it. For a form that is sent as a plain
// POST, it adds a receipt, which comes back in a cookie if the form is accepted.
const (
	receiptField   = "receipt"
	receiptCookie  = "planboard_receipt"
	receiptSeconds = 60
)

var receiptPattern = regexp.MustCompile(`^[\d-]{1,64}$`)

// takeReceipt keeps it out of the form, which is the same form whatever its receipt.
func (r *Request) takeReceipt() {
	if receipt := r.PostForm.Get(receiptField); receiptPattern.MatchString(receipt) && !r.FromScript() {
		r.receipt = receipt
	}
	r.PostForm.Del(receiptField)
}

// withReceipt returns a writer that sends the request's receipt with any answer but a refusal.
func (d Door) withReceipt(w http.ResponseWriter, r *Request) http.ResponseWriter {
	if r.receipt == "" {
		return w
	}
	secure := strings.HasPrefix(d.Gate.URL(r.Request, ""), "https:")
	return receiptWriter{w, &http.Cookie{Name: receiptCookie, Value: r.receipt, Path: "/", MaxAge: receiptSeconds, Secure: secure, SameSite: http.SameSiteLaxMode}}
}

type receiptWriter struct {
	http.ResponseWriter
	receipt *http.Cookie
}

func (w receiptWriter) WriteHeader(status int) {
	if status < http.StatusBadRequest {
		http.SetCookie(w, w.receipt)
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w receiptWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Ask answers a form with a question, in place of doing what it says.
func Ask(w http.ResponseWriter, r *Request, question kit.Question) error {
	form := maps.Clone(r.PostForm)
	form.Set(receiptField, r.receipt)
	return Render(w, r, http.StatusConflict, kit.QuestionPage(question, r.URL.RequestURI(), form))
}

// Agreed reports whether the form is the answer to a question.
func (r *Request) Agreed() bool { return r.Text("agreed") == "true" }
