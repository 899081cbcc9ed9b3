package board

import (
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

// MaxFeatureCards leaves room for the largest document, and as many subtasks again.
const MaxFeatureCards = 2 * MaxBatch

// A Feature is the cards of a document, or those under a parent.
type Feature struct {
	// Doc is the document's name, or "".
	Doc, Title string
	// Parent is the card that they are parts of, or the zero task. It is among the Cards once it has work of its own.
	Parent wire.Task
	// Cards are in reading order.
	Cards []wire.Task
}

// InReadingOrder puts each card after those that it depends on, and otherwise keeps their order.
func InReadingOrder(cards []wire.Task) []wire.Task {
	places := make(map[string]int, len(cards))
	for i, card := range cards {
		places[card.ID] = i
	}
	ordered, seen := make([]wire.Task, 0, len(cards)), make([]bool, len(cards))
	var visit func(int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		var deps []int
		for _, id := range cards[i].Deps {
			if place, within := places[id]; within && !seen[place] {
				deps = append(deps, place)
			}
		}
		slices.Sort(deps)
		for _, dep := range deps {
			visit(dep)
		}
		ordered = append(ordered, cards[i])
	}
	for i := range cards {
		visit(i)
	}
	return ordered
}

// Repos lists the repositories that the feature's cards are in.
func (f Feature) Repos() (repos []string) {
	for _, card := range f.Cards {
		if repo := card.Repo(); repo != "" && !slices.Contains(repos, repo) {
			repos = append(repos, repo)
		}
	}
	return repos
}

// Above returns the numbers of the feature's cards that stand on one, at any height.
func (f Feature) Above(id string) []int {
	numbers, below := []int{}, map[string]bool{id: true}
	for _, card := range f.Cards {
		if card.State != wire.StateDone && slices.ContainsFunc(card.StandsOn(), func(on wire.Below) bool { return below[on.ID] }) {
			numbers, below[card.ID] = append(numbers, card.Number), true
		}
	}
	return numbers
}

// IsAccepted reports whether a task is done, or has its approval and is yet to land.
func IsAccepted(task wire.Task) bool { return task.State == wire.StateDone || task.Landing != nil }

// CheckApprovable returns what Approve would answer, for whatever work the task has. It needs no Below.
func CheckApprovable(plan Rules, task Task, by Actor) error {
	return Approve{}.take(&step{Rules: plan, Outcome: Outcome{Task: task.Task}, was: task, by: by})
}

// CheckMayReview refuses an actor who gives no verdicts in the plan.
func (r Rules) CheckMayReview(by Actor) error { return (&step{Rules: r, by: by}).checkMayReview() }
