package merge

import (
	"cmp"
	"fmt"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Cards returns cards from the wire in the form that proposals are applied in.
func Cards(given []wire.ProposedTask) []proposal.Card {
	cards := make([]proposal.Card, len(given))
	for i, c := range given {
		cards[i] = proposal.Card{Key: c.Key, TaskFields: wire.TaskFields{
			Title: wire.Set(c.Title), Description: wire.Set(c.Description), Deps: wire.Set(c.Deps), ParentID: wire.Set(c.Parent),
			Assignee: wire.Set(c.Assignee), Labels: wire.Set(c.Labels), Capabilities: wire.Set(c.Capabilities),
			Priority: wire.Set(c.Priority), Due: wire.Set(c.Due),
		}}
		if c.Effort != nil {
			cards[i].Effort = wire.Set(*c.Effort)
		}
	}
	return cards
}

func isNumber(ref string) bool {
	number, ok := input.ParseRef(ref)
	return ok && ref == board.Ref(number)
}

// SetOf checks the nth proposal that came over the wire.
func SetOf(p wire.Proposal, n int) (set Set, err error) {
	if set.Author, err = input.CleanName("author", cmp.Or(p.Author, fmt.Sprint("proposal ", n+1))); err != nil {
		return set, err
	}
	if len(p.Tasks) > board.MaxBatch {
		return set, fault.Invalid("tasks", "too_many", "has %d entries; keep it to %d", len(p.Tasks), board.MaxBatch)
	}
	set.Cards = Cards(p.Tasks)
	keys := map[string]bool{}
	for i := range set.Cards {
		card := &set.Cards[i]
		if card.Key = cmp.Or(card.Key, fmt.Sprintf("tasks[%d]", i)); keys[card.Key] {
			return set, proposal.Blame(*card, i, fault.Invalid("key", "duplicate_key", "%s is used twice; give each card its own", say.Quote(card.Key)))
		}
		keys[card.Key] = true
	}
	for i, card := range set.Cards {
		if err := checkCard(card, keys); err != nil {
			return set, proposal.Blame(card, i, err)
		}
	}
	return set, nil
}

func checkCard(card proposal.Card, keys map[string]bool) error {
	for _, dep := range card.Deps.Value {
		if !keys[dep] && !isNumber(dep) {
			return fault.Invalid("deps", "unknown_task", "%s is no key in this proposal; give one, or a task's number such as #12", say.Quote(dep))
		}
	}
	if parent := card.ParentID.Value; parent != "" && !keys[parent] {
		return fault.Invalid("parent", "unknown_task", "%s is no key in this proposal; give one", say.Quote(parent))
	}
	card.Deps, card.ParentID = wire.Optional[[]string]{}, wire.Optional[string]{}
	_, err := board.Edit(board.BlankTask(), card.TaskFields)
	return err
}
