package allocate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

// departures finds the cards that will be claimed before their turn, for being ready and of higher priority.
func (t *timetable) departures(items []wire.Slot) []wire.Departure {
	index, ends := t.indexByID(), map[int]float64{}
	found, earlier := []wire.Departure{}, map[string][]wire.Slot{}
	for _, item := range items {
		ends[index[item.TaskID]] = item.End
	}
	least := map[string]int{} // the lowest priority that each agent has had so far
	for _, item := range items {
		i := index[item.TaskID]
		card := t.Cards[i]
		if card.Runner != "" {
			continue
		}
		var ready float64
		for _, need := range t.needs[i] {
			ready = max(ready, ends[need])
		}
		before := earlier[item.Agent]
		if len(before) == 0 || card.Priority <= least[item.Agent] {
			before, least[item.Agent] = nil, card.Priority
		}
		from, _ := slices.BinarySearchFunc(before, ready, func(s wire.Slot, at float64) int { return cmp.Compare(s.Start, at) })
		for _, other := range before[from:] {
			if passed := t.Cards[index[other.TaskID]]; passed.Priority < card.Priority && other.Start < item.Start && other.End > ready {
				found = append(found, wire.Departure{TaskID: card.ID, AheadOf: passed.ID, Agent: item.Agent, Detail: fmt.Sprintf(
					"%s will claim %s (priority %d) before %s (priority %d), which a faster schedule has first",
					item.Agent, card.ref(), card.Priority, passed.ref(), passed.Priority)})
				break
			}
		}
		earlier[item.Agent] = append(earlier[item.Agent], item)
	}
	return found
}
