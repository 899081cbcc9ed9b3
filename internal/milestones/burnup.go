package milestones

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxDays = 366
	day     = 24 * time.Hour
)

// BurnUp reads a milestone's history from the log. Its cost grows with the tasks that the milestone has ever had.
func (s *Service) BurnUp(ctx context.Context, by auth.Actor, planID, ref string) (wire.BurnUp, error) {
	milestone, err := s.Get(ctx, by, planID, ref)
	if err != nil {
		return wire.BurnUp{}, err
	}
	h := history{Milestone: milestone, cards: map[string]card{}, carried: []string{}}
	// The tasks that have left are found by the conditions of the index events_of_scope.
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		return db.Each(ctx, q, 500, h.take, `
			SELECT body FROM events
			WHERE task_id = ANY (ARRAY(
				SELECT id FROM tasks WHERE milestone_id = $2
				UNION
				SELECT task_id FROM events
				WHERE plan_id = $1 AND type <> 'task.created' AND strpos(body::text, '"milestone_id":') > 0 AND strpos(body::text, $2) > 0))
			  AND type LIKE 'task.%' AND body::text ~ '"(state|archived|milestone_id)":'
			ORDER BY seq`, planID, milestone.ID)
	})
	return h.burnUp(time.Now()), fault.While("reading the milestone's history", err)
}

// card is what a burn-up knows of a task.
type card struct{ member, done, archived bool }

// tally is what the card adds to its milestone's scope, and to what is done of that.
func (c card) tally() (scope, done int) {
	switch {
	case c.member && c.done:
		return 1, 1
	case c.member && !c.archived:
		return 1, 0
	}
	return 0, 0
}

// step is a change to a milestone's scope, or to what is done of it, by one task.
type step struct {
	at          time.Time
	scope, done int
}

func (s step) finishes() bool { return s.scope == 0 && s.done > 0 }

// history gathers a milestone's steps from its tasks' events.
type history struct {
	wire.Milestone
	cards   map[string]card
	steps   []step
	carried []string
}

// change is what a burn-up needs of an event.
type change struct {
	TaskID string      `json:"task_id"`
	At     time.Time   `json:"at"`
	Action wire.Action `json:"action"`
	Set    struct {
		State       wire.State            `json:"state"`
		Archived    wire.Optional[bool]   `json:"archived"`
		MilestoneID wire.Optional[string] `json:"milestone_id"`
	} `json:"set"`
}

func (h *history) take(body string) error {
	var event change
	if err := json.Unmarshal([]byte(body), &event); err != nil {
		return err
	}
	was := h.cards[event.TaskID]
	if !h.Open() && !event.At.Before(*h.ClosedAt) {
		if event.Action == wire.ActionCarryOver && event.At.Equal(*h.ClosedAt) && len(h.carried) < board.MaxBatch {
			h.carried = append(h.carried, event.TaskID)
		}
		return nil
	}
	now := was
	now.archived = event.Set.Archived.Or(was.archived)
	if event.Set.State != "" {
		now.done = event.Set.State == wire.StateDone
	}
	if event.Set.MilestoneID.Given {
		now.member = event.Set.MilestoneID.Value == h.ID
	}
	h.cards[event.TaskID] = now
	oldScope, oldDone := was.tally()
	if scope, done := now.tally(); scope != oldScope || done != oldDone {
		h.steps = append(h.steps, step{at: event.At, scope: scope - oldScope, done: done - oldDone})
	}
	return nil
}

// firstDay is its start, or the day on which it was made if that is later. With no start, it is when it first had a task.
func (h *history) firstDay() time.Time {
	first := h.CreatedAt
	if h.Start != nil {
		if start, _ := time.Parse(time.DateOnly, *h.Start); start.After(first) { // it was checked when it was stored
			first = start
		}
	} else if len(h.steps) > 0 {
		first = h.steps[0].at
	}
	return first.UTC().Truncate(day)
}

// planning returns how many steps came before the milestone began.
func (h *history) planning() int {
	first := h.firstDay()
	begins := func(s step) bool { return !s.at.Before(first.Add(day)) || s.finishes() && !s.at.Before(first) }
	if i := slices.IndexFunc(h.steps, begins); i >= 0 {
		return i
	}
	return len(h.steps)
}

func (h *history) burnUp(now time.Time) wire.BurnUp {
	burnUp := wire.BurnUp{Days: []wire.BurnUpDay{}, Carried: h.carried}
	if len(h.steps) == 0 {
		return burnUp
	}
	if !h.Open() {
		now = *h.ClosedAt
	}
	// The database's clock may be ahead of this one.
	last := slices.MaxFunc([]time.Time{now, h.steps[len(h.steps)-1].at}, time.Time.Compare).UTC().Truncate(day)
	shown := min(max(int(last.Sub(h.firstDay())/day)+1, 1), maxDays)
	planning, next := h.planning(), 0
	var today wire.BurnUpDay
	for back := shown; back >= 0; back-- { // the first turn takes all that came before the days that are shown
		midnight := last.AddDate(0, 0, 1-back)
		today.Added, today.Removed = 0, 0
		for ; next < len(h.steps) && h.steps[next].at.Before(midnight); next++ {
			s := h.steps[next]
			today.Scope, today.Done = today.Scope+s.scope, today.Done+s.done
			if next < planning {
				burnUp.Planned = today.Scope
			} else {
				today.Added, today.Removed = today.Added+max(s.scope, 0), today.Removed+max(-s.scope, 0)
			}
		}
		burnUp.Added, burnUp.Removed = burnUp.Added+today.Added, burnUp.Removed+today.Removed
		if back < shown {
			today.Date = midnight.Add(-day).Format(time.DateOnly)
			burnUp.Days = append(burnUp.Days, today)
		}
	}
	return burnUp
}
