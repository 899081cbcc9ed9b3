package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/review"
	"github.com/planboard-dev/planboard/wire"
)

// A verdict leads to another page, and this cookie tells that page what was done.
const (
	verdictCookie  = "planboard_verdict"
	verdictFormat  = "%t %d %s"
	verdictSeconds = 60
)

// giveVerdict approves the work that the page showed, or sends it back, and leads to the next task that waits.
func (h handlers) giveVerdict(w http.ResponseWriter, r *door.Request) (err error) {
	in := wire.ReviewComment{Commit: r.Text("commit"), Comment: r.Text("comment")}
	if comments := r.Text("comments"); in.Commit == "" || comments != "" && json.Unmarshal([]byte(comments), &in.Comments) != nil {
		return door.ErrDamagedForm()
	}
	ref, verdict := door.ToApprove(r.TaskAsShown(), in.Commit), r.Text("verdict")
	switch verdict {
	case "approve":
		_, err = h.App.Tasks.Approve(r.Once(), r.By, ref, in)
	case "request-changes":
		_, err = h.App.Tasks.RequestChanges(r.Once(), r.By, ref, in)
	default:
		err = door.ErrDamagedForm()
	}
	if err != nil {
		return door.InPageWords(namingTheComment(err, in.Comments))
	}
	h.setVerdictCookie(w, fmt.Sprintf(verdictFormat, verdict == "approve", len(in.Comments), r.ID()), verdictSeconds)

	next := pageOf(r.ID())
	if waiting, _ := h.waiting(r); len(waiting) > 0 { // the verdict stands, even if the inbox cannot be read
		next = pageOf(waiting[0].TaskID)
	}
	if r.FromScript() {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, kit.Link(r.Context(), next)) // the reader has gone
		return nil
	}
	return h.Redirect(w, next)
}

// waiting returns the reviews in the reader's inbox.
func (h handlers) waiting(r *door.Request) ([]wire.InboxItem, error) {
	box, err := h.App.Inbox.Read(r.Context(), r.By, r.Today())
	return slices.DeleteFunc(box.Items, func(item wire.InboxItem) bool { return item.Kind != wire.InboxReview }), err
}

// namingTheComment rewords the refusal of one comment, so that the reader can find it.
func namingTheComment(err error, comments []wire.LineComment) error {
	f, isFault := errors.AsType[*fault.Error](err)
	if !isFault {
		return err
	}
	var i int
	var field string
	if n, _ := fmt.Sscanf(f.Field, "comments[%d].%s", &i, &field); n < 2 || i >= len(comments) {
		return err
	}
	why := "is on lines that the server does not have; remove it, and say it in the summary"
	if field == "body" || field == "suggestion" || f.Code == "too_many" {
		why = f.Detail
	}
	return fault.Invalid("", f.Code, "nothing was sent, since your comment on line %d of %s %s", comments[i].Line, say.Quote(comments[i].Path), why)
}

// takeVerdict returns the verdict that has just been given, once. It is nil if there is none, or if it cannot be read.
func (h handlers) takeVerdict(w http.ResponseWriter, r *door.Request) *views.Verdict {
	cookie, err := r.Cookie(verdictCookie)
	if err != nil {
		return nil
	}
	h.setVerdictCookie(w, "", -1)
	var given views.Verdict
	var taskID string
	if _, err := fmt.Sscanf(cookie.Value, verdictFormat, &given.Approved, &given.Comments, &taskID); err != nil {
		return nil
	}
	if given.Task, err = h.App.Queries.Brief(r.Context(), r.By, taskID); err != nil {
		return nil
	}
	waiting, err := h.waiting(r)
	if given.Waiting = len(waiting); err != nil {
		return nil
	}
	return &given
}

func (h handlers) setVerdictCookie(w http.ResponseWriter, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{Name: verdictCookie, Value: value, Path: h.Gate.Prefix() + "/tasks/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode})
}
