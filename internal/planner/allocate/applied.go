package allocate

import (
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/planner/schedule"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxHolds bounds the dependencies that a schedule adds to a plan.
	maxHolds = 20
	// holdWork bounds the search for them: forecasts, times the cards in each.
	holdWork = 40_000
)

// applied returns what will happen once the fastest schedule's assignees and order are on the board. Whoever is free
// there takes the first card that they can, so a card that must not start at once needs a dependency to hold it back.
// No card is held back against its priority.
func (t *timetable) applied(fastest wire.Schedule) wire.Schedule {
	after := t.arranged(fastest.Items).graph().timetable()
	departures := t.departures(fastest.Items)
	forecast, added := schedule.Forecast(after.Problem), []wire.Hold{}
	if forecast.Makespan > fastest.Makespan && len(departures) == 0 {
		for _, h := range after.holdsFor(fastest, forecast) {
			card, first := after.Cards[after.cards[h.job]], after.Cards[after.cards[h.first]]
			added = append(added, wire.Hold{TaskID: card.ID, DepID: first.ID, Detail: fmt.Sprintf(
				"%s will depend on %s, since starting it sooner would delay the finish", card.ref(), first.ref())})
			after.Jobs[h.job].After = append(after.Jobs[h.job].After, h.first)
		}
		forecast = schedule.Forecast(after.Problem)
	}
	out := after.wire(forecast)
	out.LowerBound, out.Steps, out.Holds = fastest.LowerBound, fastest.Steps, added
	if out.Makespan > fastest.Makespan {
		out.Departures = departures
	}
	return out
}

// arranged returns the board with a schedule's assignees, and each column in its order.
func (t *timetable) arranged(items []wire.Slot) Board {
	b, index := t.Board, t.indexByID()
	b.Cards = slices.Clone(b.Cards)
	columns := map[string][]int{}
	for _, item := range items {
		if i := index[item.TaskID]; b.Cards[i].Runner == "" {
			b.Cards[i].Assignee = item.Agent
			columns[b.Cards[i].Column] = append(columns[b.Cards[i].Column], i)
		}
	}
	for _, cards := range columns {
		places := make([]int, len(cards))
		for n, i := range cards {
			places[n] = b.Cards[i].Place
		}
		slices.Sort(places)
		for n, i := range cards {
			b.Cards[i].Place = places[n]
		}
	}
	return b
}

// hold keeps a job from starting until another has ended.
type hold struct{ job, first int }

// holdsFor returns holds with which the forecast ends as soon as a schedule does, none of them needless. It returns
// none if that would take too many.
func (t *timetable) holdsFor(fastest wire.Schedule, forecast schedule.Schedule) (holds []hold) {
	byID := map[string]wire.Slot{}
	for _, item := range fastest.Items {
		byID[item.TaskID] = item
	}
	slots := make([]wire.Slot, len(t.cards))
	for j, i := range t.cards {
		slots[j] = byID[t.Cards[i].ID]
	}
	for tries := holdWork / len(slots); forecast.Makespan > fastest.Makespan; tries-- {
		next, found := t.nextHold(slots, forecast)
		if !found || tries == 0 {
			return nil
		}
		holds = append(holds, next)
		forecast = t.forecastWith(holds)
	}
	for n := range slices.Backward(holds) {
		if fewer := slices.Delete(slices.Clone(holds), n, n+1); t.forecastWith(fewer).Makespan <= fastest.Makespan {
			holds = fewer
		}
	}
	if len(holds) > maxHolds {
		return nil
	}
	return holds
}

// nextHold finds the first job that would start before its slot, and a job whose slot ends as that one begins.
func (t *timetable) nextHold(slots []wire.Slot, forecast schedule.Schedule) (h hold, found bool) {
	h = hold{nobody, nobody}
	for j, at := range forecast.Placements {
		if at.Start < slots[j].Start && (h.job == nobody || at.Start < forecast.Placements[h.job].Start) {
			h.job = j
		}
	}
	if h.job == nobody {
		return h, false
	}
	early := slots[h.job]
	for j, slot := range slots {
		endsThen := slot.End == early.Start && slot.Start < slot.End
		if endsThen && (h.first == nobody || slot.Agent == early.Agent) && !t.waitsFor(t.cards[j], t.cards[h.job]) {
			h.first = j
		}
	}
	return h, h.first != nobody
}

func (t *timetable) forecastWith(holds []hold) schedule.Schedule {
	p := t.Problem
	p.Jobs = slices.Clone(p.Jobs)
	for _, h := range holds {
		p.Jobs[h.job].After = append(slices.Clip(p.Jobs[h.job].After), h.first)
	}
	return schedule.Forecast(p)
}
