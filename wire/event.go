package wire

import (
	"encoding/json"
	"maps"
	"time"
)

// EventType names what happened. Readers skip types that they do not know.
type EventType string

// The types of event.
const (
	PlanCreated    EventType = "plan.created"
	PlanUpdated    EventType = "plan.updated"
	PlanArchived   EventType = "plan.archived"
	PlanRestored   EventType = "plan.restored"
	TaskCreated    EventType = "task.created"
	TaskUpdated    EventType = "task.updated"
	TaskMoved      EventType = "task.moved"
	TaskArchived   EventType = "task.archived"
	TaskRestored   EventType = "task.restored"
	CommentAdded   EventType = "comment.added"
	CommentEdited  EventType = "comment.edited"
	CommentDeleted EventType = "comment.deleted"
	RunStarted     EventType = "run.started"
	RunNoted       EventType = "run.noted"
	RunEnded       EventType = "run.ended"
	RunHandedOff   EventType = "run.handed_off"
)

// EventTypes lists every type of event.
var EventTypes = []EventType{
	PlanCreated, PlanUpdated, PlanArchived, PlanRestored, TaskCreated, TaskUpdated, TaskMoved, TaskArchived,
	TaskRestored, CommentAdded, RunStarted, RunNoted, RunEnded, RunHandedOff,
	DocUpdated, DocDeleted, DocRestored, DocReviewRequested, DocApproved, DocChangesRequested, DocApplied, SessionPlanUpdated, WholeRequested,
	CommentEdited, CommentDeleted, AttachmentAdded, AttachmentRemoved,
	ThreadsStarted, ThreadsWithdrawn, ThreadReplied, ThreadResolved, ThreadReopened,
	MilestoneCreated, MilestoneUpdated, MilestoneClosed, MilestoneReopened, MilestoneDeleted,
	PlanImported, PlanImportUndone, TaskPurged, TaskBlanked,
	TaskOffer, TaskBid, TaskAssignment, ResourceRequest, ResourceGrant, StatusUpdate, PlanProposal, ResourceUpdated,
}

// Action says what was done to a task, where the fields that changed do not tell. Readers skip those that they do not know.
type Action string

// The actions.
const (
	ActionApprove          Action = "approve"
	ActionApprovePlan      Action = "approve_plan"
	ActionWithdrawApproval Action = "withdraw_approval"
	ActionRequestChanges   Action = "request_changes"
	ActionBlock            Action = "block"
	ActionUnblock          Action = "unblock"
	ActionUndo             Action = "undo"
	ActionTransfer         Action = "transfer"
	ActionEditColumns      Action = "edit_columns"
	ActionHandOff          Action = "hand_off"
	ActionTakeBranch       Action = "take_branch"
	ActionFollowForge      Action = "follow_forge"
	ActionFollowDeps       Action = "follow_deps"
	ActionNoteCollisions   Action = "note_collisions"
	ActionCarryOver        Action = "carry_over"
)

// Event is one entry in a plan's log. Laying each Set over its task, from seq 1, gives the board.
type Event struct {
	Seq       int64           `json:"seq" doc:"Counts 1, 2, 3 within the plan, with no gap."`
	PlanID    string          `json:"plan_id"`
	Type      EventType       `json:"type" doc:"Such as task.moved. Skip types that you do not know."`
	At        time.Time       `json:"at"`
	TaskID    string          `json:"task_id,omitempty"`
	Actor     string          `json:"actor"`
	ActorID   string          `json:"actor_id"`
	ActorKind ActorKind       `json:"actor_kind"`
	Action    Action          `json:"action,omitempty" doc:"What was done to the task, unless it was a plain move or edit: approve, approve_plan, withdraw_approval, request_changes, block, unblock, undo, transfer, edit_columns, hand_off, take_branch, follow_forge, follow_deps, note_collisions or carry_over. Skip actions that you do not know."`
	Set       Fields          `json:"set,omitzero" doc:"The new value of each task field that changed."`
	Was       Fields          `json:"was,omitzero" doc:"The old value of each."`
	Data      json.RawMessage `json:"data,omitempty" doc:"The plan's settings, for plan events; the comment, for comment events; a RunEvent, for run events; a DocEvent, for those of documents; a ThreadEvent, for those of threads; a MilestoneEvent, for those of milestones."`
}

// ReplacedDescription returns the description that a task had before the event, if the event changed that, or else "".
func (e Event) ReplacedDescription() (text string) {
	_ = json.Unmarshal(e.Was["description"], &text) // it fails only for an event that has none
	return text
}

// EditedComment is the data of comment.edited. That of comment.deleted is a Comment with no body.
type EditedComment struct {
	Comment
	OldBody string `json:"old_body"`
}

// RunEvent is the data of a run event.
type RunEvent struct {
	RunID       string  `json:"run_id"`
	Agent       string  `json:"agent"`
	Kind        RunKind `json:"kind,omitempty"`
	Attempt     int     `json:"attempt"`
	Note        string  `json:"note,omitempty"`
	Outcome     Outcome `json:"outcome,omitempty"`
	GaveUp      bool    `json:"gave_up,omitempty"`
	Error       string  `json:"error,omitempty" doc:"Its first 500 characters."`
	WaitS       int     `json:"wait_s,omitempty" doc:"How long its task waits before it is tried again."`
	Commit      string  `json:"commit,omitempty"`
	Unchanged   bool    `json:"unchanged,omitempty" doc:"Its work changes no file, or it had nothing to land."`
	PullRequest int     `json:"pull_request,omitempty" doc:"The pull request whose fate this landing records. Such a run has no run.started."`
}

// Fields holds some of a task's fields, by their JSON names.
type Fields map[string]json.RawMessage

// With returns the task with the given fields laid over it.
func (t Task) With(set Fields) (Task, error) {
	var fields Fields
	if err := recode(t, &fields); err != nil {
		return Task{}, err
	}
	maps.Copy(fields, set)
	var next Task
	err := recode(fields, &next)
	return next, err
}

func recode(from, to any) error {
	data, err := Encode(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}
