package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/threeway"
	"github.com/planboard-dev/planboard/wire"
)

// attach puts the cards under the task that they break down. They wait for what it waits for.
func (w *proposing) attach() (err error) {
	if w.under, err = Load(w.tx, w.Under); err != nil || w.under.ID == "" {
		return err
	}
	own := map[string]bool{}
	for _, earlier := range w.earlier {
		own[earlier.ID] = true
	}
	var parts []string // from any source
	if err := w.tx.Select(&parts, `SELECT id FROM tasks WHERE parent_id = $1`, w.under.ID); err != nil {
		return err
	}
	for _, id := range parts {
		own[id] = true
	}
	outside := slices.DeleteFunc(slices.Clone(w.under.Deps), func(id string) bool { return own[id] })
	for i, card := range w.Cards {
		if card.ParentID.Value == "" {
			w.Cards[i].ParentID = wire.Set(w.under.ID)
		}
		w.Cards[i].Deps = wire.Set(slices.Concat(card.Deps.Value, outside))
	}
	return nil
}

// awaitParts makes the task that was broken down wait for its parts, unless it is under way or done.
func (w *proposing) awaitParts() error {
	before, err := Load(w.tx, w.under.ID)
	if err != nil || before.ID == "" || before.Archived || before.Run != nil || before.State == wire.StateDone {
		return err
	}
	var was, now []string
	for _, earlier := range w.earlier {
		if earlier.Memo.V.Fields.ParentID.Value == before.ID {
			was = append(was, earlier.ID)
		}
	}
	for i, card := range w.Cards {
		if card.ParentID.Value == before.ID {
			now = append(now, w.tasks[i].ID)
		}
	}
	after, err := board.Edit(before, wire.TaskFields{Deps: wire.Set(threeway.Set(was, before.Deps, now))})
	if err != nil {
		return err
	}
	if err := relink(w.tx, &after); err != nil {
		return err
	}
	_, err = w.save(before, after)
	return err
}
