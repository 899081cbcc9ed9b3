package ui

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

const needsInPage = 30

func (d door) showInbox(w http.ResponseWriter, r *request) error {
	box, err := d.app.Inbox.Read(r.Context(), r.by, r.today())
	if err != nil {
		return err
	}
	needs := make([]views.Need, min(len(box.Items), needsInPage))
	for i := range needs {
		if needs[i], err = d.readNeed(r, box.Items[i]); err != nil {
			return err
		}
	}
	if r.fromScript() {
		return render(w, r, http.StatusOK, views.InboxItems(needs, len(box.Items)))
	}
	return render(w, r, http.StatusOK, views.InboxPage(needs, len(box.Items)))
}

func (d door) readNeed(r *request, item wire.InboxItem) (views.Need, error) {
	need := views.Need{InboxItem: item}
	switch item.Kind {
	case wire.InboxReview, wire.InboxGaveUp:
		latest, err := d.app.Runs.Latest(r.Context(), r.by, item.TaskID, 1)
		if len(latest) > 0 {
			need.Run = &latest[0]
		}
		return need, err
	case wire.InboxPlan:
		doc, err := d.app.Docs.Get(r.Context(), r.by, documents.Ref{PlanID: item.PlanID, Name: item.Doc})
		if need.Text, need.Version = doc.Content, int64(doc.Revision); !fault.Is(err, fault.KindNotFound) {
			return need, err
		}
	}
	return need, nil
}

// settle acts on an item that is still in the reader's inbox, as the page showed it.
func (d door) settle(w http.ResponseWriter, r *request) error {
	box, err := d.app.Inbox.Read(r.Context(), r.by, r.today())
	if err != nil {
		return err
	}
	i := slices.IndexFunc(box.Items, func(item wire.InboxItem) bool { return item.ID == r.text("item") })
	if i < 0 {
		return fault.Conflict("settled", "that has just been settled, or has changed, so nothing was done")
	}
	if err := d.act(r, box.Items[i]); err != nil {
		return inPageWords(err)
	}
	if r.fromScript() {
		return d.showInbox(w, r)
	}
	return d.redirect(w, "/inbox")
}

func (d door) act(r *request, item wire.InboxItem) (err error) {
	ctx, text := r.once(), r.text("text")
	version, _ := strconv.Atoi(r.text("version"))
	task, doc := tasks.Ref{ID: item.TaskID, Versions: []int64{int64(version)}}, documents.Ref{PlanID: item.PlanID, Name: item.Doc}
	switch action := r.text("action"); {
	case action == "dismiss":
		err = d.app.Inbox.Dismiss(ctx, r.by, item.ID)
	case action == "approve" && item.Kind == wire.InboxPlan:
		_, err = d.app.Docs.Approve(ctx, r.by, doc, wire.DocApproval{Revision: version, Comment: text})
	case action == "request-changes" && item.Kind == wire.InboxPlan:
		_, err = d.app.Docs.RequestChanges(ctx, r.by, doc, wire.DocChangeRequest{Revision: version, Comment: text})
	case action == "approve":
		_, err = d.app.Tasks.Approve(ctx, r.by, task, wire.ReviewComment{Comment: text})
	case action == "request-changes":
		_, err = d.app.Tasks.RequestChanges(ctx, r.by, task, wire.ReviewComment{Comment: text})
	case action == "answer" && strings.TrimSpace(text) == "":
		err = input.CheckFilled("text", text)
	case action == "answer", action == "retry":
		_, err = d.app.Tasks.Unblock(ctx, r.by, task, wire.Reason{Reason: text})
	case action == "postpone":
		tomorrow := r.readerNow().AddDate(0, 0, 1).Format(time.DateOnly)
		_, err = d.app.Tasks.Update(ctx, r.by, task, wire.TaskPatch{TaskFields: wire.TaskFields{Due: wire.Set(tomorrow)}})
	case action == "finish":
		err = d.finish(ctx, r.by, item.PlanID, task)
	default:
		err = errDamagedForm()
	}
	return err
}

func (d door) finish(ctx context.Context, by auth.Actor, planID string, task tasks.Ref) error {
	plan, err := d.app.Plans.Get(ctx, by, planID)
	if err != nil {
		return err
	}
	done, found := board.Columns(plan.Columns).FirstOf(wire.KindDone)
	if !found {
		return fault.Conflict("no_column", "the plan has no done column to send it to; add one")
	}
	_, err = d.app.Tasks.Move(ctx, by, task, wire.Move{Status: done.ID})
	return err
}
