package allocate

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/planner/schedule"
	"github.com/planboard-dev/planboard/wire"
)

// ends returns when each card is forecast to end. One that cannot be scheduled gets the soonest that it could.
func (g *graph) ends() []float64 {
	t, ends := g.timetable(), make([]float64, len(g.Cards))
	for j, at := range schedule.Forecast(t.Problem).Placements {
		ends[t.cards[j]] = at.End
	}
	left := func(i int) bool { return t.left[i] != "" }
	for _, i := range g.withNeeds(g.byPriority(func(Card) bool { return true }), left) {
		if left(i) {
			for _, need := range g.needs[i] {
				ends[i] = max(ends[i], ends[need])
			}
			ends[i] += g.Cards[i].Effort
		}
	}
	return ends
}

// Dates of four-digit years sort as text.
func (g *graph) misses(i int, ends []float64) bool {
	return g.Cards[i].Due != "" && g.dayOf(ends[i]) > g.Cards[i].Due
}

type lateCard struct {
	conflict
	card int
}

func (g *graph) lateCards() (late []lateCard) {
	if !slices.ContainsFunc(g.Cards, func(c Card) bool { return c.Due != "" }) {
		return nil
	}
	ends := g.ends()
	for i, card := range g.Cards {
		if !g.misses(i, ends) {
			continue
		}
		detail := fmt.Sprintf("%s is due on %s, and is forecast to be done on %s", card.ref(), card.Due, g.dayOf(ends[i]))
		c := conflictOf(wire.DueAtRisk, card.ID, card, detail)
		due, _ := time.Parse(time.DateOnly, card.Due) // it was checked when it was written
		c.Excess = float64(g.dateOf(ends[i]).Unix()-due.Unix()) / (24 * 60 * 60)
		late = append(late, lateCard{conflict{PlanConflict: c}, i})
	}
	return late
}

// mendable gives late cards their fixes. They are hurried together, since each forecast takes a while.
func mendable(late []lateCard) (found []conflict) {
	var once sync.Once
	var raised map[int][]int
	var ends []float64
	for _, l := range late {
		l.fix = func(g *graph) (string, []wire.Amendment) {
			once.Do(func() { raised, ends = g.hurry(late) })
			var changes []wire.Amendment
			for _, i := range raised[l.card] {
				changes = append(changes, wire.Amendment{TaskID: g.Cards[i].ID, Priority: new(g.Cards[i].Priority)})
			}
			switch card := &g.Cards[l.card]; {
			case len(changes) > 0:
				return fmt.Sprintf("raise the priority of %s to %d", g.refs(raised[l.card]), *changes[0].Priority), changes
			case !g.misses(l.card, ends):
				return fixedAlready, nil
			case card.Runner != "":
				return "it is running; move its due date if that matters", nil
			default:
				card.Due = g.dayOf(ends[l.card])
				return "move its due date to " + card.Due, []wire.Amendment{{TaskID: card.ID, Due: new(card.Due)}}
			}
		}
		found = append(found, l.conflict)
	}
	return found
}

// hurry puts late cards and what they need above all others, where that makes them on time and makes no
// other card late. It returns the cards that it raised for each, and the forecast as it then is.
func (g *graph) hurry(late []lateCard) (raised map[int][]int, ends []float64) {
	before, original := g.ends(), slices.Clone(g.Cards)
	top := g.Cards[g.byPriority(func(Card) bool { return true })[0]].Priority + 1
	late = slices.DeleteFunc(slices.Clone(late), func(l lateCard) bool { return !g.misses(l.card, before) || !g.Cards[l.card].movable() })
	const tries = 3
	for try := 0; try < tries && len(late) > 0 && top <= board.MaxMagnitude; try++ {
		raised = map[int][]int{}
		lower := func(i int) bool { return g.Cards[i].movable() && g.Cards[i].Priority < top }
		for _, l := range late {
			if lower(l.card) {
				raised[l.card] = g.withNeeds([]int{l.card}, lower)
			}
			for _, i := range raised[l.card] {
				g.Cards[i].Priority = top
			}
		}
		ends = g.ends()
		wanted := len(late)
		if late = slices.DeleteFunc(late, func(l lateCard) bool { return g.misses(l.card, ends) }); len(late) == wanted {
			harms := false
			for i := range g.Cards {
				harms = harms || g.misses(i, ends) && !g.misses(i, before)
			}
			if !harms {
				return raised, ends
			}
			late = nil
		}
		copy(g.Cards, original)
	}
	return nil, before
}
