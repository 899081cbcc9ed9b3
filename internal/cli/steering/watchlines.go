package steering

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// describeEvent puts an event in words, or returns "" if it is of no interest to a person.
func describeEvent(event wire.Event) string {
	var status string
	readField(event.Set, "status", &status)
	switch event.Type {
	case wire.TaskCreated:
		return fmt.Sprintf("%s created it in %s", event.Actor, status)
	case wire.TaskMoved, wire.TaskUpdated:
		return describeChange(event, status)
	case wire.TaskArchived, wire.PlanArchived:
		if task, _ := (wire.Task{}).With(event.Set); task.ClosedAs != "" {
			return event.Actor + " closed it as " + say.Archived(task)
		}
		return event.Actor + " archived it"
	case wire.TaskRestored, wire.PlanRestored:
		return event.Actor + " restored it"
	case wire.PlanCreated:
		return event.Actor + " created it"
	case wire.PlanUpdated:
		if eventData[wire.PlanSettings](event).Paused {
			return event.Actor + " changed its settings; it is paused"
		}
		return event.Actor + " changed its settings"
	case wire.CommentAdded:
		return event.Actor + " commented: " + eventData[wire.Comment](event).Body
	case wire.CommentEdited:
		return event.Actor + " edited a comment: " + eventData[wire.Comment](event).Body
	case wire.WholeRequested:
		return event.Actor + " asked for a feature to be checked again"
	case wire.CommentDeleted:
		return event.Actor + " deleted a comment"
	case wire.ThreadsStarted, wire.ThreadsWithdrawn, wire.ThreadReplied, wire.ThreadResolved, wire.ThreadReopened:
		return event.Actor + " " + say.ThreadDeed(event.Type, eventData[wire.ThreadEvent](event))
	case wire.RunStarted, wire.RunNoted, wire.RunEnded, wire.RunHandedOff:
		return describeRun(event.Type, eventData[wire.RunEvent](event))
	}
	if slices.Contains(wire.MessageTypes, event.Type) {
		return eventData[wire.Message](event).Says()
	}
	if did, ok := docVerbs[event.Type]; ok {
		doc := eventData[wire.DocEvent](event)
		return fmt.Sprintf("%s %s %s, revision %d", event.Actor, did, doc.Name, doc.Revision)
	}
	return ""
}

var docVerbs = map[wire.EventType]string{
	wire.DocUpdated: "wrote", wire.DocDeleted: "deleted", wire.DocRestored: "restored", wire.DocReviewRequested: "asked for a review of",
	wire.DocApproved: "approved", wire.DocChangesRequested: "asked for changes to", wire.DocApplied: "applied", wire.SessionPlanUpdated: "updated",
}

func describeChange(event wire.Event, status string) string {
	var did, edited []string
	var block *wire.Block
	readField(event.Set, "blocked", &block)
	switch {
	case block != nil && block.Reason != "":
		did = append(did, "blocked it: "+block.Reason)
	case status != "":
		did = append(did, "moved it to "+status)
	}
	for _, name := range command.EditableFields {
		if event.Set[name] != nil {
			edited = append(edited, name)
		}
	}
	if len(edited) > 0 {
		did = append(did, "changed "+strings.Join(edited, ", "))
	}
	if len(did) > 0 {
		return event.Actor + " " + strings.Join(did, " and ")
	}
	var now, was *wire.TaskWork
	readField(event.Set, "work", &now)
	readField(event.Was, "work", &was)
	if now != nil && was != nil && now.MovedTo != "" && now.MovedTo != was.MovedTo {
		return "its branch has moved on to " + say.Commit(now.MovedTo)
	}
	if names := board.CollidesWithWords(collisionsIn(event.Set)); names != "" {
		return "it collides with " + names
	}
	var state string
	readField(event.Set, "state", &state)
	if state != "" {
		return "now " + state
	}
	return ""
}

func collisionsIn(fields wire.Fields) (task wire.Task) {
	readField(fields, "collisions", &task.Collisions)
	return task
}

func describeRun(kind wire.EventType, run wire.RunEvent) string {
	switch kind {
	case wire.RunStarted:
		return fmt.Sprintf("%s started %s", run.Agent, command.RunName(run.Kind, run.Attempt))
	case wire.RunNoted:
		return run.Agent + " says: " + run.Note
	case wire.RunHandedOff:
		if run.Commit == "" {
			return ""
		}
		return fmt.Sprintf("%s saved the work of attempt %d as %s", run.Agent, run.Attempt, say.Commit(run.Commit))
	}
	text := fmt.Sprintf("%s by %s ended: %s", command.RunName(run.Kind, run.Attempt), run.Agent, command.OutcomeName(run.Kind, run.Outcome))
	if wire.WaitedToLand(run.Kind, run.Outcome) && run.WaitS > 0 {
		text += ", tried again in " + command.Duration(time.Duration(run.WaitS)*time.Second)
	}
	if run.Unchanged {
		text += ", nothing changed"
	}
	if run.GaveUp {
		text += ", gave up"
	}
	if run.Error != "" {
		text += ": " + run.Error
	}
	return text
}

func eventData[T any](event wire.Event) (data T) {
	_ = json.Unmarshal(event.Data, &data) // a line with a blank in it is better than a watch that stops
	return data
}
