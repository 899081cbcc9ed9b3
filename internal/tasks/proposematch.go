package tasks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// maxTwinWarnings is how many new cards are named for having the title of one on the board.
const maxTwinWarnings = 20

// match finds the task of each card that has one.
func (w *proposing) match() (err error) {
	if len(w.Cards) > board.MaxBatch {
		return fault.Invalid("tasks", "too_many", "has %d entries; keep it to %d", len(w.Cards), board.MaxBatch)
	}
	keys := map[string]bool{}
	for i, card := range w.Cards {
		if card.Key == "" {
			w.Cards[i].Key = fmt.Sprintf("tasks[%d]", i)
		}
		key := w.Cards[i].Key
		if keys[key] {
			return w.blame(i, fault.Invalid("key", "duplicate_key", "%s is used twice; give each card its own", say.Quote(key)))
		}
		keys[key] = true
	}
	if w.earlier, err = store.ProposedBy(w.tx, w.tx.Plan.ID, w.Source, store.AllFields); err != nil {
		return err
	}
	w.matches = store.MatchProposed(w.earlier, w.Cards)
	w.skipPurged()
	if err := w.meetTwins(); err != nil {
		return err
	}
	w.tasks = make([]wire.Task, len(w.Cards))
	for i, match := range w.matches {
		if match >= 0 {
			w.tasks[i] = w.earlier[match].Task()
			w.ids[w.Cards[i].Key] = w.tasks[i].ID
		}
	}
	return nil
}

// skipPurged leaves out the cards whose tasks were purged, and the links to them.
func (w *proposing) skipPurged() {
	purged, skipped := slices.Clone(w.Purged), map[string]bool{}
	var cards []proposal.Card
	var matches []int
	for i, card := range w.Cards {
		if at := slices.Index(purged, proposal.Tombstone(card.Title.Value)); at >= 0 && w.matches[i] < 0 {
			purged, skipped[card.Key] = slices.Delete(purged, at, at+1), true
			w.warn(i, "its card was purged, and is not made again; remove the line, or give it another title to have a new card")
			continue
		}
		cards, matches = append(cards, card), append(matches, w.matches[i])
	}
	for i, card := range cards {
		cards[i].Deps.Value = slices.DeleteFunc(slices.Clone(card.Deps.Value), func(key string) bool { return skipped[key] })
		if skipped[card.ParentID.Value] {
			cards[i].ParentID = wire.Optional[string]{}
		}
	}
	w.Cards, w.matches = cards, matches
}

// meetTwins looks on the board for the titles of the new cards. A part of the task that is being broken down is that
// card. Any other may be different work, so it only gets a warning.
func (w *proposing) meetTwins() error {
	var titles, own []string
	for i, card := range w.Cards {
		if w.matches[i] < 0 && card.ParentID.Value == "" {
			titles = append(titles, card.Title.Value)
		}
	}
	if w.Source == "" || len(titles) == 0 {
		return nil
	}
	for _, earlier := range w.earlier {
		own = append(own, earlier.ID)
	}
	twins, err := store.Titled(w.tx, w.tx.Plan.ID, titles, own, w.Under)
	doubled := 0
	for i, card := range w.Cards {
		at := slices.IndexFunc(twins, func(twin store.ProposedRow) bool { return strings.EqualFold(twin.Title, card.Title.Value) })
		if at < 0 || w.matches[i] >= 0 || card.ParentID.Value != "" {
			continue
		}
		twin := twins[at]
		if twin.ParentID != nil && *twin.ParentID == w.Under {
			// With no more than this for a base, the merge fills in what the task lacks, and overwrites nothing.
			twin.Memo.V.Fields.Title = card.Title
			w.matches[i], w.earlier, twins = len(w.earlier), append(w.earlier, twin), slices.Delete(twins, at, at+1)
		} else if doubled++; doubled <= maxTwinWarnings {
			w.warn(i, fmt.Sprintf("#%d %s is on the board already, and this makes a second card; if they are the same work, remove the line", twin.Number, say.Quote(twin.Title)))
		}
	}
	if more := doubled - maxTwinWarnings; more > 0 {
		w.applied.Warnings = append(w.applied.Warnings, fmt.Sprintf("and %d more of the new cards have the title of one that is on the board already", more))
	}
	return err
}
