package inbox

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/notify/watch"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/views/card"
	views "github.com/planboard-dev/planboard/views/inbox"
	"github.com/planboard-dev/planboard/wire"
)

const needsInPage = 30

func queryOf(r *door.Request) wire.InboxQuery {
	return wire.InboxQuery{Today: r.Today(), Sort: wire.InboxSort(r.Query("sort")), Mine: r.Query("mine") != "false"}
}

func (h handlers) showInbox(w http.ResponseWriter, r *door.Request) error {
	query := queryOf(r)
	box, err := h.App.Inbox.Find(r.Context(), r.By, query)
	if err != nil {
		return err
	}
	needs := make([]views.Need, min(len(box.Items), needsInPage))
	for i := range needs {
		if needs[i], err = h.readNeed(r, box.Items[i]); err != nil {
			return err
		}
		if needs[i], err = h.withCost(r, needs[i]); err != nil {
			return err
		}
	}
	list := views.List{Query: query, Needs: needs, Total: len(box.Items)}
	if query.Mine && list.Total == 0 {
		everyones, err := h.App.Inbox.Read(r.Context(), r.By, query.Today)
		if err != nil {
			return err
		}
		list.Others = len(everyones.Items)
	}
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.Items(list))
	}
	return door.Render(w, r, http.StatusOK, views.Page(list))
}

func (h handlers) readNeed(r *door.Request, item wire.InboxItem) (views.Need, error) {
	need := views.Need{InboxItem: item}
	switch item.Kind {
	case wire.InboxPermission:
		return h.withRequest(r, need)
	case wire.InboxReview:
		return h.readReview(r, need)
	case wire.InboxOverdue: // marking it as done approves it, if it is in review
		review, err := h.readReview(r, need)
		if err != nil || board.AwaitsVerdict(review.Task) {
			return review, err
		}
	case wire.InboxGaveUp:
		return h.withLastRun(r, need)
	case wire.InboxPlan:
		doc, err := h.App.Docs.Get(r.Context(), r.By, documents.Ref{PlanID: item.PlanID, Name: item.Doc})
		if need.Text, need.Version = doc.Content, int64(doc.Revision); !fault.Is(err, fault.KindNotFound) {
			return need, err
		}
	}
	return need, nil
}

// readReview takes the commit and the attempt from one reading of the card, so that they agree.
func (h handlers) readReview(r *door.Request, need views.Need) (_ views.Need, err error) {
	if need.Task, err = h.App.Queries.Brief(r.Context(), r.By, need.TaskID); err != nil {
		return need, err
	}
	need.Commit, need.MovedTo = need.Task.ReviewedCommit(), board.MovedTo(need.Task)
	if need.Commit == "" {
		return h.withLastRun(r, need)
	}
	need.Run, err = h.App.Runs.Reviewed(r.Context(), need.Task)
	if need.Run != nil && need.Task.PullRequest != nil {
		need.Run.PullRequestURL = "" // it would open a second
	}
	return need, err
}

func (h handlers) withLastRun(r *door.Request, need views.Need) (views.Need, error) {
	latest, err := h.App.Runs.Latest(r.Context(), r.By, need.TaskID, board.MaxAnswers+2)
	// A review or an answer is about the work before it.
	if i := slices.IndexFunc(latest, func(run wire.Run) bool { return run.Kind == wire.RunWork || run.Kind == wire.RunLand }); i >= 0 {
		need.Run = &latest[i]
	}
	return need, err
}

// withCost adds the card's total to an item that shows one of its attempts.
func (h handlers) withCost(r *door.Request, need views.Need) (views.Need, error) {
	if need.Run == nil {
		return need, nil
	}
	task, err := h.App.Queries.Brief(r.Context(), r.By, need.TaskID)
	if err != nil {
		return need, err
	}
	cost, err := h.App.Costs.OfTask(r.Context(), r.By, task.ID)
	need.Cost, need.OverBudget = card.CostWords(task, cost), board.OverBudget(task, cost)
	return need, err
}

func (h handlers) withRequest(r *door.Request, need views.Need) (views.Need, error) {
	requests, err := h.App.Runs.Requests(r.Context(), r.By, need.RunID)
	if i := slices.IndexFunc(requests, func(step wire.Step) bool { return step.ID == need.StepID }); i >= 0 {
		need.Request = &requests[i]
	}
	return need, err
}

// settle acts on an item that is still in the reader's inbox, as the page showed it.
func (h handlers) settle(w http.ResponseWriter, r *door.Request) error {
	box, err := h.App.Inbox.Find(r.Context(), r.By, wire.InboxQuery{Today: r.Today(), Mine: queryOf(r).Mine})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(box.Items, func(item wire.InboxItem) bool { return item.ID == r.Text("item") })
	if i < 0 && r.Text("action") == "approve" {
		i = slices.IndexFunc(box.Items, func(item wire.InboxItem) bool { return hasOtherWork(item, r) })
	}
	if i < 0 {
		return fault.Conflict("settled", "that has just been settled, or has changed, so nothing was done")
	}
	if err := h.act(r, box.Items[i]); err != nil {
		return door.InPageWords(err)
	}
	if r.FromScript() {
		return h.showInbox(w, r)
	}
	return h.Redirect(w, views.Path(queryOf(r)))
}

// hasOtherWork reports whether an item is a later review of the card that the page showed, with another commit. Approving
// it is refused, in words that say so.
func hasOtherWork(item wire.InboxItem, r *door.Request) bool {
	shown := r.Text("commit")
	return item.Kind == wire.InboxReview && item.TaskID == r.Text("task") && shown != "" && shown != cmp.Or(item.Commit, wire.NoCommit)
}

func (h handlers) act(r *door.Request, item wire.InboxItem) (err error) {
	ctx, text := r.Once(), r.Text("text")
	version, _ := strconv.Atoi(r.Text("version"))
	task, doc := tasks.Ref{ID: item.TaskID, Versions: []int64{int64(version)}}, documents.Ref{PlanID: item.PlanID, Name: item.Doc}
	switch action := r.Text("action"); {
	case action == "dismiss":
		err = h.App.Inbox.Dismiss(ctx, r.By, item.ID)
	case action == "unwatch":
		err = h.App.Watch.Stop(ctx, r.By, item.TaskID, watch.Me)
	case action == "reply":
		_, err = h.App.Tasks.Comment(ctx, r.By, tasks.Ref{ID: item.TaskID}, wire.NewComment{Body: text})
	case item.Kind == wire.InboxPermission:
		_, err = h.App.Runs.AnswerStep(ctx, r.By, item.RunID, item.StepID, wire.NewStepAnswer{Option: r.Text("option")})
	case action == "approve" && item.Kind == wire.InboxPlan:
		_, err = h.App.Docs.ApproveUnseen(ctx, r.By, doc, wire.DocApproval{Revision: version, Comment: text})
	case action == "request-changes" && item.Kind == wire.InboxPlan:
		_, err = h.App.Docs.RequestChanges(ctx, r.By, doc, wire.DocChangeRequest{Revision: version, Comment: text})
	case action == "approve":
		commit := r.Text("commit")
		_, err = h.App.Tasks.Approve(ctx, r.By, door.ToApprove(task, commit), wire.ReviewComment{Commit: commit, Comment: text})
	case action == "take-branch":
		_, err = h.App.Tasks.TakeBranch(ctx, r.By, task)
	case action == "request-changes":
		commit := r.Text("commit")
		_, err = h.App.Tasks.RequestChanges(ctx, r.By, door.ToApprove(task, commit), wire.ReviewComment{Commit: commit, Comment: text})
	case action == "answer" && strings.TrimSpace(text) == "":
		err = input.CheckFilled("text", text)
	case action == "answer", action == "retry":
		_, err = h.App.Tasks.Unblock(ctx, r.By, task, wire.Reason{Reason: text})
	case action == "postpone":
		tomorrow := r.ReaderNow().AddDate(0, 0, 1).Format(time.DateOnly)
		_, err = h.App.Tasks.Update(ctx, r.By, task, wire.TaskPatch{TaskFields: wire.TaskFields{Due: wire.Set(tomorrow)}})
	case action == "finish":
		err = h.finish(ctx, r.By, item.PlanID, task, r.Text("commit"))
	default:
		err = door.ErrDamagedForm()
	}
	return err
}

func (h handlers) finish(ctx context.Context, by auth.Actor, planID string, task tasks.Ref, commit string) error {
	plan, err := h.App.Plans.Get(ctx, by, planID)
	if err != nil {
		return err
	}
	done, found := board.Columns(plan.Columns).FirstOf(wire.KindDone)
	if !found {
		return fault.Conflict("no_column", "the plan has no done column to send it to; add one")
	}
	_, err = h.App.Tasks.Move(ctx, by, door.ToApprove(task, commit), wire.Move{Status: done.ID, Commit: commit})
	return err
}
