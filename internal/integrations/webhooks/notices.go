package webhooks

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// The kinds of notice that the formats for chats post.
const (
	noticeBlocked    = "blocked"
	noticePermission = "permission"
	noticeReview     = "review"
	noticePaused     = "paused"
	noticeCap        = "cap"
	noticeDigest     = "digest"
)

var noticeKinds = []string{noticeBlocked, noticePermission, noticeReview, noticePaused, noticeCap, noticeDigest}

// quoted returns a user's text as part of one line. chatMessage keeps it from being read as markup.
func quoted(text string) string { return say.Cut(strings.Join(strings.Fields(text), " "), 300) }

// notice returns the message for an event that needs a person.
func (s *Service) notice(ctx context.Context, h hook, plan journal.Plan, event wire.Event) (none message, err error) {
	if event.Type == wire.DocReviewRequested && h.wants(noticeReview) {
		var doc wire.DocEvent
		err := json.Unmarshal(event.Data, &doc)
		text := fmt.Sprintf("%s asks for a review of the document %s", quoted(event.Actor), quoted(doc.Name))
		return chatMessage(h, plan, noticeReview, text, "/plans/"+plan.ID+"/docs/"+doc.Name), err
	}
	var task wire.Task
	if !board.HasAny(event.Set, "state", "review", "landing") {
		return none, nil
	}
	if task, err = task.With(event.Set); err != nil || task.AgentReview().ComesFirst() {
		return none, err
	}
	if event.Set["state"] == nil && leavesReviewAgent(event, task) {
		task.State = wire.StateReview
	}
	kind, news := noticeReview, "is ready for review"
	if event.Set["state"] == nil && event.Set["landing"] != nil && task.Work != nil && task.Work.Differs {
		task.State, news = wire.StateReview, "needs another review, since an update has altered its own change"
	}
	if detail := task.AgentReview().Detail; detail != "" {
		news += ". " + quoted(detail)
	}
	if task.State == wire.StateBlocked {
		if kind, news = noticeBlocked, "is blocked"; task.Blocked != nil && task.Blocked.Reason != "" {
			news += ": " + quoted(task.Blocked.Reason)
		}
	}
	if task.State != wire.StateBlocked && task.State != wire.StateReview || !h.wants(kind) {
		return none, nil
	}
	var named struct {
		Number   int    `db:"number"`
		Title    string `db:"title"`
		Relands  bool   `db:"relands"`
		Accepted bool   `db:"accepted"`
	}
	_, err = s.db.Find(ctx, &named, `
		SELECT number, title, coalesce(work ->> 'accepted', '') <> '' AS accepted, coalesce((
			SELECT kind = 'land' AND outcome <> 'completed' FROM runs WHERE task_id = $1 AND started_at <= $2 ORDER BY ordinal DESC LIMIT 1
		), false) AS relands
		FROM tasks WHERE id = $1`, event.TaskID, event.At)
	if kind == noticeReview && (task.Landing != nil || named.Relands || named.Accepted && endsStop(event)) { // it waits for a lander, not a person
		return none, err
	}
	return chatMessage(h, plan, kind, fmt.Sprintf("%s %s %s", board.Ref(named.Number), quoted(named.Title), news), "/tasks/"+event.TaskID), err
}

// endsStop reports whether an event frees a task that its stack had blocked. Such a task keeps any approval.
func endsStop(event wire.Event) bool {
	was, err := wire.Task{}.With(event.Was)
	return err == nil && was.Stack != nil && was.Stack.Stop != nil
}

// leavesReviewAgent reports whether an event passes a task from the review agent to people. now has what the event set.
func leavesReviewAgent(event wire.Event, now wire.Task) bool {
	was, err := wire.Task{}.With(event.Was)
	return err == nil && was.AgentReview().ComesFirst() && !now.Archived
}

// digestText returns "" for a day on which there is nothing to tell.
func digestText(digest wire.Digest) string {
	const named = 10
	var lines []string
	for _, part := range []struct {
		heading string
		wire.DigestPart
	}{{"Finished", digest.Finished}, {"Failed", digest.Failed}, {"Waiting for a person", digest.Waiting}, {"Landing", digest.Landing}} {
		if part.Count > 0 {
			lines = append(lines, fmt.Sprintf("%s: %d", part.heading, part.Count))
		}
		for _, item := range part.Items[:min(len(part.Items), named)] {
			lines = append(lines, fmt.Sprintf("  %s %s", board.Ref(item.Number), quoted(say.Cut(item.Title, 80))))
		}
		if part.Count > named {
			lines = append(lines, fmt.Sprintf("  and %d more", part.Count-named))
		}
	}
	if digest.Runs > 0 {
		cost := "of unknown cost"
		if spent := digest.Cost(); spent.CostUSD != nil {
			cost = "costing " + say.CostInFull(spent)
		}
		lines = append(lines, fmt.Sprintf("Runs: %d, %s", digest.Runs, cost))
	}
	if digest.CapReached != "" {
		lines = append(lines, "Agents take no more cards today: "+digest.CapReached)
	}
	if len(lines) == 0 {
		return ""
	}
	return "the last 24 hours\n" + strings.Join(lines, "\n")
}
