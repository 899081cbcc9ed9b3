package runs

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/wire"
)

// news sorts a plan's events for a dispatcher. Most, such as a new title or a comment, mean nothing to a claim.
type news struct {
	// offered tells of an event that may have put a task in the queue.
	offered chan struct{}
	// released tells of one that may have freed a task that was in the queue already.
	released chan struct{}
}

// claimFields are those of a task that can hold back a claim: of that task or, by a WIP limit, of another.
var claimFields = []string{
	"state", "column_id", "archived", "assignee", "capabilities", "resources", "workspace", "labels",
	"check", "needs_review", "planning", "retry", "landing", "model",
}

// releasingTypes are the events that can give back a resource, or room under a cap.
var releasingTypes = slices.Concat([]wire.EventType{wire.RunEnded, wire.ResourceUpdated, wire.TaskPurged}, wire.MessageTypes)

func newNews() *news {
	return &news{offered: make(chan struct{}, 1), released: make(chan struct{}, 1)}
}

func (n *news) offers() <-chan struct{} {
	if n == nil {
		return nil
	}
	return n.offered
}

// releases are of interest only while a task is held back.
func (n *news) releases(heldBack bool) <-chan struct{} {
	if !heldBack {
		return nil
	}
	return n.released
}

func (n *news) clear() {
	for _, c := range []chan struct{}{n.offered, n.released} {
		select {
		case <-c:
		default:
		}
	}
}

// gather reads events until ctx ends, or the log is reset.
func (n *news) gather(ctx context.Context, follower *feed.Follower) error {
	for {
		had := follower.Seq()
		batch, err := follower.Next(ctx)
		if fault.Is(err, fault.KindUnavailable) && ctx.Err() == nil {
			time.Sleep(awayPause)
			continue
		}
		if err != nil {
			return err
		}
		n.sort(batch.After(had))
	}
}

func (n *news) sort(entries []feed.Entry) {
	for _, entry := range entries {
		set := fieldsSet(entry)
		if strings.HasPrefix(string(entry.Type), "plan.") || queues(entry.Type, set) || asks(entry) {
			signal(n.offered)
			return // the look that follows sees the rest too
		}
		if slices.Contains(releasingTypes, entry.Type) || board.HasAny(set, claimFields...) {
			signal(n.released)
		}
	}
}

func fieldsSet(entry feed.Entry) wire.Fields {
	var event struct {
		Set wire.Fields `json:"set"`
	}
	if strings.HasPrefix(string(entry.Type), "task.") {
		_ = json.Unmarshal(entry.JSON, &event) // the server encoded it
	}
	return event.Set
}

// queues reports whether a change to a task can put it in the queue of a claim that has not seen it.
func queues(kind wire.EventType, set wire.Fields) bool {
	ready := string(set["state"]) == `"`+string(wire.StateReady)+`"`
	toLand := set["landing"] != nil && string(set["landing"]) != "null"
	handedOver := kind != wire.TaskCreated && set["assignee"] != nil
	var task wire.Task
	if review := set["review"]; review != nil {
		_ = json.Unmarshal(review, &task.Review) // the server encoded it
	}
	freedInReview := string(set["run"]) == "null" && set["state"] == nil // for a question, or for the review agent
	restacked := kind != wire.TaskCreated && set["stack"] != nil         // for an update, or to land
	return ready || restacked || freedInReview || toLand || handedOver || task.AgentReview().Claimable() || kind == wire.TaskRestored
}

// asks reports whether an event is a question for an agent.
func asks(entry feed.Entry) bool {
	var event struct {
		Comment wire.Comment `json:"data"`
	}
	return entry.Type == wire.CommentAdded && json.Unmarshal(entry.JSON, &event) == nil && event.Comment.Asks != ""
}
