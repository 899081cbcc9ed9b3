package review

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/feature"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// ApproveFeature approves some cards of a feature as they were seen, all or none, in reading order. It returns those that
// were not approved already.
func (s *Service) ApproveFeature(ctx context.Context, by auth.Actor, ref feature.Ref, in wire.FeatureApproval) (wire.List[wire.Task], error) {
	return writeFeature(ctx, s, by, ref, func(tx *journal.Tx, f feature.Stored) (list wire.List[wire.Task], _ error) {
		seen, err := seenByTask(f, in.Cards)
		if err != nil {
			return list, err
		}
		list.Items = []wire.Task{}
		for _, card := range f.Cards {
			as, named := seen[card.ID]
			if !named || isApprovedAs(card, as) {
				continue
			}
			approved, err := approve(tx, card, as)
			if err != nil {
				return list, blaming(card, err)
			}
			list.Items = append(list.Items, approved)
		}
		return list, nil
	})
}

func seenByTask(f feature.Stored, cards []wire.SeenCard) (map[string]wire.SeenCard, error) {
	switch {
	case len(cards) == 0:
		return nil, fault.Invalid("cards", "required", "is required; list each card to approve, with the commit that you reviewed")
	case len(cards) > board.MaxBatch:
		return nil, fault.Invalid("cards", "too_many", "has %d entries; send up to %d at once", len(cards), board.MaxBatch)
	}
	ids, seen := f.IDs(), map[string]wire.SeenCard{}
	for i, card := range cards {
		field := func(name string) string { return fmt.Sprintf("cards[%d].%s", i, name) }
		switch _, twice := seen[card.TaskID]; {
		case !slices.Contains(ids, card.TaskID):
			return nil, fault.Invalid(field("task_id"), "unknown_task", "%s is archived, or no card of this feature; read the feature again", say.Quote(card.TaskID))
		case twice:
			return nil, fault.Invalid(field("task_id"), "duplicate_key", "is listed twice; list each card once")
		case card.Commit == "":
			return nil, fault.Invalid(field("commit"), "required", "is required; give the commit that you reviewed, or none for a card that has none")
		}
		seen[card.TaskID] = card
	}
	return seen, nil
}

func isApprovedAs(card wire.Task, seen wire.SeenCard) bool {
	if seen.Commit == wire.NoCommit {
		return board.IsAccepted(card) && card.ReviewedCommit() == ""
	}
	return board.IsAccepted(card) && board.IsSameChange(card, seen.Commit)
}

// approve takes the card as it was before this write, since approving one card gives those that wait for it a new version.
func approve(tx *journal.Tx, card wire.Task, seen wire.SeenCard) (wire.Task, error) {
	if seen.Commit == wire.NoCommit && seen.Version != 0 && seen.Version != card.Version {
		return card, fault.Conflict("work_changed", "it has changed since you saw it; look at it again")
	}
	task, err := tasks.Load(tx, card.ID)
	if err != nil {
		return task, err
	}
	return tasks.Apply(tx, task, board.Approve{Commit: seen.Commit})
}

// blaming says which card has refused the approval of all.
func blaming(card wire.Task, err error) error {
	refusal, isFault := errors.AsType[*fault.Error](err)
	if !isFault {
		return err
	}
	named := *refusal
	named.Field, named.Detail = "", fmt.Sprintf("nothing was approved, because of %s %s: %s", board.Ref(card.Number), say.Quote(card.Title), refusal.Message())
	return &named
}
