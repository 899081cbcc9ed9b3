package review

import (
	"encoding/json"
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/review/changes"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// maxVerdicts is how far back the caller's own review is looked for.
const maxVerdicts = 200

// lastReviewed returns the work that the caller last approved or sent back before the shown work came, or else the
// work that anyone did. It reads the log, so a verdict counts whichever door it came through.
func (v view) lastReviewed() (changes.Attempt, error) {
	if v.shown.Place <= 1 {
		return changes.Attempt{}, nil
	}
	var rows []store.EventRow
	err := v.q.Select(&rows, `
		SELECT body FROM events
		WHERE task_id = $1 AND type LIKE 'task.%' AND body::text ~ '"action":"(approve|request_changes)"'
		ORDER BY seq DESC LIMIT $2`, v.task.ID, maxVerdicts)
	if err != nil {
		return changes.Attempt{}, fault.While("reading the task's reviews", err)
	}
	rows = slices.DeleteFunc(rows, func(r store.EventRow) bool {
		event := r.Event.V
		isVerdict := event.Action == wire.ActionApprove || event.Action == wire.ActionRequestChanges
		return !isVerdict || !event.At.Before(v.shown.EndedAt)
	})
	if len(rows) == 0 {
		if v.shown.RoundID == "" {
			return changes.Attempt{}, nil
		}
		return v.attempts.CompletedBefore(v.shown), nil // as its runner was told
	}
	if !v.by.Reviewing {
		if rows = slices.DeleteFunc(rows, isByReviewAgent); len(rows) == 0 {
			return changes.Attempt{}, nil
		}
	}
	own := slices.IndexFunc(rows, func(r store.EventRow) bool { return r.Event.V.ActorID == v.by.ID })
	verdict := rows[max(own, 0)].Event.V
	late, err := v.handedOffAfter(verdict.Seq)
	return v.attempts.Last(func(a changes.Attempt) bool { return !a.EndedAt.After(verdict.At) && !slices.Contains(late, a.RunID) }), err
}

// handedOffAfter returns the runs whose work arrived after an event, though they may have been stopped before it.
func (v view) handedOffAfter(seq int64) (runIDs []string, err error) {
	err = v.q.Select(&runIDs, `
		SELECT body->'data'->>'run_id' FROM events WHERE task_id = $1 AND type = $2 AND seq > $3`, v.task.ID, wire.RunHandedOff, seq)
	return runIDs, fault.While("reading the task's handoffs", err)
}

// isByReviewAgent reports whether a verdict is the review agent's sending back of work that no person has seen. The
// event's actor cannot tell, since a runner may have a person's token.
func isByReviewAgent(verdict store.EventRow) bool {
	var was, now wire.Retry
	_ = json.Unmarshal(verdict.Event.V.Was["retry"], &was) // it fails only for an event that has none
	_ = json.Unmarshal(verdict.Event.V.Set["retry"], &now)
	return now.SentBack > was.SentBack
}
