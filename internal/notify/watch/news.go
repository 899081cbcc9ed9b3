package watch

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/wire"
)

// An event can concern someone only if it has one of these types, or if its JSON matches this pattern.
var newsworthyTypes = []string{
	string(wire.CommentAdded), string(wire.ThreadsStarted), string(wire.ThreadReplied),
	string(wire.PlanUpdated), string(wire.DocReviewRequested), string(wire.DocChangesRequested),
}

const newsworthyText = `"(assignee|reviewer|review|landing)":|"state":"(review|blocked)"|@`

// event is the part of a wire.Event that says whom it concerns.
type event struct {
	At      time.Time `json:"at"`
	Actor   string    `json:"actor"`
	ActorID string    `json:"actor_id"`
	Set     fields    `json:"set"`
	Was     fields    `json:"was"`
}

type fields struct {
	State     wire.State    `json:"state"`
	Assignee  string        `json:"assignee"`
	Reviewer  *string       `json:"reviewer"`
	MadeByRun string        `json:"made_by_run"`
	Review    *wire.Review  `json:"review"`
	Landing   *wire.Landing `json:"landing"`
}

func (f fields) agentReviewsFirst() bool {
	return wire.Task{Review: f.Review}.AgentReview().ComesFirst()
}

// callsReviewer reports whether the event may have a task wait for a person anew, or for another person.
func (e event) callsReviewer(created bool) bool {
	stops := e.Set.State == wire.StateReview || e.Set.State == wire.StateBlocked
	leavesReviewAgent := e.Was.agentReviewsFirst() && !e.Set.agentReviewsFirst()
	losesApproval := e.Was.Landing != nil && e.Set.Landing == nil && e.Set.State == ""
	return stops || leavesReviewAgent || losesApproval || e.Set.Reviewer != nil && !created
}

// deed is one thing that someone did to a task. Its JSON is a row for deedRows.
type deed struct {
	TaskID   string    `json:"task_id"`
	Seq      int64     `json:"seq"`
	At       time.Time `json:"at"`
	Actor    string    `json:"actor"`
	ActorID  string    `json:"actor_id"`
	Assignee string    `json:"assignee,omitempty"`
	// RunID is the run that made a follow-up.
	RunID string `json:"run_id,omitempty"`
}

// news is what one page of a plan's log says.
type news struct {
	planID    string
	newsAfter int64

	// made are tasks that no run made, and spoken has makings and comments.
	made, followUps, spoken, assigned, calls []deed
	// mayMention are the tasks on which someone wrote an @.
	mayMention []string
	// importedAt is the seq that ends an import, or 0.
	importedAt int64
	// concernsAll is set by what is about no one task.
	concernsAll bool
}

func newNews(planID string, newsAfter int64) *news {
	return &news{planID: planID, newsAfter: newsAfter}
}

func (n *news) read(entry feed.Entry) {
	switch entry.Type {
	case wire.PlanImported:
		n.importedAt = entry.Seq
		return
	case wire.PlanUpdated, wire.DocReviewRequested, wire.DocChangesRequested:
		n.concernsAll = true
		return
	}
	var e event
	if entry.TaskID == "" || json.Unmarshal(entry.JSON, &e) != nil { // one that cannot be read must not stop all that follow
		return
	}
	d := deed{TaskID: entry.TaskID, Seq: entry.Seq, At: e.At, Actor: e.Actor, ActorID: e.ActorID, Assignee: e.Set.Assignee, RunID: e.Set.MadeByRun}
	switch {
	case entry.Type == wire.TaskCreated && d.RunID != "":
		n.followUps = append(n.followUps, d)
	case entry.Type == wire.TaskCreated:
		n.made, n.spoken = append(n.made, d), append(n.spoken, d)
	case entry.Type == wire.CommentAdded, entry.Type == wire.ThreadsStarted, entry.Type == wire.ThreadReplied:
		n.spoken = append(n.spoken, d)
	}
	if d.Assignee != "" {
		n.assigned = append(n.assigned, d)
	}
	if e.callsReviewer(entry.Type == wire.TaskCreated) {
		n.calls = append(n.calls, d)
	}
	if bytes.ContainsRune(entry.JSON, '@') {
		n.mayMention = append(n.mayMention, d.TaskID)
	}
}
