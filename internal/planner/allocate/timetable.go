package allocate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/planner/schedule"
	"github.com/planboard-dev/planboard/wire"
)

// Forecast returns what will happen as the board stands: whoever is free takes the first card that it can.
func Forecast(b Board) wire.Schedule {
	t := b.graph().timetable()
	return t.wire(schedule.Forecast(t.Problem))
}

// Optimise searches for the schedule that finishes soonest, until ctx ends. It returns the forecast that the board
// will have once that is applied.
func Optimise(ctx context.Context, b Board, search schedule.Search) wire.Schedule {
	t := b.graph().timetable()
	return t.applied(t.wire(schedule.Optimise(ctx, t.Problem, search)))
}

// timetable is a board as a scheduling problem. A card in review is left out, as work that is done.
type timetable struct {
	*graph
	schedule.Problem
	cards     []int          // by job
	names     []string       // of the agents, and then of whoever else has a card
	agents    map[string]int // a name's place in that
	resources map[string]int
	present   [][]int        // by card, those who are able and have some capacity
	subtasks  map[int][]int  // by card, those that it is scheduled after
	left      map[int]string // why each card that cannot be scheduled is not
}

func (g *graph) timetable() *timetable {
	t := &timetable{graph: g, agents: map[string]int{}, resources: map[string]int{}, left: map[int]string{}}
	for _, agent := range g.Agents {
		t.agentFor(agent.Name)
	}
	t.present, t.subtasks = make([][]int, len(g.Cards)), map[int][]int{}
	isAway := func(a int) bool { return g.Agents[a].Capacity == 0 }
	anyAway := slices.ContainsFunc(g.Agents, func(a Agent) bool { return a.Capacity == 0 })
	for i, able := range g.able {
		if t.present[i] = able; anyAway {
			t.present[i] = slices.DeleteFunc(slices.Clone(able), isAway)
		}
	}
	all := g.byPriority(func(c Card) bool { return c.State != wire.StateReview })
	for _, i := range g.withNeeds(all, func(need int) bool { return g.Cards[need].State != wire.StateReview }) {
		if why := t.whyNever(i); why != "" {
			t.left[i] = why
		}
	}
	t.cards = slices.DeleteFunc(all, func(i int) bool { return t.left[i] != "" })
	slices.SortStableFunc(t.cards, func(i, j int) int {
		return cmp.Or(cmp.Compare(g.Cards[j].Priority, g.Cards[i].Priority), cmp.Compare(g.Cards[i].Place, g.Cards[j].Place))
	})
	jobOf := make(map[int]int, len(t.cards))
	for j, i := range t.cards {
		jobOf[i] = j
	}
	for _, i := range t.cards {
		t.Jobs = append(t.Jobs, t.job(i, jobOf))
	}
	t.putParentsLast(jobOf)
	t.startWhatIsInProgress()
	t.makeRoomForStarted()
	return t
}

// waitsForArchived is for a card with a dependency that is not on the board.
func (c Card) waitsForArchived() string {
	return cmp.Or(c.WaitsForClosed, "it waits for a card that is archived")
}

// whyNever says why a card cannot be given a time, if it cannot. Those that it needs have been asked.
func (t *timetable) whyNever(i int) string {
	card := t.Cards[i]
	none := slices.IndexFunc(card.Resources, func(name string) bool { return t.Board.Units.Of(name) == 0 })
	stuck := slices.DeleteFunc(slices.Clone(t.needs[i]), func(need int) bool { return t.left[need] == "" })
	assignee := t.agent(card.Assignee)
	switch {
	case card.Runner != "":
		return ""
	case card.State == wire.StateBlocked:
		return "it is blocked"
	case assignee != nil && assignee.Unfit != nil && card.State != wire.StateReview:
		return assignee.Unfit.Detail
	case card.Assignee == "" && len(t.able[i]) == 0:
		return t.whyNobodyIsAble(card)
	case card.Assignee == "" && len(t.present[i]) == 0:
		return "everyone who can do it has a capacity of 0"
	case none >= 0:
		return "the resource " + card.Resources[none] + " has no units"
	case card.Waits > len(t.needs[i]):
		return card.waitsForArchived()
	case len(stuck) > 0:
		return "it waits for " + t.refs(stuck) + ", which cannot be scheduled"
	}
	return ""
}

func (t *timetable) job(i int, jobOf map[int]int) schedule.Job {
	card := t.Cards[i]
	job := schedule.Job{Effort: max(0, card.Effort-card.InSubtasks), Agents: t.present[i], Started: card.Runner != ""}
	if name := cmp.Or(card.Runner, card.Assignee); name != "" {
		job.Agents = []int{t.agentFor(name)}
	}
	for _, need := range t.needs[i] {
		if first, ok := jobOf[need]; ok && !job.Started {
			job.After = append(job.After, first)
		}
	}
	for _, name := range board.ResourceKeys(card.Resources) {
		if _, ok := t.resources[name]; !ok {
			t.resources[name], t.Units = len(t.Units), append(t.Units, t.Board.Units.Of(name))
		}
		job.Resources = append(job.Resources, t.resources[name])
	}
	return job
}

// putParentsLast has a parent finish after its subtasks, but for any that waits for it.
func (t *timetable) putParentsLast(jobOf map[int]int) {
	index := t.indexByID()
	for j, i := range t.cards {
		parent, unfinished := index[t.Cards[i].ParentID]
		job, scheduled := jobOf[parent]
		if unfinished && scheduled && !t.Jobs[job].Started && !t.waitsFor(i, parent) {
			t.Jobs[job].After, t.subtasks[parent] = append(t.Jobs[job].After, j), append(t.subtasks[parent], i)
		}
	}
}

// waitsFor reports whether a card comes after another, however indirectly.
func (t *timetable) waitsFor(card, other int) bool {
	seen := map[int]bool{}
	for next := []int{card}; len(next) > 0; next = next[1:] {
		if i := next[0]; !seen[i] {
			seen[i], next = true, append(append(next, t.needs[i]...), t.subtasks[i]...)
		}
	}
	return seen[other]
}

// startWhatIsInProgress has the cards that people have begun start now, as far as their slots go.
func (t *timetable) startWhatIsInProgress() {
	free := slices.Clone(t.Slots)
	for _, job := range t.Jobs {
		if job.Started {
			free[job.Agents[0]]--
		}
	}
	for _, assigned := range []bool{true, false} { // an unassigned one goes to whoever is left
		for j, i := range t.cards {
			card, job := t.Cards[i], &t.Jobs[j]
			if card.State != wire.StateActive || job.Started || len(t.subtasks[i]) > 0 || (card.Assignee != "") != assigned {
				continue
			}
			if at := slices.IndexFunc(job.Agents, func(a int) bool { return free[a] > 0 }); at >= 0 {
				job.Started, job.After, job.Agents = true, nil, job.Agents[at:at+1]
				free[job.Agents[0]]--
			}
		}
	}
}

// agentFor gives someone who is not in the registry one slot.
func (t *timetable) agentFor(name string) int {
	if _, ok := t.agents[name]; !ok {
		slots := 1
		if agent := t.agent(name); agent != nil {
			slots = agent.Slots
		}
		t.agents[name], t.names, t.Slots = len(t.names), append(t.names, name), append(t.Slots, slots)
	}
	return t.agents[name]
}

// makeRoomForStarted believes what is running over what the slots and units say.
func (t *timetable) makeRoomForStarted() {
	slots, units := make([]int, len(t.Slots)), make([]int, len(t.Units))
	for _, job := range t.Jobs {
		if !job.Started {
			continue
		}
		agent := job.Agents[0]
		slots[agent]++
		t.Slots[agent] = max(t.Slots[agent], slots[agent])
		for _, r := range job.Resources {
			units[r]++
			t.Units[r] = max(t.Units[r], units[r])
		}
	}
}

func (t *timetable) wire(s schedule.Schedule) wire.Schedule {
	out := wire.Schedule{
		Makespan: s.Makespan, Finish: t.dayOf(s.Makespan), LowerBound: s.LowerBound, Steps: s.Steps,
		CriticalPath: []string{}, Items: make([]wire.Slot, len(t.cards)), Unscheduled: []wire.LeftOut{}, Departures: []wire.Departure{}, Holds: []wire.Hold{},
	}
	for j, at := range s.Placements {
		out.Items[j] = wire.Slot{TaskName: t.Cards[t.cards[j]].name(), Agent: t.names[at.Agent], Lane: at.Lane, Start: at.Start, End: at.End}
	}
	for _, j := range s.CriticalPath {
		out.CriticalPath = append(out.CriticalPath, out.Items[j].TaskID)
	}
	slices.SortStableFunc(out.Items, func(a, b wire.Slot) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	for i, card := range t.Cards {
		if why := t.left[i]; why != "" {
			out.Unscheduled = append(out.Unscheduled, wire.LeftOut{TaskName: card.name(), Reason: why})
		}
	}
	return out
}

// dateOf returns the day on which the work that ends at a time is done. A day's worth is done today, if people work today.
func (g *graph) dateOf(end float64) time.Time {
	const millennium = 365_000
	return g.workday(int(min(max(0, math.Ceil(end/g.EffortPerDay-slack)-1), millennium)))
}

func (g *graph) dayOf(end float64) string { return g.dateOf(end).Format(time.DateOnly) }
